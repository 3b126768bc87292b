"""Recording a payment of the fee, and issuing its receipt."""

from datetime import date, timedelta
from decimal import Decimal

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.record import next_number
from casework.exceptions import Refused
from casework.letters.issuing import issue_letter
from casework.words import day, money
from permits.applications.completeness import missing_parts, recompute_state
from permits.applications.models import Application
from permits.decisions.deadlines.review import decide_by
from permits.fees import ledger
from permits.fees.forms import PaymentForm
from permits.fees.ledger import describe_payment
from permits.fees.models import LedgerEntry

FEE_CITATION = "15-8-12"
UNUSUALLY_EARLY = timedelta(days=30)


def enter_payment(
    ctx: ActContext,
    application: Application,
    *,
    method: str,
    amount: Decimal,
    received_on: date,
    payer: str,
    reference: str = "",
) -> LedgerEntry:
    """Add a payment to the ledger, with a new receipt number. The user must confirm one that looks like a
    duplicate, is dated long before the application, or overpays."""
    if method == LedgerEntry.Kind.CHECK and not reference:
        raise Refused("Enter the check's number.", "reference")
    twins = ledger.payments(application).filter(reversal=None, amount=-amount, reference__iexact=reference)
    ctx.question_twin(
        (twins if reference else twins.filter(on=received_on)).exists(), f"That payment of {money(amount)}"
    )
    payment = application.ledger.create(
        kind=method,
        amount=-amount,
        on=received_on,
        payer=payer,
        reference=reference,
        receipt_number=next_number("R", ctx.today.year),
    )
    ctx.record(f"Payment recorded: {describe_payment(payment)}.", on=received_on)
    early = (application.form_received_on or received_on) - received_on
    if early > UNUSUALLY_EARLY:
        ctx.effects.append(
            f"The payment is dated {day(received_on)}, {early.days} days before the application."
        )
    balance = ledger.balance(application)
    if balance < 0:
        ctx.effects.append(f"The fee is overpaid by {money(-balance)}.")
    return payment


def issue_receipt(
    ctx: ActContext,
    application: Application,
    payment: LedgerEntry,
    replaces: LedgerEntry | None = None,
    reason: str = "",
) -> None:
    """Issue a payment's receipt after the act, so that it gives the deadline that the payment started."""

    def write() -> None:
        context = {
            "replaces": replaces,
            "reason": reason,
            "payment": payment,
            "fee": ledger.fee(application),
            "balance": ledger.balance(application),
            "lacking": missing_parts(application),
            "last_day": None if application.open_request else decide_by(application),
        }
        issue_letter(
            ctx,
            "payment_receipt",
            f"Receipt {payment.receipt_number}",
            template="permits/fees/letters/payment_receipt.html",
            announcement=f"The Village has recorded your payment of {money(payment.paid)}.",
            context=context,
            signed_as="",
            appealable=False,
        )

    ctx.afterward(write)


@act(
    "Record a payment",
    on=Application,
    by=COUNTER,
    cites=FEE_CITATION,
    form=PaymentForm,
    when=lambda application: ledger.balance(application) > 0,
    place=lambda application: "more" if ledger.unsettled_reports(application) else "next",
    tab="money",
    undo=struck("ledger", corrected_by="correct_payment/{} transfer_payment"),
    writes=Writes.INSTRUMENT,
)
def record_payment(
    ctx: ActContext,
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
        ctx,
        application,
        method=method,
        amount=amount,
        received_on=received_on,
        payer=payer,
        reference=reference,
    )
    recompute_state(ctx, application, "A payment had reached the Village earlier than its record showed.")
    issue_receipt(ctx, application, payment)
