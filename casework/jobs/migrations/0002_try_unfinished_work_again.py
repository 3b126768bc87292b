from django.db import migrations, models

BLAMED_ON_THE_FILE = "It is too complex or too damaged for the portal to draw."


def forget(apps, schema_editor):
    """Whoever next looks at one of these files has it read again."""
    apps.get_model("jobs", "Job").objects.filter(problem__contains=BLAMED_ON_THE_FILE).delete()


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]
    operations = [
        migrations.AddField("job", "is_put_off", models.BooleanField(default=False)),
        migrations.RunPython(forget, migrations.RunPython.noop),
    ]
