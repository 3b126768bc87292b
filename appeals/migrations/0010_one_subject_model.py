import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('appeals', '0009_doubt_inferred_figures'),
        ('cases', '0018_rename_in_undo_records'),
    ]

    operations = [
        migrations.AlterField(
            model_name='appeal',
            name='case',
            field=models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s', to='cases.case'),
        ),
    ]
