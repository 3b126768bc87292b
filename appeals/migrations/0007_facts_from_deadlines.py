"""Facts that were kept only on a deadline move to the rows that they are about."""

from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def forward(apps, schema_editor):
    running = apps.get_model("clocks", "Deadline").objects.filter(state__in=["running", "overdue"])
    appeals, hearings = (apps.get_model("appeals", name).objects for name in ("Appeal", "Hearing"))
    appeals.filter(case__in=running.filter(clock="carry_out").values("case")).update(to_carry_out=True)
    for row in running.filter(clock="written_decision", started_by="the briefs were due"):
        hearings.filter(appeal__case=row.case_id, state="closed").update(briefs_due_on=row.started_on)


class Migration(migrations.Migration):
    dependencies = [('appeals', '0006_entries_can_be_struck'), ('clocks', '0003_entries_can_be_struck')]
    operations = [migrations.RunPython(forward, migrations.RunPython.noop)]
