from django.db import migrations
from django.db.models import OuterRef, Subquery


def note_first_versions(apps, schema_editor):
    """A file came with the first version that has it. One that is only in a working copy has not come yet."""
    rows = apps.get_model("permits", "PlanDocument").objects
    sent = rows.filter(application=OuterRef("application"), document=OuterRef("document"), version__isnull=False)
    rows.update(came_with=Subquery(sent.order_by("version_id").values("version_id")[:1]))


class Migration(migrations.Migration):
    dependencies = [("permits", "0015_submittals")]
    operations = [migrations.RunPython(note_first_versions, migrations.RunPython.noop)]
