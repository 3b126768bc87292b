"""Payments toward the Village's costs, and what they take off the tax roll."""

from datetime import date
from decimal import Decimal

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.ledger.acts import ledger_rows
from casework.ledger.forms import refuse_more_than_is_owed
from casework.ledger.models import Kind, LedgerEntry
from casework.ledger.posting import enter, pay
from casework.letters.outbox import notify_staff
from casework.words import money
from enforcement.forms.costs import PaymentForm
from enforcement.models import COSTS, Violation, on_the_roll
from ordinance.names import section


@act(
    "Record a payment of costs",
    on=Violation,
    by=COUNTER,
    cites=section("13(l)"),
    form=PaymentForm,
    when=lambda violation: violation.payable > 0,
    place="",
    tab="costs",
    undo=struck(also=ledger_rows, corrected_by="transfer_payment"),
    writes=Writes.INSTRUMENT,
)
def record_cost_payment(
    ctx: ActContext, violation: Violation, *, amount: Decimal, on: date, reference: str, method: str = ""
) -> None:
    """The responsible party gets a receipt. What they pay of a charge on the tax roll comes off the roll."""
    violation.refuse_before_it_began(on, "on")
    refuse_more_than_is_owed(violation, COSTS, amount)
    pay(ctx, violation, COSTS, amount=amount, on=on, method=method, reference=reference)


def record_change_to_roll(ctx: ActContext, text: str, on: date | None = None) -> None:
    """Record a change to the tax roll, and tell the clerk, who may have to tell the county."""
    ctx.record(text, on=on)
    body = f"{text} If that year's file has gone to the county, tell the county."
    notify_staff(ctx.case, [Role.CLERK], "The tax roll has changed", body)


def take_off_roll(ctx: ActContext, violation: Violation, entry: LedgerEntry) -> None:
    """Take off the tax roll what a payment, or the undoing of money, leaves on it beyond what is owed. The
    earliest charge comes off first."""
    left = min(abs(entry.amount), max(-violation.owed, Decimal(0)))
    why = "was paid" if entry.kind == Kind.PAYMENT else "is no longer charged"
    for item in on_the_roll().filter(cost__case=violation.case_id):
        if part := min(left, item.unpaid):
            left -= part
            description = f"Parcel {item.parcel}, {item.year} roll"
            cost = enter(
                violation, COSTS, Kind.OFF_ROLL, part, entry.on, description=description, payment=entry
            )
            cost.tax_roll_items.create(
                parcel=item.parcel, kind=item.kind, year=item.year, amount=-part, offsets=item
            )
            text = f"{money(part)} {why}, and came off the {item.year} roll for parcel {item.parcel}."
            record_change_to_roll(ctx, text, entry.on)
