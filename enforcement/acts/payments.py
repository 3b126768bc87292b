"""Payments toward the Village's costs, and what they take off the tax roll."""

from datetime import date
from decimal import Decimal

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.ledger.receipts import issue_receipt, question_twin_payment
from casework.letters.outbox import notify_staff
from casework.words import money
from enforcement.forms.costs import PaymentForm
from enforcement.models import Cost, Violation, on_the_roll


@act(
    "Record a payment of costs",
    on=Violation,
    by=COUNTER,
    cites="15-8-13(l)",
    form=PaymentForm,
    when=lambda violation: violation.payable > 0,
    place="",
    tab="costs",
    undo=struck("costs costs__tax_roll_items billed_on", corrected_by="transfer_payment"),
    writes=Writes.INSTRUMENT,
)
def record_cost_payment(
    ctx: ActContext, violation: Violation, *, amount: Decimal, on: date, reference: str, method: str = ""
) -> None:
    """The responsible party gets a receipt. What they pay of a charge on the tax roll comes off the roll."""
    violation.refuse_before_it_began(on, "on")
    twins = violation.costs.filter(kind=Cost.Kind.PAYMENT, amount=-amount, on=on, reversal=None)
    question_twin_payment(ctx, [twin.description for twin in twins], amount, reference)
    description = issue_receipt(ctx, "cost_receipt", "its costs", violation.payable, amount, on, reference)
    payment = violation.costs.create(
        kind=Cost.Kind.PAYMENT, description=description, amount=-amount, on=on, method=method
    )
    if violation.owed < 0:
        _take_off_roll(ctx, violation, payment, min(amount, -violation.owed))


def _take_off_roll(ctx: ActContext, violation: Violation, payment: Cost, left: Decimal) -> None:
    """Take `left` of a payment off the violation's charges on the tax roll, the earliest first."""
    for item in on_the_roll().filter(cost__violation=violation):
        if part := min(left, item.unpaid):
            left -= part
            description = f"Parcel {item.parcel}, {item.year} roll"
            cost = violation.costs.create(
                kind=Cost.Kind.OFF_ROLL, description=description, amount=part, on=payment.on, payment=payment
            )
            cost.tax_roll_items.create(
                parcel=item.parcel, kind=item.kind, year=item.year, amount=-part, offsets=item
            )
            text = f"{money(part)} was paid, and came off the {item.year} roll for parcel {item.parcel}."
            ctx.record(text, on=payment.on)
            body = f"{text} If that year's file has gone to the county, tell the county."
            notify_staff(ctx.case, [Role.CLERK], "The tax roll has changed", body)
