from datetime import timedelta

from django.db import migrations


def add_tasks(apps, schema_editor):
    """Give the clerk a task for each request that was logged and has no answer."""
    for asked in apps.get_model("portal", "RecordsRequest").objects.filter(answered_on=None):
        on = asked.received_on
        apps.get_model("cases", "Task").objects.create(
            kind="records_request",
            item=str(asked.pk),
            role="clerk",
            text=f"Answer the request of {on:%B} {on.day}, {on.year}, from {asked.requester or 'someone unnamed'}.",
            due_on=on + timedelta(days=14),
            target=True,
            weight=1,
            act="records_requests",
        )


class Migration(migrations.Migration):
    dependencies = [("portal", "0002_office_week"), ("cases", "0022_tasks_stand_alone")]
    operations = [migrations.RunPython(add_tasks, migrations.RunPython.noop)]
