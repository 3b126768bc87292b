from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("permits", "0023_corrective_action_label"), ("enforcement", "0010_fill_the_ledger")]
    operations = [migrations.DeleteModel("Charge"), migrations.DeleteModel("LedgerEntry")]
