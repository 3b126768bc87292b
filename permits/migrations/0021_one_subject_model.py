import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('cases', '0018_rename_in_undo_records'),
        ('permits', '0020_before_the_usual_names'),
    ]

    operations = [
        migrations.AlterField(
            model_name='application',
            name='case',
            field=models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s', to='cases.case'),
        ),
    ]
