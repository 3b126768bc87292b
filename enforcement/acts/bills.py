"""Billing the Village's costs, and the duties to recover and to pay them (15-8-13(l))."""

from django.db.models import QuerySet

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.deadlines.calendar import DAY
from casework.letters.issuing import void_letters, write_notice
from casework.letters.models import Letter
from casework.village.models import Village
from casework.words import day, money
from enforcement.deadlines import PAY
from enforcement.forms.costs import BillForm
from enforcement.models import Cost, Violation
from enforcement.queries import CITES, accounting, use_guarantee_first


def _replaced_bills(violation: Violation) -> "QuerySet[Letter]":
    """Every live bill but those on which the Board has acted."""
    bills = violation.case.letters.filter(kind="bill", voided_on=None).defer("html")
    acted = violation.costs.filter(kind=Cost.Kind.TAX_ROLL, reversal=None).order_by("on").last()
    return bills.filter(dated__gt=acted.on) if acted else bills


def keep_one_bill(ctx: ActContext, violation: Violation) -> None:
    void_letters(ctx, pk__in=[bill.pk for bill in _replaced_bills(violation)][:-1])


def keep_the_bill_true(ctx: ActContext, violation: Violation) -> None:
    """Nothing goes to the Board that has not been on a bill, and no bill goes out with the wrong balance."""
    if not violation.billed_on or violation.owed in (0, violation.billed):
        return
    unsent = ctx.case.letters.uninformed().filter(kind="bill")
    if violation.owed > (violation.billed or 0) or unsent.exists():
        violation.mark_unbilled()


def bill_must_still_go(violation: Violation, letter: Letter) -> bool:
    return bool(violation.billed_on) and violation.payable > 0


@act(
    "Bill the costs",
    on=Violation,
    form=BillForm,
    by=COUNTER,
    cites=CITES,
    when=lambda violation: violation.owed > 0 and not violation.billed_on,
    tab="costs",
    undo=struck("billed_on billed", needed_by="record_board_action"),
    writes=Writes.LETTER,
)
def bill_costs(ctx: ActContext, violation: Violation) -> None:
    """The responsible party gets an itemized bill, which gives its due date."""
    use_guarantee_first(violation)
    violation.billed_on, violation.billed = ctx.today, violation.owed
    violation.save(update_fields=["billed_on", "billed"])
    lead = (
        f"You owe the Village {money(violation.owed)} for its work on the site. Pay it by "
        f"{day(ctx.today + PAY.period.length * DAY)}."
    )
    if violation.authority:
        lead += f" This bill rests on {violation.authority}."
    replaced = list(_replaced_bills(violation))
    void_letters(ctx, pk__in=[bill.pk for bill in replaced])
    if gone := [bill for bill in replaced if bill.has_gone_out]:
        lead += f" This is the whole balance. It replaces the bill of {day(gone[-1].dated)}."
    ctx.record(f"{money(violation.owed)} was billed.")
    sections: dict[str, str | list[str]] = {
        "The accounting": accounting(violation),
        "How to pay": Village.current().payment_instructions,
        "If you do not pay": (
            "The Village Board may place it on the tax roll as a special charge or assessment against the "
            "land (Wis. Stat. 66.0627, 66.0703)."
        ),
    }
    if violation.authority:
        sections["If you do not pay"] = (
            f"The Village may collect it as {violation.authority} and state law allow, which may include a "
            "special charge on the tax roll (Wis. Stat. 66.0627)."
        )
    write_notice(ctx, "bill", "Bill for the Village's costs", lead, sections=sections)
