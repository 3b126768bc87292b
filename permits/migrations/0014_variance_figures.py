from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('permits', '0013_credits_closures_and_missing_parcels'),
    ]

    operations = [
        migrations.AddField(
            model_name='determination',
            name='in_doubt',
            field=models.BooleanField(default=False),
        ),
    ]
