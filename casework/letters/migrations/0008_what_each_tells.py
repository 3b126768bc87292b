import django.db.models.deletion
from django.db import migrations, models


def give_reminders_their_fact(apps, schema_editor):
    messages = apps.get_model("notices", "OutboxMessage").objects
    for message in messages.exclude(deadline=None).select_related("deadline").iterator():
        due_on = message.deadline.due_on
        is_late = message.subject.startswith(("Overdue", "A guarantee has lapsed"))
        names_it = f"{due_on:%B} {due_on.day}, {due_on.year}" in message.body
        value = [str(due_on) if names_it else "", "overdue" if is_late else "running"]
        messages.filter(pk=message.pk).update(fact="reminder", about=str(message.deadline_id), value=value)


def drop_the_deadline_from_undo_records(apps, schema_editor):
    for record in apps.get_model("cases", "UndoRecord").objects.filter(changes__icontains="notices.OutboxMessage"):
        for label, _, *states in record.changes:
            for values in states:
                if values and label == "notices.OutboxMessage":
                    values.pop("deadline_id", None)
        record.save(update_fields=["changes"])


class Migration(migrations.Migration):

    dependencies = [
        ('notices', '0007_usual_names'),
        ('cases', '0018_rename_in_undo_records'),
    ]

    operations = [
        migrations.AddField(
            model_name='letter',
            name='about',
            field=models.TextField(blank=True, default=''),
        ),
        migrations.AddField(
            model_name='letter',
            name='copy_of',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='notices.letter'),
        ),
        migrations.AddField(
            model_name='letter',
            name='fact',
            field=models.CharField(blank=True, default='', max_length=40),
        ),
        migrations.AddField(
            model_name='letter',
            name='value',
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name='outboxmessage',
            name='about',
            field=models.TextField(blank=True, default=''),
        ),
        migrations.AddField(
            model_name='outboxmessage',
            name='fact',
            field=models.CharField(blank=True, default='', max_length=40),
        ),
        migrations.AddField(
            model_name='outboxmessage',
            name='value',
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name='outboxmessage',
            name='withdrawn',
            field=models.JSONField(null=True),
        ),
        migrations.RunPython(give_reminders_their_fact, migrations.RunPython.noop),
        migrations.RunPython(drop_the_deadline_from_undo_records, migrations.RunPython.noop),
    ]
