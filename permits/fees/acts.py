from datetime import date
from decimal import Decimal

from django import forms

from permits.applications.completeness import lacking, recount
from permits.applications.models import Application
from permits.fees import ledger
from permits.fees.models import LedgerEntry
from permits.review.clocks import deemed_after
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.cases.acts import ActForm, act
from somerset.core.cases.record import Step, next_number
from somerset.core.forms import AmountField, PastDayField, ProseField, radios
from somerset.core.notices.letters import issue_letter
from somerset.core.notices.outbox import notify_parties, notify_staff
from somerset.core.pages import Refused
from somerset.core.words import day, money

CITES = "15-8-12"
Kind = LedgerEntry.Kind
METHODS = [(Kind.CHECK.value, "Check"), (Kind.CASH.value, "Cash")]


def _described(payment: LedgerEntry) -> str:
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
    reference = forms.CharField(label="Check number", max_length=40, required=False)
    needed_sometimes = ("reference",)

    def prepare(self) -> None:
        self.initial = {"amount": ledger.balance(self.subject), "payer": self.subject.applicant_name}


def enter_payment(
    step: Step,
    application: Application,
    *,
    method: str,
    amount: Decimal,
    received_on: date,
    payer: str,
    reference: str,
) -> LedgerEntry:
    if method == Kind.CHECK and not reference:
        raise Refused("Enter the check's number.", "reference")
    payment = application.ledger.create(
        kind=method,
        amount=-amount,
        on=received_on,
        payer=payer,
        reference=reference,
        receipt_number=next_number("R", step.today.year),
    )
    step.record(f"Payment recorded: {_described(payment)}.", on=received_on)
    if amount > (owed := ledger.balance(application) + amount):
        step.effects.append(f"The fee is overpaid by {money(amount - owed)}.")
    return payment


def issue_receipt(step: Step, application: Application, payment: LedgerEntry) -> None:
    context = {
        "payment": payment,
        "fee": ledger.fee(application),
        "balance": ledger.balance(application),
        "lacking": lacking(application),
        "last_day": deemed_after(application),
    }
    announcement = f"The Village has recorded your payment of {money(payment.paid)}."
    issue_letter(
        step,
        "payment_receipt",
        f"Receipt {payment.receipt_number}",
        announcement=announcement,
        context=context,
        signed_as="",
    )


@act(
    "Record a payment",
    by=COUNTER,
    cites=CITES,
    form=PaymentForm,
    when=lambda application: ledger.balance(application) > 0,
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
    recount(step, application)
    issue_receipt(step, application, payment)


class ReversalForm(ActForm):
    def prepare(self) -> None:
        payment = self.pick(ledger.payments(self.subject).filter(reversal=None))
        self.about, self.chosen = _described(payment), {"payment": payment}


def _reverse(application: Application, payment: LedgerEntry, kind: str, on: date) -> None:
    if not ledger.payments(application).filter(pk=payment.pk, reversal=None).exists():
        raise Refused("That payment has already been returned or canceled.")
    application.ledger.create(
        kind=kind, amount=payment.paid, on=on, reference=payment.reference, reverses=payment
    )


class ReturnedCheckForm(ReversalForm):
    returned_on = PastDayField("Day the bank returned it")


@act("Record a returned check", by=COUNTER, cites=CITES, form=ReturnedCheckForm, place="")
def record_returned_check(
    step: Step, application: Application, *, payment: LedgerEntry, returned_on: date
) -> None:
    """The amount is owed again, and the applicant is told. No clock is reset, but the debt is a ground
    for disapproval."""
    if payment.kind != Kind.CHECK:
        raise Refused("That payment was in cash.")
    if returned_on < payment.on:
        raise Refused(
            f"The check was received on {day(payment.on)}. Enter that day or a later one.", "returned_on"
        )
    _reverse(application, payment, Kind.RETURNED, returned_on)
    text = f"Check {payment.reference} was returned unpaid. {money(ledger.balance(application))} is owed."
    step.record(text, on=returned_on)
    notify_parties(
        step.case, "Your check was returned", f"{text} Pay it now: an unpaid fee is a ground for disapproval."
    )
    notify_staff(
        step.case, [Role.INSPECTOR], "A check was returned", f"{text} The review clock keeps running."
    )


class CancelPaymentForm(ReversalForm):
    reason = ProseField("What was wrong with the entry?", rows=2)


@act("Cancel a payment entered in error", by=COUNTER, cites=CITES, form=CancelPaymentForm, place="")
def cancel_payment(step: Step, application: Application, *, payment: LedgerEntry, reason: str) -> None:
    """Use this for a wrong amount, day or case, then record the payment as it really was. It is not a refund.
    The entry stays on the record, the applicant is told, and the review clock is counted again."""
    _reverse(application, payment, Kind.CANCELED, step.today)
    text = f"A payment entered in error was canceled: {_described(payment)}.\n{reason}"
    step.record(text)
    notify_parties(step.case, f"Receipt {payment.receipt_number} is canceled", text)
    recount(step, application, reason)
