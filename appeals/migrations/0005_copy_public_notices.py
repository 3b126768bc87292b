from django.db import migrations
from django.db.models import OuterRef, Subquery


def copy(apps, schema_editor):
    meetings = apps.get_model("appeals", "Meeting").objects.filter(pk=OuterRef("meeting"))
    apps.get_model("appeals", "Hearing").objects.update(noticed_at=Subquery(meetings.values("noticed_at")))


class Migration(migrations.Migration):
    dependencies = [("appeals", "0004_allowed_and_noticed_at")]
    operations = [migrations.RunPython(copy, migrations.RunPython.noop)]
