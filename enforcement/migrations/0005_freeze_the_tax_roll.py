"""The tax roll keeps the party and the site that it shows today."""

from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def forward(apps, schema_editor):
    for item in apps.get_model("enforcement", "TaxRollItem").objects.select_related("cost__violation__case__site"):
        violation = item.cost.violation
        item.party, item.site = violation.name, violation.case.site.address
        item.save(update_fields=["party", "site"])


class Migration(migrations.Migration):
    dependencies = [('enforcement', '0004_entries_can_be_struck')]
    operations = [migrations.RunPython(forward, migrations.RunPython.noop)]
