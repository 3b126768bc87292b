"""Returned checks, and payments that were entered wrongly."""

from datetime import date
from typing import Any

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.exceptions import Refused, refuse_if_before
from casework.ledger.receipts import refuse_to_lose_credit
from casework.letters.balances import BALANCE
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import void_letters
from casework.letters.outbox import notify_parties, notify_staff
from casework.words import money
from permits.applications.completeness import recompute_state
from permits.applications.models import Application
from permits.fees import ledger
from permits.fees.acts.payments import FEE_CITATION, enter_payment, issue_receipt
from permits.fees.forms import CancelPaymentForm, CorrectPaymentForm, ReturnedCheckForm
from permits.fees.ledger import describe_payment
from permits.fees.models import LedgerEntry


def _reverse(application: Application, payment: LedgerEntry, kind: str, on: date) -> None:
    if not ledger.payments(application).filter(pk=payment.pk, reversal=None).exists():
        raise Refused("That payment has already been returned or canceled.")
    application.ledger.create(
        kind=kind, amount=payment.paid, on=on, reference=payment.reference, reverses=payment
    )


@act(
    "Record a returned check",
    on=Application,
    by=COUNTER,
    cites=FEE_CITATION,
    form=ReturnedCheckForm,
    place="",
    tab="money",
    undo=struck("ledger"),
)
def record_returned_check(
    ctx: ActContext, application: Application, *, payment: LedgerEntry, returned_on: date
) -> None:
    """The amount is owed again, and the applicant is told. No clock is reset, but the debt is a ground
    for disapproval."""
    if payment.kind != LedgerEntry.Kind.CHECK:
        raise Refused("That payment was not by check.")
    refuse_if_before(returned_on, payment.on, "The check was received", "returned_on")
    _reverse(application, payment, LedgerEntry.Kind.RETURNED, returned_on)
    text = f"Check {payment.reference} was returned unpaid. {money(ledger.balance(application))} is owed."
    ctx.record(text, on=returned_on)
    recompute_state(ctx, application, text)
    notify_parties(
        ctx.case,
        "Your check was returned",
        f"{text} Pay it now: an unpaid fee is a ground for disapproval.",
        tells=BALANCE(),
    )
    notify_staff(
        ctx.case, [Role.INSPECTOR], "A check was returned", f"{text} It resets no clock that was running."
    )


def _cancel(ctx: ActContext, application: Application, payment: LedgerEntry, done: str, reason: str) -> None:
    refuse_to_lose_credit(ctx, payment.kind)
    _reverse(application, payment, LedgerEntry.Kind.CANCELED, ctx.today)
    void_letters(ctx, title=f"Receipt {payment.receipt_number}")
    text = f"{done}\nIt had been entered as {describe_payment(payment)}.\n{reason}"
    ctx.record(text)
    notify_parties(ctx.case, f"Receipt {payment.receipt_number} is canceled", text, tells=AN_EVENT)


@act(
    "Cancel a payment entered in error",
    on=Application,
    by=COUNTER,
    cites=FEE_CITATION,
    form=CancelPaymentForm,
    place="",
    tab="money",
    undo=struck("ledger"),
)
def cancel_payment(ctx: ActContext, application: Application, *, payment: LedgerEntry, reason: str) -> None:
    """Use this for a payment that was never made on this case. It is not a refund. The entry stays on the
    record, the applicant is told, and the review clock is counted again."""
    _cancel(ctx, application, payment, "A payment entered in error was canceled.", reason)
    recompute_state(ctx, application, reason)


@act(
    "Correct a payment",
    on=Application,
    by=COUNTER,
    cites=FEE_CITATION,
    form=CorrectPaymentForm,
    place="",
    tab="money",
    undo=struck("ledger"),
    writes=Writes.INSTRUMENT,
)
def correct_payment(
    ctx: ActContext, application: Application, *, payment: LedgerEntry, reason: str, **as_paid: Any
) -> None:
    """Enter the payment as it really was. The applicant gets a new receipt in place of the old one, and the
    review clock is counted again."""
    _cancel(
        ctx, application, payment, "A payment was corrected, and a new receipt replaces the old one.", reason
    )
    corrected = enter_payment(ctx, application, **as_paid)
    recompute_state(ctx, application, reason)
    issue_receipt(ctx, application, corrected, payment, reason)
