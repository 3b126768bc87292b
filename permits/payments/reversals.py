"""Returned checks, and payments that were entered wrongly."""

from datetime import date
from typing import Any

from permits.applications.models import KIND, Application
from permits.decisions.completeness import recount
from permits.fees import ledger
from permits.fees.models import LedgerEntry
from permits.payments.acts import (
    CITES,
    Kind,
    PaymentForm,
    described,
    enter_payment,
    issue_receipt,
    record_payment,
)
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.acts.money import LEDGERS, Ledger, Payment
from somerset.core.acts.wrapper import Writes, act
from somerset.core.cases.forms import ActForm
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import struck
from somerset.core.forms import PastDayField, ProseField
from somerset.core.notices.letters import void_letters
from somerset.core.notices.outbox import notify_parties, notify_staff
from somerset.core.notices.receipts import CREDIT, refuse_to_lose_credit
from somerset.core.pages import Refused, not_before
from somerset.core.words import money


class ReversalForm(ActForm):
    def prepare(self) -> None:
        payment = self.pick(ledger.payments(self.subject).filter(reversal=None))
        self.about, self.chosen = described(payment), {"payment": payment}


def _reverse(application: Application, payment: LedgerEntry, kind: str, on: date) -> None:
    if not ledger.payments(application).filter(pk=payment.pk, reversal=None).exists():
        raise Refused("That payment has already been returned or canceled.")
    application.ledger.create(
        kind=kind, amount=payment.paid, on=on, reference=payment.reference, reverses=payment
    )


class ReturnedCheckForm(ReversalForm):
    returned_on = PastDayField("Day the bank returned it")


@act(
    "Record a returned check",
    by=COUNTER,
    cites=CITES,
    form=ReturnedCheckForm,
    place="",
    undo=struck("ledger"),
)
def record_returned_check(
    step: Step, application: Application, *, payment: LedgerEntry, returned_on: date
) -> None:
    """The amount is owed again, and the applicant is told. No clock is reset, but the debt is a ground
    for disapproval."""
    if payment.kind != Kind.CHECK:
        raise Refused("That payment was not by check.")
    not_before(returned_on, payment.on, "The check was received", "returned_on")
    _reverse(application, payment, Kind.RETURNED, returned_on)
    text = f"Check {payment.reference} was returned unpaid. {money(ledger.balance(application))} is owed."
    step.record(text, on=returned_on)
    recount(step, application, text)
    notify_parties(
        step.case, "Your check was returned", f"{text} Pay it now: an unpaid fee is a ground for disapproval."
    )
    notify_staff(
        step.case, [Role.INSPECTOR], "A check was returned", f"{text} It resets no clock that was running."
    )


class CancelPaymentForm(ReversalForm):
    reason = ProseField("What was wrong with the entry?", rows=2)


def _cancel(step: Step, application: Application, payment: LedgerEntry, done: str, reason: str) -> None:
    refuse_to_lose_credit(step, payment.kind)
    _reverse(application, payment, Kind.CANCELED, step.today)
    void_letters(step, title=f"Receipt {payment.receipt_number}")
    text = f"{done}\nIt had been entered as {described(payment)}.\n{reason}"
    step.record(text)
    notify_parties(step.case, f"Receipt {payment.receipt_number} is canceled", text)


@act(
    "Cancel a payment entered in error",
    by=COUNTER,
    cites=CITES,
    form=CancelPaymentForm,
    place="",
    undo=struck("ledger"),
)
def cancel_payment(step: Step, application: Application, *, payment: LedgerEntry, reason: str) -> None:
    """Use this for a payment that was never made on this case. It is not a refund. The entry stays on the
    record, the applicant is told, and the review clock is counted again."""
    _cancel(step, application, payment, "A payment entered in error was canceled.", reason)
    recount(step, application, reason)


class CorrectPaymentForm(CancelPaymentForm, PaymentForm):
    def prepare(self) -> None:
        super().prepare()
        was = self.chosen["payment"]
        self.initial = {
            "method": was.kind,
            "amount": was.paid,
            "received_on": was.on,
            "payer": was.payer,
            "reference": was.reference,
        }


@act(
    "Correct a payment",
    by=COUNTER,
    cites=CITES,
    form=CorrectPaymentForm,
    place="",
    undo=struck("ledger"),
    writes=Writes.INSTRUMENT,
)
def correct_payment(
    step: Step, application: Application, *, payment: LedgerEntry, reason: str, **true: Any
) -> None:
    """Enter the payment as it really was. The applicant gets a new receipt in place of the old one, and the
    review clock is counted again."""
    _cancel(
        step, application, payment, "A payment was corrected, and a new receipt replaces the old one.", reason
    )
    corrected = enter_payment(step, application, **true)
    recount(step, application, reason)
    issue_receipt(step, application, corrected, payment, reason)


def _standing_payments(application: Application) -> list[Payment]:
    return [
        Payment(each, each.paid, each.on, each.reference, each.payer, each.kind)
        for each in ledger.payments(application).filter(reversal=None)
    ]


def _take_moved(step: Step, application: Application, moved: Payment) -> None:
    record_payment.run(
        step,
        application,
        method=moved.method or Kind.CHECK,
        amount=moved.amount,
        received_on=moved.on,
        payer=moved.payer or application.applicant_name,
        reference=moved.reference[:200],
    )


LEDGERS["fee"] = Ledger(
    "fee",
    KIND,
    "the application fee",
    rows=lambda application: application.ledger.all(),
    balance=ledger.balance,
    payments=_standing_payments,
    pay=_take_moved,
    cancel=lambda step, application, payment, reason: cancel_payment.run(
        step, application, payment=payment, reason=reason
    ),
    pay_back=lambda application, amount, on, words, method: application.ledger.create(
        kind=Kind.MOVED if method == CREDIT else Kind.REFUND, amount=amount, on=on, reference=words
    ),
)
