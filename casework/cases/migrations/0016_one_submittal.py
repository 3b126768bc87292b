from django.db import migrations


def mark(apps, schema_editor):
    """Sweeps then put scans into their plan versions, and look again at sets, findings and variances."""
    apps.get_model("cases", "Case").objects.update(awaits_upgrade=True)


class Migration(migrations.Migration):
    dependencies = [("cases", "0015_give_each_step_its_buttons")]
    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
