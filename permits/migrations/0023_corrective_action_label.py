from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('permits', '0022_recomputation_is_a_job'),
    ]

    operations = [
        migrations.AlterField(
            model_name='inspection',
            name='result',
            field=models.CharField(blank=True, choices=[('pass', 'Passed'), ('fail', 'Corrective action needed'), ('refused', 'Entry refused')], max_length=8),
        ),
    ]
