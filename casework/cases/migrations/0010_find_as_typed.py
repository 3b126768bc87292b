from django.db import migrations


def mark(apps, schema_editor):
    """The next sweeps write each case's search text anew."""
    apps.get_model("cases", "Case").objects.update(awaits_upgrade=True)


class Migration(migrations.Migration):
    dependencies = [("cases", "0009_inventory")]
    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
