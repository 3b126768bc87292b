"""The fee's ledger, as the acts that refund and transfer money on any case see it."""

from casework.acts.context import ActContext
from casework.ledger.ledgers import Ledger, Payment
from casework.ledger.receipts import CREDIT
from permits.applications.models import KIND, Application
from permits.fees import ledger
from permits.fees.acts.payments import record_payment
from permits.fees.acts.reversals import cancel_payment
from permits.fees.models import LedgerEntry


def _unreversed_payments(application: Application) -> list[Payment]:
    """Return the payments that have been neither returned nor canceled."""
    return [
        Payment(entry, entry.paid, entry.on, entry.reference, entry.payer, entry.kind)
        for entry in ledger.payments(application).filter(reversal=None)
    ]


def _record_transfer(ctx: ActContext, application: Application, moved: Payment) -> None:
    """Record a payment that was transferred from another case or ledger."""
    record_payment.run(
        ctx,
        application,
        method=moved.method or LedgerEntry.Kind.CHECK,
        amount=moved.amount,
        received_on=moved.on,
        payer=moved.payer or application.applicant_name,
        reference=moved.reference[:200],
    )


FEE_LEDGER = Ledger[Application](
    "fee",
    KIND,
    "the application fee",
    rows=lambda application: application.ledger.all(),
    balance=ledger.balance,
    payments=_unreversed_payments,
    pay=_record_transfer,
    cancel=lambda ctx, application, payment, reason: cancel_payment.run(
        ctx, application, payment=payment, reason=reason
    ),
    pay_back=lambda application, amount, on, words, method: application.ledger.create(
        kind=LedgerEntry.Kind.MOVED if method == CREDIT else LedgerEntry.Kind.REFUND,
        amount=amount,
        on=on,
        reference=words,
    ),
)
