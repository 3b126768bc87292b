from django.db import migrations
from django.db.models import OuterRef, Subquery


def keep_the_first_edition(apps, schema_editor):
    requests = apps.get_model("permits", "ApplicabilityRequest").objects.filter(case=OuterRef("pk"))
    apps.get_model("cases", "Case").objects.filter(kind="applicability").update(
        edition_day=Subquery(requests.values("determined_on"))
    )


class Migration(migrations.Migration):
    dependencies = [("permits", "0040_practices_follow_the_plan")]
    operations = [migrations.RunPython(keep_the_first_edition, migrations.RunPython.noop)]
