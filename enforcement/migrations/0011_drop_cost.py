from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("enforcement", "0010_fill_the_ledger")]
    operations = [
        migrations.AlterField(
            "taxrollitem",
            "cost",
            models.ForeignKey("ledger.ledgerentry", models.PROTECT, related_name="tax_roll_items"),
        ),
        migrations.DeleteModel("Cost"),
    ]
