import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('cases', '0021_share_tasks'),
        ('clocks', '0003_entries_can_be_struck'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name='case',
            name='cases_case_urgency_61a689_idx',
        ),
        migrations.RemoveIndex(
            model_name='case',
            name='cases_case_kind_0cd076_idx',
        ),
        migrations.RemoveIndex(
            model_name='case',
            name='engineers_queue',
        ),
        migrations.RemoveIndex(
            model_name='task',
            name='cases_worki_role_c334c8_idx',
        ),
        migrations.RemoveIndex(
            model_name='task',
            name='work_on_appeals',
        ),
        migrations.RemoveIndex(
            model_name='task',
            name='legal_deadlines',
        ),
        migrations.RemoveIndex(
            model_name='task',
            name='other_work',
        ),
        migrations.RemoveIndex(
            model_name='task',
            name='not_the_inspectors',
        ),
        migrations.RenameIndex(
            model_name='task',
            new_name='tasks_by_day',
            old_name='cases_worki_due_on_c921ed_idx',
        ),
        migrations.RemoveField(
            model_name='case',
            name='due_in_business_days',
        ),
        migrations.RemoveField(
            model_name='case',
            name='office_alert',
        ),
        migrations.RemoveField(
            model_name='case',
            name='party_due_on',
        ),
        migrations.RemoveField(
            model_name='case',
            name='party_step',
        ),
        migrations.RemoveField(
            model_name='case',
            name='queued_for',
        ),
        migrations.RemoveField(
            model_name='case',
            name='urgency',
        ),
        migrations.RemoveField(
            model_name='task',
            name='shared_by',
        ),
        migrations.AlterField(
            model_name='task',
            name='case',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='tasks', to='cases.case'),
        ),
        migrations.AddIndex(
            model_name='case',
            index=models.Index(fields=['kind', 'due_on', 'id'], name='cases_by_day'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(fields=['role', 'weight', 'due_on', 'id'], name='tasks_of_a_role'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(fields=['weight', 'due_on', 'id'], name='tasks_of_several_roles'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(condition=models.Q(('role', 'clerk'), ('shared_with', 'clerk'), _connector='OR'), fields=['weight', 'due_on', 'id'], name='tasks_of_the_clerk'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(condition=models.Q(('role', 'inspector'), _negated=True), fields=['due_on', 'id'], name='tasks_of_others'),
        ),
        migrations.AddIndex(
            model_name='task',
            index=models.Index(condition=models.Q(('kind', 'appeal')), fields=['role', 'due_on', 'id'], name='tasks_on_appeals'),
        ),
    ]
