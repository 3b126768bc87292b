from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_try_unfinished_work_again")]
    operations = [migrations.AddField("job", "gives_way", models.BooleanField(default=False))]
