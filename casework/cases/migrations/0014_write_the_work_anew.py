from django.db import migrations


def mark(apps, schema_editor):
    """The next sweeps give each case its caution, and each piece of work its deadline and audience."""
    apps.get_model("cases", "Case").objects.update(awaits_upgrade=True)


class Migration(migrations.Migration):
    dependencies = [("cases", "0013_work_on_overviews")]
    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
