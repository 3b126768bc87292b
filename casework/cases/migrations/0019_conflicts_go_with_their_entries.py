from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('cases', '0018_rename_in_undo_records'),
    ]

    operations = [
        migrations.AddField(
            model_name='conflictofinterest',
            name='named_in',
            field=models.JSONField(default=list),
        ),
    ]
