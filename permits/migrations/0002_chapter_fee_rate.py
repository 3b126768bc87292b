from datetime import date

from django.db import migrations


def add_rate(apps, schema_editor):
    apps.get_model("permits", "FeeRate").objects.create(
        effective_on=date(2005, 7, 20), per_acre=50, minimum=200, authority="Section 15-8-12"
    )


class Migration(migrations.Migration):
    dependencies = [("permits", "0001_initial")]
    operations = [migrations.RunPython(add_rate, migrations.RunPython.noop)]
