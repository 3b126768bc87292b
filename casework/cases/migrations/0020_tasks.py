from django.db import migrations, models

from casework.cases.migration_operations import rename_in_undo_records

ROLES = [
    ("applicant", "Applicant"),
    ("lead", "Applicant"),
    ("owner", "Party responsible for maintenance"),
    ("inspector", "Building Inspector"),
    ("engineer", "Village Engineer"),
    ("commission", "Plan Commission"),
    ("clerk", "Village Clerk"),
]


class Migration(migrations.Migration):
    dependencies = [("cases", "0019_conflicts_go_with_their_entries")]
    operations = [
        migrations.RenameModel("WorkItem", "Task"),
        migrations.AddField("task", "shared_with", models.CharField(blank=True, choices=ROLES, max_length=20)),
        migrations.AddField("task", "stated_on", models.DateField(null=True)),
        migrations.AddField(
            "task",
            "weight",
            models.PositiveSmallIntegerField(choices=[(0, "Legal"), (1, "Awaited"), (2, "Routine")], default=2),
        ),
        rename_in_undo_records("cases.WorkItem", to="cases.Task"),
    ]
