from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("permits", "0036_fee_rates_are_amendments")]
    operations = [migrations.RemoveField("application", "fee_rate"), migrations.DeleteModel("FeeRate")]
