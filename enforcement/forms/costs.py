"""Forms for the Village's work, its costs, and recovering them."""

from decimal import Decimal

from django import forms

from casework.acts.forms import ActForm
from casework.documents.uploads import UploadField
from casework.forms import AmountField, PastDayField, ProseField, radios
from casework.ledger.forms import PaymentTowardForm, reversible
from casework.localtime import today
from casework.words import day, money
from enforcement.letters import accounting
from enforcement.models import COSTS, SPENT, TaxRollItem, Violation
from enforcement.queries import check_guarantee_used, next_roll_year, uncounted_draws


class BillForm(ActForm[Violation]):
    def prepare(self) -> None:
        check_guarantee_used(self.subject)
        self.about = "\n".join(
            [f"{self.subject.name} owes {money(self.subject.owed)}.", *accounting(self.subject)]
        )


class WorkForm(ActForm[Violation]):
    button = "Record it and send the letter"
    why = radios(
        "Why did the Village step in?",
        [
            ("emergency", "An emergency: damage to property, public facilities or waters was likely"),
            ("default", "The responsible party did not comply after notice"),
        ],
    )
    on = PastDayField("Day of the work")
    description = ProseField("What was done, by whom, and what made it necessary?")


class CostForm(ActForm[Violation]):
    button = "Add it"
    kind = radios("Kind of cost", [(kind.value, kind.label) for kind in SPENT])
    description = forms.CharField(
        label="What it was for",
        max_length=300,
        help_text="With the hours and rate, or for interest the rate and period.",
    )
    amount = AmountField("Amount, in dollars", max_value=10**8)
    on = PastDayField("Day it was incurred")
    invoice = UploadField("Invoice or time sheet", required=False)


class TakeFromGuaranteeForm(ActForm[Violation]):
    afresh = forms.BooleanField(
        label="That paid for other work, so draw again for these costs", required=False
    )

    def prepare(self) -> None:
        draws = uncounted_draws(self.subject)
        self.about = "\n".join(
            f"{money(left)} was already drawn on the site's page on {day(entry.on)}, for: {entry.reason} It "
            "counts first."
            for entry, left in draws.items()
        )
        if not draws:
            del self.fields["afresh"]


class PaymentForm(PaymentTowardForm[Violation]):
    account = COSTS


class ReversalForm(ActForm[Violation]):
    reason = ProseField("Why?", rows=2)

    def prepare(self) -> None:
        cost = self.pick(reversible(self.subject.costs))
        self.about, self.chosen = str(cost), {"cost": cost}


def equal_shares(total: Decimal, parts: int) -> list[Decimal]:
    """Divide a sum equally, with the odd cents going to the first shares."""
    cents, odd_cents = divmod(int(total * 100), parts)
    return [Decimal(cents + (index < odd_cents)).scaleb(-2) for index in range(parts)]


class BoardActionForm(ActForm[Violation]):
    button = "Record it and send the letter"
    on = PastDayField("Day the Board acted")
    resolution = forms.CharField(label="Resolution or motion", max_length=200)
    kind = radios("Imposed as", TaxRollItem.Kind.choices)
    year = forms.IntegerField(
        label="Year of the tax roll",
        initial=lambda: next_roll_year(today()),
        help_text="This year's bills go out in December. From mid-November, it is usually next year's roll.",
    )

    def prepare(self) -> None:
        self.about = f"{money(self.subject.owed)} is unpaid."
        self.parcels = [parcel.number for parcel in self.subject.case.site.parcels.all()]
        shares = equal_shares(max(self.subject.owed, Decimal(0)), len(self.parcels) or 1)
        for number, share in zip(self.parcels, shares, strict=False):
            self.fields[number] = AmountField(
                f"Share of parcel {number}, in dollars", min_value=0, max_value=10**8, initial=share
            )

    def clean(self) -> dict[str, object]:
        shares = {number: self.cleaned_data.pop(number, None) for number in self.parcels}
        return super().clean() | {"shares": shares}
