"""Payments of the fee that were entered wrongly."""

from datetime import date
from decimal import Decimal

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.ledger.models import LedgerEntry
from casework.ledger.posting import pay, reverse
from casework.letters.facts import AN_EVENT
from casework.letters.outbox import notify_parties
from permits.applications.completeness import recompute_state
from permits.applications.models import FEE, Application
from permits.fees.acts.payments import FEE_CITATION, check_payment
from permits.fees.forms import CancelPaymentForm, CorrectPaymentForm


def _cancel(ctx: ActContext, application: Application, payment: LedgerEntry, done: str, reason: str) -> None:
    text = f"{done}\nIt had been entered as {payment}.\n{reason}"
    ctx.record(text)
    notify_parties(ctx.case, f"Receipt {payment.receipt_number} is canceled", text, tells=AN_EVENT)
    reverse(ctx, application, payment, reason)


@act(
    "Cancel a payment entered in error",
    on=Application,
    by=COUNTER,
    cites=FEE_CITATION,
    form=CancelPaymentForm,
    place="",
    tab="money",
    undo=struck("case__ledger"),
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
    undo=struck("case__ledger"),
    writes=Writes.INSTRUMENT,
)
def correct_payment(
    ctx: ActContext,
    application: Application,
    *,
    payment: LedgerEntry,
    reason: str,
    method: str,
    amount: Decimal,
    received_on: date,
    payer: str,
    reference: str = "",
) -> None:
    """Enter the payment as it really was. The applicant gets a new receipt in place of the old one, and the
    review clock is counted again."""
    _cancel(
        ctx, application, payment, "A payment was corrected, and a new receipt replaces the old one.", reason
    )
    check_payment(ctx, application, method, received_on, reference)
    pay(
        ctx,
        application,
        FEE,
        amount=amount,
        on=received_on,
        method=method,
        reference=reference,
        payer=payer,
        replaces=payment,
    )
    recompute_state(ctx, application, reason)
