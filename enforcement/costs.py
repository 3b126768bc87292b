"""Work by the Village and its costs: taken from the guarantee first, and then billed (15-8-13(e), (l))."""

from datetime import date
from decimal import Decimal
from itertools import product

from django import forms

from enforcement.guarantees import guaranteed_under, in_guarantee, use_guarantee_first
from enforcement.models import Cost, Violation
from enforcement.party import let_party_in
from permits.guarantees.ledger import drawable
from permits.guarantees.models import Portion
from permits.guarantees.posting import reverse_entries
from permits.guarantees.releases import draw
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.cases.acts import act
from somerset.core.cases.forms import ActForm
from somerset.core.cases.linked import reaching
from somerset.core.cases.models import Document
from somerset.core.cases.record import Step
from somerset.core.cases.uploads import UploadField
from somerset.core.clocks.calendar import DAY
from somerset.core.clocks.duties import duty
from somerset.core.forms import AmountField, PastDayField, ProseField, radios
from somerset.core.notices.letters import void_letters, write_notice
from somerset.core.notices.outbox import notify_parties
from somerset.core.notices.receipts import PaymentTowardForm, issue_receipt, void_receipt
from somerset.core.pages import Refused, not_before
from somerset.core.village.models import Village
from somerset.core.words import day, money

CITES, INSPECTOR, Kind = "15-8-13(l)", (Role.INSPECTOR,), Cost.Kind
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


def set_cost_clocks(step: Step, violation: Violation) -> None:
    wanted = None if violation.owed <= 0 else PAY if violation.billed_on else RECOVER
    for clock in (RECOVER, PAY):
        if clock is not wanted:
            clock.close(step.case)
        elif not clock.open_on(step.case):
            on = violation.billed_on or step.today
            clock.start(step.case, on, "it was billed" if clock is PAY else "the cost was entered")


class WorkForm(ActForm):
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


@act("Record work by the Village", by=INSPECTOR, cites="15-8-13(e), (l)", form=WorkForm, place="")
def record_work(step: Step, violation: Violation, *, why: str, on: date, description: str) -> None:
    """The responsible party is told, and warned that they will owe the cost. Then itemize each cost."""
    not_before(on, violation.began_on, "The violation began", "on")
    emergency = why == "emergency"
    if not emergency and not any(each.served_on and each.served_on <= on for each in violation.served):
        raise Refused(
            "Outside an emergency, a notice or order must have been served by the day of the work.", "why"
        )
    let_party_in(violation)
    violation.works.create(emergency=emergency, on=on, description=description)
    lead = f"The Village {'took emergency action' if emergency else 'did work'} on the site on {day(on)}."
    step.record(f"{lead}\n{description}", on=on)
    then = (
        "The requirements of Chapter 15-8 were not met. You owe the cost, with any interest and legal "
        "costs. The Village will take it from any financial guarantee and bill you for the rest, which "
        "may go on the tax roll if it is not paid."
    )
    write_notice(
        step,
        "village_work",
        "Notice of work by the Village",
        lead,
        sections={"What was done": description, "What happens next": then},
    )


class CostForm(ActForm):
    button = "Add it"
    kind = radios("Kind of cost", [(kind.value, kind.label) for kind in Cost.SPENT])
    description = forms.CharField(
        label="What it was for",
        max_length=300,
        help_text="With the hours and rate, or for interest the rate and period.",
    )
    amount = AmountField("Amount, in dollars", max_value=10**8)
    on = PastDayField("Day it was incurred")
    invoice = UploadField("Invoice or time sheet", required=False)


@act(
    "Add a cost",
    by=COUNTER,
    cites=CITES,
    form=CostForm,
    when=lambda violation: violation.works.exists(),
    place="",
)
def add_cost(
    step: Step,
    violation: Violation,
    *,
    kind: str,
    description: str,
    amount: Decimal,
    on: date,
    invoice: Document | None = None,
) -> None:
    """The Chapter requires a detailed accounting, so enter each on its own line. A forfeiture is not a
    cost."""
    if kind not in Cost.SPENT or amount <= 0:
        raise Refused("Enter a kind of cost and an amount.", "amount")
    not_before(on, violation.began_on, "The violation began", "on")
    cost = violation.costs.create(kind=kind, description=description, amount=amount, on=on)
    violation.billed_on = None  # nothing goes to the Board that has not been on a bill
    violation.save(update_fields=["billed_on"])
    step.attach(invoice, f"Invoice: {description}")
    step.record(f"{cost.get_kind_display()}: {money(amount)}.\n{description}", on=on)
    set_cost_clocks(step, violation)


@act(
    "Take it from the guarantee",
    by=INSPECTOR,
    cites=CITES,
    when=lambda violation: violation.owed > 0 and in_guarantee(violation),
)
def take_from_guarantee(step: Step, violation: Violation) -> None:
    """As much as is owed is drawn: for a maintenance violation from that portion first, and otherwise from
    construction first. Whoever posted it gets a letter."""
    told = step.case.letters.filter(kind="village_work", informed_on__isnull=False, voided_on=None).first()
    if (noticed_on := violation.noticed_on or (told.informed_on if told else None)) is None:
        raise Refused(
            "A draw needs earlier written notice (15-8-11(a)). Record that the notice of violation was "
            "served, or that the notice of work went out."
        )
    portions = sorted(Portion.values, reverse=violation.basis == Violation.Basis.AGREEMENT)
    for portion, holder in product(portions, guaranteed_under(violation)):
        with reaching(step, holder.case) as (there, application):
            if amount := min(violation.owed, drawable(application, portion)):
                reason = f"The Village's costs in {step.case.number}."
                violation.costs.create(
                    kind=Kind.GUARANTEE,
                    description=f"From the {portion} portion",
                    amount=-amount,
                    on=step.today,
                    draw=draw(
                        there,
                        application,
                        portion,
                        amount,
                        step.today,
                        reason,
                        noticed_on,
                        drawn_for=step.case,
                    ),
                )
                step.record(f"{money(amount)} was taken from the guarantee's {portion} portion.")
    set_cost_clocks(step, violation)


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
)
def bill_costs(step: Step, violation: Violation) -> None:
    """The responsible party gets an itemized bill, due in 30 days."""
    use_guarantee_first(violation)
    violation.billed_on, violation.billed = step.today, violation.owed
    violation.save(update_fields=["billed_on", "billed"])
    set_cost_clocks(step, violation)
    lead = (
        f"You owe the Village {money(violation.owed)} for its work on the site. Pay it by "
        f"{day(step.today + PAY.period.length * DAY)}."
    )
    step.record(f"{money(violation.owed)} was billed.")
    sections: dict[str, str | list[str]] = {
        "The accounting": _accounting(violation),
        "How to pay": Village.current().payment_instructions,
        "If you do not pay": (
            "The Village Board may place it on the tax roll as a special charge or assessment against the "
            "land (Wis. Stat. 66.0627, 66.0703)."
        ),
    }
    write_notice(step, "bill", "Bill for the Village's costs", lead, sections=sections)


class PaymentForm(PaymentTowardForm):
    def prepare(self) -> None:
        self.initial["amount"] = self.subject.owed


@act(
    "Record a payment of costs",
    by=COUNTER,
    cites=CITES,
    form=PaymentForm,
    when=lambda violation: violation.owed > 0,
    place="",
)
def record_cost_payment(
    step: Step, violation: Violation, *, amount: Decimal, on: date, reference: str
) -> None:
    """The responsible party gets a receipt."""
    not_before(on, violation.began_on, "The violation began", "on")
    words = issue_receipt(step, "cost_receipt", "its costs", violation.owed, amount, on, reference)
    violation.costs.create(kind=Kind.PAYMENT, description=words, amount=-amount, on=on)
    set_cost_clocks(step, violation)


class ReversalForm(ActForm):
    reason = ProseField("Why?", rows=2)

    def prepare(self) -> None:
        cost = self.pick(self.subject.costs.filter(reversal=None, reverses=None))
        self.about, self.chosen = f"{cost.get_kind_display()}: {money(abs(cost.amount))}", {"cost": cost}


def _undo(step: Step, violation: Violation, cost: Cost, reason: str) -> None:
    """What the entry did outside this ledger."""
    if cost.kind == Kind.PAYMENT:
        void_receipt(step, cost.description)
    elif cost.kind == Kind.TAX_ROLL:  # each such entry was made with one letter
        earlier = violation.costs.filter(kind=Kind.TAX_ROLL, pk__lt=cost.pk).count()
        void_letters(step, pk=step.case.letters.filter(kind="tax_roll")[earlier].pk)
    elif cost.draw:
        with reaching(step, cost.draw.application.case) as (there, application):
            reverse_entries(there, application, cost.draw, reason)


@act("Reverse this cost entry", by=COUNTER, cites="15-8-8(c)(7)", form=ReversalForm, place="")
def reverse_cost(step: Step, violation: Violation, *, cost: Cost, reason: str) -> None:
    """It stays in the accounting beside its reversal. A draw goes back into the guarantee, and a charge on
    the tax roll leaves the export. If more is then owed than was billed, bill it again."""
    if violation.costs.filter(reverses=cost).exists():
        raise Refused("That entry has already been reversed.")
    if cost.amount > violation.owed and violation.costs.filter(kind=Kind.TAX_ROLL, reversal=None).exists():
        raise Refused("That cost is on the tax roll. Reverse the tax roll's entry first.")
    violation.costs.create(
        kind=Kind.REVERSAL, description=reason, amount=-cost.amount, on=step.today, reverses=cost
    )
    _undo(step, violation, cost, reason)
    owed = violation.owed
    balance = (
        f"{money(owed)} is now owed." if owed >= 0 else f"The Village has recovered {money(-owed)} too much."
    )
    step.record(text := f"An entry of {money(abs(cost.amount))} was reversed. {balance}\n{reason}")
    if violation.billed_on:
        notify_parties(step.case, "The Village's costs were corrected", text)
        credited_on_bill = cost.kind == Kind.GUARANTEE or (cost.amount < 0 and cost.on < violation.billed_on)
        if credited_on_bill or owed > (violation.billed or 0):
            violation.billed_on = None
            violation.save(update_fields=["billed_on"])
    set_cost_clocks(step, violation)
