"""Billing the Village's costs, and the duties to recover and to pay them (15-8-13(l))."""

from collections.abc import Iterator

from django.db.models import QuerySet

from enforcement.guarantees import CITES, use_guarantee_first
from enforcement.models import Cost, Violation
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.acts.wrapper import Writes, act
from somerset.core.cases.following import follows
from somerset.core.cases.forms import ActForm
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import struck
from somerset.core.clocks.calendar import DAY
from somerset.core.clocks.duties import duty
from somerset.core.clocks.reconciling import Due, derives
from somerset.core.clocks.upgrading import upgrades
from somerset.core.notices.letters import STILL_TO_GO, void_letters, write_notice
from somerset.core.notices.models import Letter
from somerset.core.village.models import Village
from somerset.core.words import day, money

RECOVER = duty(
    "recover_costs",
    "Recover the Village's costs: from the guarantee, and then by a bill",
    CITES,
    owed_by=Role.INSPECTOR,
    days=30,
    target=True,
)
PAY = duty(
    "pay_costs",
    "Pay the Village's bill",
    CITES,
    owed_by=Role.APPLICANT,
    act="record_cost_payment",
    days=30,
    reminders=(7,),
    target=True,
)


@derives("violation", RECOVER, PAY)
def cost_duties(violation: Violation) -> Iterator[Due]:
    if violation.owed <= 0:
        return
    if violation.billed_on:
        yield Due(PAY, "it was billed", violation.billed_on)
    else:
        yield Due(RECOVER, "the cost was entered")


def _replaced_bills(violation: Violation) -> "QuerySet[Letter]":
    """Every live bill but those on which the Board has acted."""
    bills = violation.case.letters.filter(kind="bill", voided_on=None).defer("html")
    acted = violation.costs.filter(kind=Cost.Kind.TAX_ROLL, reversal=None).order_by("on").last()
    return bills.filter(dated__gt=acted.on) if acted else bills


@upgrades("violation")
def _keep_one_bill(step: Step, violation: Violation) -> None:
    void_letters(step, pk__in=[bill.pk for bill in _replaced_bills(violation)][:-1])


@follows("violation")
def keep_the_bill_true(step: Step, violation: Violation) -> None:
    """Nothing goes to the Board that has not been on a bill, and no bill goes out with the wrong balance."""
    if not violation.billed_on or violation.owed in (0, violation.billed):
        return
    unsent = step.case.letters.uninformed().filter(kind="bill")
    if violation.owed > (violation.billed or 0) or unsent.exists():
        violation.mark_unbilled()


STILL_TO_GO["bill"] = lambda violation, letter: bool(violation.billed_on) and violation.payable > 0


def _accounting(violation: Violation) -> list[str]:
    return [
        f"{day(each.on)}. {each.get_kind_display()}: {each.description}. {money(each.amount)}"
        for each in violation.costs.all()
    ]


class BillForm(ActForm):
    def prepare(self) -> None:
        use_guarantee_first(self.subject)
        self.about = "\n".join(
            [f"{self.subject.name} owes {money(self.subject.owed)}.", *_accounting(self.subject)]
        )


@act(
    "Bill the costs",
    form=BillForm,
    by=COUNTER,
    cites=CITES,
    when=lambda violation: violation.owed > 0 and not violation.billed_on,
    undo=struck("billed_on billed", needed_by="record_board_action"),
    writes=Writes.LETTER,
)
def bill_costs(step: Step, violation: Violation) -> None:
    """The responsible party gets an itemized bill, which gives its due date."""
    use_guarantee_first(violation)
    violation.billed_on, violation.billed = step.today, violation.owed
    violation.save(update_fields=["billed_on", "billed"])
    lead = (
        f"You owe the Village {money(violation.owed)} for its work on the site. Pay it by "
        f"{day(step.today + PAY.period.length * DAY)}."
    )
    if violation.authority:
        lead += f" This bill rests on {violation.authority}."
    replaced = list(_replaced_bills(violation))
    void_letters(step, pk__in=[bill.pk for bill in replaced])
    if gone := [bill for bill in replaced if bill.has_gone_out]:
        lead += f" This is the whole balance. It replaces the bill of {day(gone[-1].dated)}."
    step.record(f"{money(violation.owed)} was billed.")
    sections: dict[str, str | list[str]] = {
        "The accounting": _accounting(violation),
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
    write_notice(step, "bill", "Bill for the Village's costs", lead, sections=sections)
