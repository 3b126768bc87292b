"""Billing the Village's costs, and keeping the bill true as they change (15-8-13(l))."""

from decimal import Decimal

from django.db.models import QuerySet

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.append_only import last_of
from casework.cases.models import Event
from casework.deadlines.calendar import DAY
from casework.ledger.models import Group, Kind
from casework.ledger.posting import enter, reverse
from casework.ledger.queries import entries_of_record, standing, total
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import void_letters
from casework.letters.models import Letter
from casework.letters.outbox import notify_parties
from casework.words import day, money
from enforcement import letters
from enforcement.acts.payments import record_change_to_roll
from enforcement.deadlines import DAYS_TO_PAY
from enforcement.forms.costs import BillForm
from enforcement.models import COSTS, SPENT, Violation
from enforcement.queries import check_guarantee_used
from ordinance.names import section


def _replaced_bills(violation: Violation) -> "QuerySet[Letter]":
    """Return the bills that a new one replaces: all that are not void, but those on which the Board has
    acted."""
    bills = violation.case.letters.filter(kind="bill", voided_on=None).defer("html")
    acted = violation.costs.filter(kind=Kind.TAX_ROLL, reversal=None).order_by("on").last()
    return bills.filter(dated__gt=acted.on) if acted else bills


def void_superseded_bills(ctx: ActContext, violation: Violation) -> None:
    """Void every bill but the latest, where an earlier release left several standing."""
    void_letters(ctx, pk__in=[bill.pk for bill in _replaced_bills(violation)][:-1])


def unbill_if_balance_changed(ctx: ActContext, violation: Violation) -> None:
    """Call for a new bill if the balance has risen above the last, or has changed before it went out. Nothing
    goes to the Board that has not been on a bill, and no bill goes out with the wrong balance."""
    if not violation.billed_on or violation.owed == 0:
        return
    bill = ctx.case.letters.filter(kind="bill", dated=violation.billed_on).defer("html")
    standing_bill = bill.filter(voided_on=None).last()
    if standing_bill is None:  # a payment, since undone, may have kept it from going out
        is_stale = violation.owed > 0 and bill.exists()
    else:
        is_stale = violation.owed != violation.billed and not standing_bill.has_gone_out
    if is_stale or violation.owed > (violation.billed or 0):
        violation.mark_unbilled()


def withdraw_bill(ctx: ActContext, violation: Violation, why: str, if_over: Decimal | None = None) -> None:
    """Void the bill that stands, tell whoever has it, and call for a new one if anything is still owed. With
    `if_over`, a bill that asked for no more than that is left alone."""
    if if_over is not None and (violation.billed or 0) <= if_over:
        return
    for bill in list(_replaced_bills(violation)):
        void_letters(ctx, pk=bill.pk)
        text = f"The bill of {day(bill.dated)} is void, because {why}."
        ctx.record(text)
        if bill.has_gone_out:
            then = "The Village will send a new one." if violation.owed > 0 else "Do not pay it."
            notify_parties(ctx.case, "The Village's bill is void", f"{text} {then}", tells=AN_EVENT)
    violation.mark_unbilled()


def withdraw_bill_of_struck_cost(ctx: ActContext, violation: Violation) -> None:
    """Withdraw a bill that listed the cost which has just been struck."""
    if not (ctx.struck and entries_of_record(ctx.struck).filter(kind__in=SPENT).exists()):
        return
    if ctx.case.events.of("bill_costs").filter(undo_record__gt=ctx.struck).exists():
        withdraw_bill(ctx, violation, "a cost on it was entered in error")


def withdraw_bill_of_lowered_costs(ctx: ActContext, violation: Violation) -> None:
    """Withdraw a bill that an earlier release left standing after a cost on it was reversed or struck."""
    billing = ctx.case.events.of("bill_costs").last()
    if not (billing and violation.billed_on):
        return
    since = ctx.case.events.filter(sequence__gt=billing.sequence)
    reversals = violation.costs.filter(reverses__kind__in=SPENT, on__gte=violation.billed_on)
    struck_costs = ctx.case.events.filter(
        name="add_cost", sequence__lt=billing.sequence, undo_record__struck_on__isnull=False
    )
    struck_since = {number for event in since for number in event.data.get("strikes", ())}
    if (since.of("reverse_cost").exists() and reversals.exists()) or struck_costs.filter(
        sequence__in=struck_since
    ).exists():
        withdraw_bill(ctx, violation, "the costs were lowered", if_over=violation.owed)


def _added_since(violation: Violation, billing: Event) -> Decimal:
    """Return the costs that were added after this bill, and still stand."""
    later = violation.case.events.of("add_cost").filter(sequence__gt=billing.sequence)
    added = {entry for event in later if event.undo_record for entry in entries_of_record(event.undo_record)}
    return total(added.intersection(standing(violation, COSTS, *SPENT)))


def set_bill_aside(ctx: ActContext, violation: Violation, bill: Letter, decided_in: str) -> Decimal:
    """Take what a reversed bill asked for off the costs and off the tax roll, and return the amount. Whatever
    was paid on it is then owed back."""
    issued = ctx.case.events.filter(data__letter=bill.pk).earliest("sequence")
    billing = ctx.case.events.filter(name="bill_costs", sequence__lt=issued.sequence).latest("sequence")
    charged = total(violation.costs, Group.CHARGES, Group.GUARANTEE) - _added_since(violation, billing)
    amount = max(min(Decimal(billing.data.get("billed") or violation.billed or 0), charged), Decimal(0))
    for placed in standing(violation, COSTS, Kind.TAX_ROLL):
        if placed.on >= bill.dated:
            reverse(ctx, violation, placed, f"The bill was reversed in {decided_in}.")
            text = (
                f"{money(placed.paid)} came off the tax roll, because the bill was reversed in {decided_in}."
            )
            record_change_to_roll(ctx, text)
    if amount:
        description = f"The bill of {day(bill.dated)}, in {decided_in}"
        enter(violation, COSTS, Kind.SET_ASIDE, -amount, ctx.today, description=description)
    void_letters(ctx, pk=bill.pk)
    withdraw_bill(ctx, violation, f"it includes what was reversed in {decided_in}")
    return amount


@act(
    "Bill the costs",
    on=Violation,
    form=BillForm,
    by=COUNTER,
    cites=section("13(l)"),
    when=lambda violation: violation.owed > 0 and not violation.billed_on,
    tab="costs",
    undo=struck("billed_on billed", needed_by="record_board_action"),
    writes=Writes.LETTER,
)
def bill_costs(ctx: ActContext, violation: Violation) -> None:
    """The responsible party gets an itemized bill, which gives its due date."""
    check_guarantee_used(violation)
    violation.billed_on, violation.billed = ctx.today, violation.owed
    violation.save(update_fields=["billed_on", "billed"])
    replaced = list(_replaced_bills(violation))
    void_letters(ctx, pk__in=[bill.pk for bill in replaced])
    last_sent = last_of(bill for bill in replaced if bill.has_gone_out)
    ctx.record(f"{money(violation.owed)} was billed.", billed=str(violation.owed))
    letters.bill(violation, ctx.today + DAYS_TO_PAY * DAY, replaces=last_sent).issue(ctx, "bill")
