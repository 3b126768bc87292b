"""Freeze the names in the history, and have every case compared with its facts once."""

from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def forward(apps, schema_editor):
    names = apps.get_model("accounts", "User").objects.filter(pk=OuterRef("actor")).values("name")
    apps.get_model("cases", "Event").objects.exclude(actor=None).update(actor_name=Subquery(names))
    apps.get_model("cases", "Case").objects.exclude(number=None).update(awaits_upgrade=True)


class Migration(migrations.Migration):
    dependencies = [('cases', '0005_entries_can_be_struck')]
    operations = [migrations.RunPython(forward, migrations.RunPython.noop)]
