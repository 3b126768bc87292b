"""Billing the Village's costs, and keeping the bill true as they change (15-8-13(l))."""

from django.db.models import QuerySet

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.append_only import last_of
from casework.deadlines.calendar import DAY
from casework.letters.issuing import void_letters
from casework.letters.models import Letter
from casework.words import money
from enforcement import letters
from enforcement.deadlines import PAY
from enforcement.forms.costs import BillForm
from enforcement.models import Cost, Violation
from enforcement.queries import check_guarantee_used


def _replaced_bills(violation: Violation) -> "QuerySet[Letter]":
    """Return the bills that a new one replaces: all that are not void, but those on which the Board has
    acted."""
    bills = violation.case.letters.filter(kind="bill", voided_on=None).defer("html")
    acted = violation.costs.filter(kind=Cost.Kind.TAX_ROLL, reversal=None).order_by("on").last()
    return bills.filter(dated__gt=acted.on) if acted else bills


def void_superseded_bills(ctx: ActContext, violation: Violation) -> None:
    """Void every bill but the latest, where an earlier release left several standing."""
    void_letters(ctx, pk__in=[bill.pk for bill in _replaced_bills(violation)][:-1])


def unbill_if_balance_changed(ctx: ActContext, violation: Violation) -> None:
    """Call for a new bill if the balance has risen above the last, or has changed before it went out. Nothing
    goes to the Board that has not been on a bill, and no bill goes out with the wrong balance."""
    if not violation.billed_on or violation.owed in (0, violation.billed):
        return
    unsent = ctx.case.letters.uninformed().filter(kind="bill")
    if violation.owed > (violation.billed or 0) or unsent.exists():
        violation.mark_unbilled()


@act(
    "Bill the costs",
    on=Violation,
    form=BillForm,
    by=COUNTER,
    cites="15-8-13(l)",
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
    ctx.record(f"{money(violation.owed)} was billed.")
    letters.bill(violation, ctx.today + PAY.period.length * DAY, replaces=last_sent).issue(ctx, "bill")
