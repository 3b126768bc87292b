import re

from django.db import migrations, models

ID_LINE = re.compile(r"^(?:(?:pond|bmp|facility|asset)[\W_]*)?id\W*: (.+)$", re.I | re.M)


def take_ids_from_the_design_figures(apps, schema_editor):
    """A load kept each practice's ID only as a line of its design figures."""
    practices = apps.get_model("permits", "Practice").objects.using(schema_editor.connection.alias)
    for pk, design in practices.exclude(loaded_as="").values_list("pk", "design"):
        if found := ID_LINE.search(design):
            practices.filter(pk=pk).update(own_id=found[1].strip()[:200])


class Migration(migrations.Migration):
    dependencies = [("permits", "0016_when_each_file_came")]

    operations = [
        migrations.AddField(
            model_name="practice", name="own_id", field=models.CharField(blank=True, max_length=200)
        ),
        migrations.RunPython(take_ids_from_the_design_figures, migrations.RunPython.noop),
    ]
