from datetime import date
from decimal import Decimal
from uuid import uuid4

from django.db import migrations
from django.utils import timezone

CHAPTERS_OWN = {
    "effective_on": date(2005, 7, 20),
    "per_acre": Decimal(50),
    "minimum": Decimal(200),
    "authority": "Section 15-8-12",
}


def make_amendments(apps, schema_editor):
    """Make each rate an amendment, but for the Chapter's own, which is in the first edition."""
    rates = apps.get_model("permits", "FeeRate").objects.order_by("effective_on", "id")
    applications = apps.get_model("permits", "Application").objects
    amendments, last, now = apps.get_model("editions", "Amendment").objects, None, timezone.now()
    for rate in rates:
        if last is None and all(getattr(rate, name) == value for name, value in CHAPTERS_OWN.items()):
            applications.filter(fee_rate=rate).update(fee_edition_key="")
            continue
        corrected = last if last and last.effective_on == rate.effective_on else None
        if corrected:
            amendments.filter(pk=corrected.pk).update(state="corrected")
        last = amendments.create(
            number=rate.authority,
            effective_on=rate.effective_on,
            figures={"fee_per_acre": str(rate.per_acre), "least_fee": str(rate.minimum)},
            corrects=corrected,
            state="adopted",
            adopted_at=now,
        )
        applications.filter(fee_rate=rate).update(fee_edition_key=last.code)
    if last:
        apps.get_model("village", "Village").objects.update_or_create(
            pk=1, defaults={"amendments_stamp": uuid4()}
        )


def make_rates(apps, schema_editor):
    """Make a rate of each amendment that sets the fee, and give each application the one that it kept."""
    rates = apps.get_model("permits", "FeeRate").objects
    applications = apps.get_model("permits", "Application").objects
    amendments = apps.get_model("editions", "Amendment").objects
    by_code, current = {"": rates.create(**CHAPTERS_OWN)}, CHAPTERS_OWN
    for amendment in amendments.filter(state__in=["adopted", "corrected"]).order_by("effective_on", "id"):
        if amendment.figures.keys() & {"fee_per_acre", "least_fee"}:
            current = {
                "effective_on": amendment.effective_on,
                "per_acre": amendment.figures.get("fee_per_acre", current["per_acre"]),
                "minimum": amendment.figures.get("least_fee", current["minimum"]),
                "authority": amendment.number,
            }
            by_code[amendment.code] = rates.create(**current)
    for key in set(applications.exclude(fee_edition_key=None).values_list("fee_edition_key", flat=True)):
        rate = next(by_code[code] for code in [*reversed(key.split()), ""] if code in by_code)
        applications.filter(fee_edition_key=key).update(fee_rate=rate)


class Migration(migrations.Migration):
    dependencies = [
        ("editions", "0001_initial"),
        ("permits", "0035_editions"),
        ("village", "0005_amendments_stamp"),
    ]
    # By itself, since PostgreSQL cannot alter a table in the transaction that changed its rows.
    operations = [migrations.RunPython(make_amendments, make_rates)]
