from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_office_week"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="link_shown_on",
            field=models.DateField(null=True),
        ),
    ]
