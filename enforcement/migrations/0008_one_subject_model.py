import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('cases', '0018_rename_in_undo_records'),
        ('enforcement', '0007_office_week'),
    ]

    operations = [
        migrations.AlterField(
            model_name='complaint',
            name='case',
            field=models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s', to='cases.case'),
        ),
        migrations.AlterField(
            model_name='violation',
            name='case',
            field=models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s', to='cases.case'),
        ),
    ]
