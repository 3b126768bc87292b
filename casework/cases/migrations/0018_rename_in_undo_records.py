from django.db import migrations

from casework.cases.migration_operations import rename_in_undo_records


class Migration(migrations.Migration):
    dependencies = [("cases", "0017_usual_names"), ("notices", "0007_usual_names")]

    operations = [
        rename_in_undo_records("cases.Interest", to="cases.ConflictOfInterest"),
        rename_in_undo_records("notices.Notice", to="notices.OutboxMessage"),
    ]
