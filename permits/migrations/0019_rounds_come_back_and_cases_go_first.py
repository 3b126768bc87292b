from datetime import timedelta

from django.db import migrations, models

import permits.inspections.models
from casework.localtime import today


def spare_old_rounds(apps, schema_editor):
    """Nobody needs to be told now of a round from over a month ago."""
    old = apps.get_model("permits", "Round").objects.filter(made_on__lt=today() - timedelta(days=30))
    old.update(expected_on=None)


class Migration(migrations.Migration):
    dependencies = [("permits", "0018_sheet_sizes_to_check")]
    operations = [
        migrations.AddField("recomputation", "has_case", models.BooleanField(default=True)),
        migrations.AddField(
            "round", "expected_on", models.DateField(default=permits.inspections.models.expected_back, null=True)
        ),
        migrations.RunPython(spare_old_rounds, migrations.RunPython.noop),
    ]
