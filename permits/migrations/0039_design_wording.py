"""Start the reusable wording with the design checks' comments. It runs once, so staff's changes stay."""

from django.db import migrations

from standards.design.checks import COMMENTS
from standards.design.criteria import CITATION


def add_wording(apps, schema_editor):
    wording = apps.get_model("village", "Wording").objects
    for check, text in COMMENTS.items():
        wording.get_or_create(design_check=check, defaults={"use": "design", "text": text, "citation": CITATION})


def remove_wording(apps, schema_editor):
    """Take out what staff never changed. The rest goes under the use that there was before."""
    wording = apps.get_model("village", "Wording").objects
    wording.exclude(design_check="").filter(text__in=COMMENTS.values()).delete()
    wording.filter(use="design").update(use="finding")


class Migration(migrations.Migration):
    dependencies = [("permits", "0038_design_review"), ("village", "0007_design_review")]

    operations = [migrations.RunPython(add_wording, remove_wording)]
