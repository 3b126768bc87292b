import django.db.models.deletion
from django.db import migrations, models

RENAMED = {"Entry": "UndoRecord", "Typing": "FormDraft", "Interest": "ConflictOfInterest", "SpentToken": "IdempotencyKey"}


def of_case(related_name):
    return models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name=related_name, to="cases.case")


class Migration(migrations.Migration):
    dependencies = [("cases", "0016_one_submittal"), ("contenttypes", "0002_remove_content_type_name")]  # which a rename updates

    operations = [
        # Each table keeps its name.
        *(migrations.AlterModelTable(old, f"cases_{old.lower()}") for old in RENAMED),
        *(migrations.RenameModel(old, new) for old, new in RENAMED.items()),
        migrations.RenameField("event", "entry", "undo_record"),
        migrations.AlterField("undorecord", "case", of_case("undo_records")),
        migrations.AlterField("formdraft", "case", of_case("form_drafts")),
        migrations.AlterField("conflictofinterest", "case", of_case("conflicts_of_interest")),
        migrations.AlterField(
            "formdraft", "documents", models.ManyToManyField(related_name="form_drafts", to="cases.document")
        ),
    ]
