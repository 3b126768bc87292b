import django.db.models.deletion
from django.db import migrations, models


def link(to, on_delete=django.db.models.deletion.PROTECT):
    return models.ForeignKey(null=True, on_delete=on_delete, related_name="outbox_messages", to=to)


class Migration(migrations.Migration):
    dependencies = [("notices", "0006_seals_follow_their_source"), ("contenttypes", "0002_remove_content_type_name")]  # which a rename updates

    operations = [
        migrations.AlterModelTable("Notice", "notices_notice"),  # the table keeps its name
        migrations.RenameModel("Notice", "OutboxMessage"),
        migrations.AlterField("outboxmessage", "case", link("cases.case")),
        migrations.AlterField("outboxmessage", "letter", link("notices.letter")),
        migrations.AlterField("outboxmessage", "deadline", link("clocks.deadline", django.db.models.deletion.SET_NULL)),
    ]
