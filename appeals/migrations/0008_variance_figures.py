import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('appeals', '0007_facts_from_deadlines'),
        ('permits', '0014_variance_figures'),
    ]

    operations = [
        migrations.AddField(
            model_name='appeal',
            name='determination',
            field=models.OneToOneField(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='permits.determination'),
        ),
    ]
