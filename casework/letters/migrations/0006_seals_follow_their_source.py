import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('cases', '0016_one_submittal'),
        ('notices', '0005_returns_credits_and_copies'),
    ]

    operations = [
        migrations.AddField(
            model_name='seal',
            name='follows',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='followers', to='notices.seal'),
        ),
        migrations.AlterField(
            model_name='seal',
            name='document',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='seals', to='cases.document'),
        ),
    ]
