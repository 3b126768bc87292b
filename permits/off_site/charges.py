"""What a site owes for facilities beyond its own land, and its payment."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from permits.applications.models import KIND, Application, State
from permits.off_site.models import Charge, owed
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.acts.money import LEDGERS, Ledger, Payment
from somerset.core.acts.wrapper import Writes, act
from somerset.core.cases.forms import ActForm
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import struck
from somerset.core.clocks.duties import duty
from somerset.core.clocks.reconciling import Due, derives
from somerset.core.forms import AmountField, ProseField, radios
from somerset.core.notices.letters import write_notice
from somerset.core.notices.outbox import notify_parties
from somerset.core.notices.receipts import (
    PaymentTowardForm,
    issue_receipt,
    question_twin_payment,
    refuse_to_lose_credit,
    void_receipt,
)
from somerset.core.pages import Refused, not_before
from somerset.core.village.models import Village
from somerset.core.words import day, money, to_cents
from standards.findings import figure

Kind = Charge.Kind
CITATIONS = {Kind.OVERSIZING: "15-8-7(c)(1)i", Kind.OFF_SITE: "15-8-8(d)(12)"}
PAY = duty(
    "charges",
    "Pay the site's share of off-site costs",
    "15-8-7(e)(2)c",
    owed_by=Role.APPLICANT,
    act="record_charge_payment",
    days=60,
    reminders=(14,),
    target=True,
)


@derives(KIND, PAY)
def duty_to_pay(application: Application) -> Iterator[Due]:
    if application.state != State.WITHDRAWN and owed(application) > 0:
        yield Due(PAY, "it was charged")


def check_acres(application: Application, acres: Decimal) -> None:
    if (whole := application.case.site.acres) and acres > whole:
        raise Refused(f"The site has only {figure(whole, 'acres')}.", "acres")


def charge(step: Step, application: Application, kind: str, amount: Decimal, basis: str) -> None:
    twins = application.charges.filter(kind=kind, amount=amount, reversal=None)
    step.question_twin(twins.exists(), f"That charge of {money(amount)}")
    application.charges.create(kind=kind, amount=amount, on=step.today, basis=basis)


def what_to_pay(application: Application) -> dict[str, str | list[str]]:
    """The sections of a letter that adds a charge."""
    if (deadline := PAY.open_on(application.case)) is None:
        return {}
    entries = [
        f"{day(each.on)}. {each.get_kind_display()}: {money(each.amount)}"
        for each in application.charges.all()
    ]
    pay = (
        f"Pay {money(owed(application))} by {day(deadline.due_on)}. {Village.current().payment_instructions}"
    )
    if len(entries) > 1:
        pay += "\n\nThat is the whole balance. It includes anything that an earlier letter asked for."
    return {"This site's off-site account": entries if len(entries) > 1 else [], "What to pay": pay}


class ShareForm(ActForm):
    button = "Charge it and send the letter"
    kind = radios(
        "What is shared?",
        [(kind.value, f"{kind.label} ({citation})") for kind, citation in CITATIONS.items()],
    )
    work = ProseField("The improvement", rows=2)
    cost = AmountField(
        "Its whole cost, in dollars", max_value=10**9, help_text="For oversizing, only the extra cost."
    )
    acres = AmountField("Acres of this site that it serves", places=4, unit="acres")
    of_acres = AmountField("Acres that it serves in all", places=4, unit="acres")


@act(
    "Charge a share of off-site costs",
    by=(Role.INSPECTOR,),
    cites="15-8-8(d)(12)",
    form=ShareForm,
    place="more",
    undo=struck("charges"),
    writes=Writes.LETTER,
)
def charge_share(
    step: Step,
    application: Application,
    *,
    kind: str,
    work: str,
    cost: Decimal,
    acres: Decimal,
    of_acres: Decimal,
) -> None:
    """The site's share is in proportion to its acres. The applicant gets a letter with the arithmetic."""
    check_acres(application, acres)
    if acres > of_acres:
        raise Refused("The site's acres cannot be more than all the acres served.", "acres")
    share, citation = to_cents(cost * acres / of_acres), CITATIONS[Kind(kind)]
    basis = f"{work.rstrip('.')}: {figure(acres)} of {figure(of_acres, 'acres')}, of {money(cost)}."
    charge(step, application, kind, share, basis)
    step.record(f"{Kind(kind).label}: {money(share)}.\n{basis}", citation=citation)
    lead = f"This site's share is {money(share)} ({citation})."

    def write() -> None:
        sections = {"How it was figured": basis, **what_to_pay(application)}
        write_notice(step, "share", Kind(kind).label, lead, sections=sections)

    step.afterward(write)


class PaymentForm(PaymentTowardForm):
    def prepare(self) -> None:
        self.initial["amount"] = owed(self.subject)


@act(
    "Record a payment of these costs",
    by=COUNTER,
    cites="15-8-7(e)(2)c",
    form=PaymentForm,
    when=lambda application: owed(application) > 0,
    place="",
    undo=struck("charges", corrected_by="transfer_payment"),
    writes=Writes.INSTRUMENT,
)
def record_charge_payment(
    step: Step, application: Application, *, amount: Decimal, on: date, reference: str, method: str = ""
) -> None:
    """The applicant gets a receipt. This is not the application fee, and starts no clock."""
    not_before(on, application.form_received_on, "The application arrived", "on")
    twins = application.charges.filter(kind=Kind.PAYMENT, amount=-amount, on=on, reversal=None)
    question_twin_payment(step, [each.basis for each in twins], amount, reference)
    basis = issue_receipt(step, "charge_receipt", "off-site costs", owed(application), amount, on, reference)
    application.charges.create(kind=Kind.PAYMENT, amount=-amount, on=on, basis=basis, method=method)


class ReversalForm(ActForm):
    reason = ProseField("Why?", rows=2)

    def prepare(self) -> None:
        entry = self.pick(self.subject.charges.filter(reversal=None, reverses=None))
        self.about, self.chosen = f"{entry.get_kind_display()}: {money(abs(entry.amount))}", {"entry": entry}


@act(
    "Reverse this entry",
    by=COUNTER,
    cites="15-8-8(c)(7)",
    form=ReversalForm,
    place="",
    undo=struck("charges"),
)
def reverse_charge(step: Step, application: Application, *, entry: Charge, reason: str) -> None:
    """It stays in the ledger beside its reversal, and the applicant is told."""
    if application.charges.filter(reverses=entry).exists():
        raise Refused("That entry has already been reversed.")
    refuse_to_lose_credit(step, entry.method)
    application.charges.create(
        kind=Kind.REVERSAL, amount=-entry.amount, on=step.today, basis=reason, reverses=entry
    )
    if entry.kind == Kind.PAYMENT:
        void_receipt(step, entry.basis)
    step.record(text := f"An entry of {money(abs(entry.amount))} for off-site costs was reversed.\n{reason}")
    notify_parties(step.case, "Off-site costs corrected", text)


LEDGERS["off_site"] = Ledger(
    "off_site",
    KIND,
    "off-site costs",
    rows=lambda application: application.charges.all(),
    balance=owed,
    payments=lambda application: [
        Payment(each, -each.amount, each.on, each.basis.partition(": ")[2], method=each.method)
        for each in application.charges.filter(kind=Kind.PAYMENT, reversal=None)
    ],
    pay=lambda step, application, moved: record_charge_payment.run(
        step, application, amount=moved.amount, on=moved.on, reference=moved.reference, method=moved.method
    ),
    cancel=lambda step, application, entry, reason: reverse_charge.run(
        step, application, entry=entry, reason=reason
    ),
    pay_back=lambda application, amount, on, words, method: application.charges.create(
        kind=Kind.REFUND, amount=amount, on=on, basis=words, method=method
    ),
)
