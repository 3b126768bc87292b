from django.db import migrations
from django.db.models import F


def mark(apps, schema_editor):
    appeals = apps.get_model("appeals", "Appeal").objects
    appeals.filter(pk__in=appeals.filter(case__parties__user=F("source__parties__user"))).update(by_holder=True)


class Migration(migrations.Migration):
    dependencies = [("appeals", "0002_appeal_by_holder")]
    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
