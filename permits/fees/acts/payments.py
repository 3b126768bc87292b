"""Recording a payment of the fee."""

from datetime import date, timedelta
from decimal import Decimal

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.exceptions import Refused
from casework.ledger.models import Method
from casework.ledger.posting import pay
from casework.words import day
from ordinance.names import section
from permits.applications.completeness import recompute_state
from permits.applications.models import FEE, Application
from permits.fees import ledger
from permits.fees.forms import PaymentForm

FEE_CITATION = section("12")
UNUSUALLY_EARLY = timedelta(days=30)


def check_payment(ctx: ActContext, application: Application, method: str, on: date, reference: str) -> None:
    """Refuse a check with no number, and question a payment dated long before the application."""
    if method == Method.CHECK and not reference:
        raise Refused("Enter the check's number.", "reference")
    early = (application.form_received_on or on) - on
    if early > UNUSUALLY_EARLY:
        ctx.effects.append(f"The payment is dated {day(on)}, {early.days} days before the application.")


@act(
    "Record a payment",
    on=Application,
    by=COUNTER,
    cites=FEE_CITATION,
    form=PaymentForm,
    when=lambda application: ledger.unpaid(application) > 0,
    place=lambda application: "more" if ledger.unsettled_reports(application) else "next",
    tab="money",
    undo=struck("case__ledger", corrected_by="correct_payment/{} transfer_payment"),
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
    check_payment(ctx, application, method, received_on, reference)
    pay(ctx, application, FEE, amount=amount, on=received_on, method=method, reference=reference, payer=payer)
    recompute_state(ctx, application, "A payment had reached the Village earlier than its record showed.")
