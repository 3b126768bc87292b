from datetime import date, timedelta
from decimal import Decimal

from django import forms

from permits.applications.models import Application
from permits.decisions.clocks import decide_by
from permits.decisions.completeness import lacking, recount
from permits.fees import ledger
from permits.fees.models import LedgerEntry
from somerset.core.accounts.models import COUNTER
from somerset.core.acts.wrapper import Writes, act
from somerset.core.cases.forms import ActForm
from somerset.core.cases.record import Step, next_number
from somerset.core.cases.undoing import struck
from somerset.core.forms import AmountField, PastDayField, radios
from somerset.core.notices.letters import issue_letter
from somerset.core.notices.receipts import METHODS
from somerset.core.pages import Refused
from somerset.core.words import day, money

CITES = "15-8-12"
Kind = LedgerEntry.Kind
UNUSUALLY_EARLY = timedelta(days=30)


def described(payment: LedgerEntry) -> str:
    return (
        f"{money(payment.paid)} from {payment.payer}, received on {day(payment.on)} (receipt "
        f"{payment.receipt_number})"
    )


class PaymentForm(ActForm):
    button = "Record it and issue a receipt"
    method = radios("Paid by", METHODS, initial=Kind.CHECK)
    amount = AmountField("Amount, in dollars")
    received_on = PastDayField(
        "Day it reached the Village",
        help_text="The review clock runs from this day, even if you record it later.",
    )
    payer = forms.CharField(label="Paid by whom", max_length=200)
    reference = forms.CharField(label="Check or confirmation number", max_length=40, required=False)
    needed_sometimes = ("reference",)

    def prepare(self) -> None:
        if report := ledger.unsettled_reports(self.subject).first():
            self.about = (
                f"The applicant has reported {report}. If this is that payment, go back and confirm it "
                "instead, so that the clock runs from its day."
            )
        self.initial = {"amount": ledger.balance(self.subject), "payer": self.subject.applicant_name}


def enter_payment(
    step: Step,
    application: Application,
    *,
    method: str,
    amount: Decimal,
    received_on: date,
    payer: str,
    reference: str = "",
) -> LedgerEntry:
    if method == Kind.CHECK and not reference:
        raise Refused("Enter the check's number.", "reference")
    twins = ledger.payments(application).filter(reversal=None, amount=-amount, reference__iexact=reference)
    step.question_twin(
        (twins if reference else twins.filter(on=received_on)).exists(), f"That payment of {money(amount)}"
    )
    payment = application.ledger.create(
        kind=method,
        amount=-amount,
        on=received_on,
        payer=payer,
        reference=reference,
        receipt_number=next_number("R", step.today.year),
    )
    step.record(f"Payment recorded: {described(payment)}.", on=received_on)
    early = (application.form_received_on or received_on) - received_on
    if early > UNUSUALLY_EARLY:
        step.effects.append(
            f"The payment is dated {day(received_on)}, {early.days} days before the application."
        )
    balance = ledger.balance(application)
    if balance < 0:
        step.effects.append(f"The fee is overpaid by {money(-balance)}.")
    return payment


def issue_receipt(
    step: Step,
    application: Application,
    payment: LedgerEntry,
    replaces: LedgerEntry | None = None,
    reason: str = "",
) -> None:
    def write() -> None:
        context = {
            "replaces": replaces,
            "reason": reason,
            "payment": payment,
            "fee": ledger.fee(application),
            "balance": ledger.balance(application),
            "lacking": lacking(application),
            "last_day": None if application.open_request else decide_by(application),
        }
        issue_letter(
            step,
            "payment_receipt",
            f"Receipt {payment.receipt_number}",
            announcement=f"The Village has recorded your payment of {money(payment.paid)}.",
            context=context,
            signed_as="",
            appealable=False,
        )

    step.afterward(write)


@act(
    "Record a payment",
    by=COUNTER,
    cites=CITES,
    form=PaymentForm,
    when=lambda application: ledger.balance(application) > 0,
    place=lambda application: "more" if ledger.unsettled_reports(application) else "next",
    undo=struck("ledger", corrected_by="correct_payment/{} transfer_payment"),
    writes=Writes.INSTRUMENT,
)
def record_payment(
    step: Step,
    application: Application,
    *,
    method: str,
    amount: Decimal,
    received_on: date,
    payer: str,
    reference: str = "",
) -> None:
    """The applicant gets a receipt. A payment short of the fee is kept on account and starts no clock."""
    payment = enter_payment(
        step,
        application,
        method=method,
        amount=amount,
        received_on=received_on,
        payer=payer,
        reference=reference,
    )
    recount(step, application, "A payment had reached the Village earlier than its record showed.")
    issue_receipt(step, application, payment)
