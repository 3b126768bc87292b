from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("enforcement", "0008_one_subject_model"),
        ("ledger", "0001_initial"),
        ("permits", "0023_corrective_action_label"),
    ]
    operations = [
        migrations.CreateModel(
            name="DrawCredit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("cost", models.OneToOneField("ledger.ledgerentry", models.PROTECT, related_name="draw_credit")),
                ("draw", models.ForeignKey("permits.guaranteeentry", models.PROTECT, related_name="+")),
            ],
            options={"abstract": False},
        ),
        # It has no constraint until the next migration has pointed it at the ledger's rows.
        migrations.AlterField(
            "taxrollitem",
            "cost",
            models.ForeignKey("ledger.ledgerentry", models.PROTECT, related_name="tax_roll_items", db_constraint=False),
        ),
    ]
