from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("notices", "0008_what_each_tells")]

    operations = [migrations.RemoveField(model_name="outboxmessage", name="deadline")]
