"""Unpaid costs on the tax roll. Only the Village Board can put them there, so the portal records its
action."""

from datetime import date
from decimal import Decimal

from django import forms

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.deadlines.calendar import DAY
from casework.forms import AmountField, PastDayField, radios
from casework.letters.issuing import write_notice
from casework.localtime import today
from casework.pages import Refused, not_before
from casework.words import day, money
from enforcement.acts.guarantees import CITES, use_guarantee_first
from enforcement.deadlines import PAY
from enforcement.models import Cost, TaxRollItem, Violation

ROLL_CLOSES = (11, 15)  # not the law's day: about when the county needs the Village's charges


def next_roll(on: date) -> int:
    return on.year + ((on.month, on.day) > ROLL_CLOSES)


def divided(total: Decimal, parts: int) -> list[Decimal]:
    """Equally, with the odd cents going to the first."""
    each, odd = divmod(int(total * 100), parts)
    return [Decimal(each + (index < odd)).scaleb(-2) for index in range(parts)]


class BoardForm(ActForm[Violation]):
    button = "Record it and send the letter"
    on = PastDayField("Day the Board acted")
    resolution = forms.CharField(label="Resolution or motion", max_length=200)
    kind = radios("Imposed as", TaxRollItem.Kind.choices)
    year = forms.IntegerField(
        label="Year of the tax roll",
        initial=lambda: next_roll(today()),
        help_text="This year's bills go out in December. From mid-November, it is usually next year's roll.",
    )

    def prepare(self) -> None:
        self.about = f"{money(self.subject.owed)} is unpaid."
        self.parcels = [parcel.number for parcel in self.subject.case.site.parcels.all()]
        shares = divided(max(self.subject.owed, Decimal(0)), len(self.parcels) or 1)
        for number, share in zip(self.parcels, shares, strict=False):
            self.fields[number] = AmountField(
                f"Share of parcel {number}, in dollars", min_value=0, max_value=10**8, initial=share
            )

    def clean(self) -> dict[str, object]:
        shares = {number: self.cleaned_data.pop(number, None) for number in self.parcels}
        return super().clean() | {"shares": shares}


@act(
    "Record the Board's action",
    on=Violation,
    by=(Role.CLERK,),
    cites=CITES,
    form=BoardForm,
    when=lambda violation: violation.owed > 0 and violation.billed_on,
    tab="costs",
    undo=struck("costs costs__tax_roll_items"),
    writes=Writes.LETTER,
)
def record_board_action(
    ctx: ActContext,
    violation: Violation,
    *,
    on: date,
    resolution: str,
    kind: str,
    year: int,
    shares: dict[str, Decimal],
) -> None:
    """The unpaid bill goes on the tax roll, divided among the parcels as the Board decided. They start out
    equal. Forfeitures never go on the roll."""
    use_guarantee_first(violation)
    not_before(on, violation.billed_on, "The costs were billed", "on")
    if violation.billed_on and on <= (due_on := violation.billed_on + PAY.period.length * DAY):
        ctx.effects.append(f"The charge is imposed although the bill allows until {day(due_on)} to pay.")
    if not on.year <= year <= on.year + 1:
        raise Refused(f"Enter {on.year} or {on.year + 1}.", "year")
    if year < next_roll(ctx.today):
        ctx.effects.append(f"It goes on the {year} roll, whose bills may already have been made.")
    if not shares:
        raise Refused(
            "The violation has no parcel number. The Building Inspector can add one by correcting its "
            "details."
        )
    if (total := sum(shares.values(), Decimal(0))) != violation.owed:
        raise Refused(f"The shares add up to {money(total)}, and {money(violation.owed)} is unpaid.")
    cost = violation.costs.create(kind=Cost.Kind.TAX_ROLL, description=resolution, amount=-total, on=on)
    items = [
        cost.tax_roll_items.create(
            parcel=ctx.case.site.parcels.get(number=number),
            kind=kind,
            year=year,
            amount=share,
            party=violation.name,
            site=ctx.case.site.address,
        )
        for number, share in shares.items()
        if share
    ]
    lead = f"On {day(on)} the Village Board placed {money(total)} on the {year} tax roll."
    ctx.record(f"{lead}\n{resolution}", on=on)
    facts = {"Imposed as": TaxRollItem.Kind(kind).label, "Board's action": resolution}
    sections: dict[str, str | list[str]] = {
        "What it is for": (
            f"The Village's work on the site, which it billed on {day(violation.billed_on or on)} and "
            "which has not been paid."
        ),
        "Each parcel's share": [f"{item.parcel}: {money(item.amount)}" for item in items],
        "What happens next": (
            f"It is added to each parcel's {year} property tax bill, and collected with the taxes. Ask the "
            "Village Clerk if you have a question or want to pay it sooner."
        ),
    }
    write_notice(
        ctx,
        "tax_roll",
        "Notice of a charge on the tax roll",
        lead,
        facts=facts,
        sections=sections,
        appealable=False,
        must_inform=True,
    )
