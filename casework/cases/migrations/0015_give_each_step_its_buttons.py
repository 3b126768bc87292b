from django.db import migrations


def mark(apps, schema_editor):
    """Sweeps then give each step its buttons and target, and start any duty to correct an agreement."""
    apps.get_model("cases", "Case").objects.update(awaits_upgrade=True)


class Migration(migrations.Migration):
    dependencies = [("cases", "0014_write_the_work_anew")]
    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
