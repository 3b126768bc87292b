"""Facts that were kept only on a deadline move to the rows that they are about."""

from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def forward(apps, schema_editor):
    model = apps.get_app_config("permits").get_model
    deadlines = apps.get_model("clocks", "Deadline").objects
    running = deadlines.filter(state__in=["running", "overdue"])
    for row in running.filter(clock="inspection"):
        model("Inspection").objects.filter(pk=row.key).update(owed_by=row.owed_by)
    for row in running.filter(clock="recording").exclude(owed_by="clerk"):
        model("Recording").objects.filter(pk=row.key).update(due_from=row.started_on)
    for recording in model("Recording").objects.filter(easement="").exclude(recorded_on=None):
        signed = model("Agreement").objects.filter(application=recording.application_id, signed_on__lte=recording.recorded_on)
        recording.agreement = signed.order_by("signed_on", "id").last()
        recording.save(update_fields=["agreement"])
    dropped = model("CorrectiveAction").objects.filter(inspection__correction__isnull=False, closed_on=F("inspection__report__voided_on"))
    dropped.update(replaced=True)


class Migration(migrations.Migration):
    dependencies = [('permits', '0005_entries_can_be_struck'), ('clocks', '0003_entries_can_be_struck'), ('notices', '0002_entries_can_be_struck')]
    operations = [migrations.RunPython(forward, migrations.RunPython.noop)]
