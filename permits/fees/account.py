"""What is particular to the fee's account, which is mostly its receipt."""

from casework.acts.context import ActContext
from casework.ledger.accounts import Account
from casework.ledger.models import LedgerEntry
from casework.letters.issuing import issue_letter
from casework.letters.models import Letter
from casework.words import money
from permits.applications.completeness import missing_parts
from permits.applications.models import FEE, KIND, Application
from permits.decisions.deadlines.review import decide_by
from permits.fees import ledger
from permits.fees.status import fee_owed


def _write_receipt(
    ctx: ActContext, application: Application, payment: LedgerEntry, replaces: LedgerEntry | None
) -> Letter:
    """Issue a receipt that gives the deadline which the payment started."""
    context = {
        "replaces": replaces,
        "reason": application.ledger.get(reverses=replaces).description if replaces else "",
        "payment": payment,
        "fee": ledger.fee(application),
        "balance": ledger.balance(application),
        "lacking": missing_parts(application),
        "last_day": None if application.open_request else decide_by(application),
    }
    return issue_letter(
        ctx,
        FEE_ACCOUNT.receipt_kind,
        f"Receipt {payment.receipt_number}",
        template="permits/fees/letters/payment_receipt.html",
        announcement=f"The Village has recorded your payment of {money(payment.paid)}.",
        context=context,
        signed_as="",
        appealable=False,
    )


FEE_ACCOUNT: Account[Application] = Account(
    FEE,
    KIND,
    title="Application fees",
    toward="the application fee",
    receipt_kind="payment_receipt",
    write_receipt=_write_receipt,
    is_collected=lambda application: fee_owed(application) > 0,
    if_returned=": an unpaid fee is a ground for disapproval",
)
