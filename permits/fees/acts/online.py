"""Payments on the Village's own page: the applicant reports one, and the clerk confirms it."""

from datetime import date
from decimal import Decimal

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.exceptions import Refused
from casework.ledger.models import Method
from casework.letters.facts import AN_EVENT
from casework.letters.outbox import notify_parties, notify_staff
from casework.village.models import Village
from permits.applications.models import Application
from permits.fees import ledger
from permits.fees.acts.payments import FEE_CITATION, record_payment
from permits.fees.forms import ConfirmPaymentForm, PaymentReportForm, RejectPaymentForm
from permits.fees.models import PaymentReport


def _may_report(application: Application) -> bool:
    waiting = ledger.unsettled_reports(application).exists()
    return bool(Village.current().payment_url) and ledger.balance(application) > 0 and not waiting


@act(
    "Report your online payment",
    on=Application,
    by=(Role.APPLICANT,),
    cites=FEE_CITATION,
    form=PaymentReportForm,
    when=_may_report,
    place="",
    tab="money",
    undo=struck("payment_reports"),
)
def report_payment(
    ctx: ActContext, application: Application, *, confirmation: str, amount: Decimal, paid_on: date
) -> None:
    """The clerk checks it against the Village's account and sends your receipt. The fee then counts from
    the day you paid."""
    paid_online = ledger.payments(application).filter(method=Method.ONLINE, reversal=None)
    if paid_online.filter(reference__iexact=confirmation).exists():
        raise Refused("That payment is already recorded.", "confirmation")
    report = application.payment_reports.create(confirmation=confirmation, amount=amount, paid_on=paid_on)
    ctx.record(f"The applicant reported {report}. The clerk will confirm it.")
    notify_staff(ctx.case, [Role.CLERK], "Online payment to confirm", f"The applicant reports {report}.")


def _settle(ctx: ActContext, application: Application, report: PaymentReport) -> None:
    """Mark a payment report as dealt with, or refuse if it already is."""
    if not ledger.unsettled_reports(application).filter(pk=report.pk).update(settled_on=ctx.today):
        raise Refused("Someone has already dealt with that report.")


@act(
    "Confirm an online payment",
    on=Application,
    by=COUNTER,
    cites=FEE_CITATION,
    form=ConfirmPaymentForm,
    place="",
    tab="money",
    undo=struck("case__ledger payment_reports", corrected_by="transfer_payment"),
    writes=Writes.INSTRUMENT,
)
def confirm_payment(
    ctx: ActContext, application: Application, *, report: PaymentReport, amount: Decimal, paid_on: date
) -> None:
    """Find it in the Village's own payment record first. The applicant then gets a receipt."""
    _settle(ctx, application, report)
    record_payment.run(
        ctx,
        application,
        method=Method.ONLINE,
        amount=amount,
        received_on=paid_on,
        payer=application.applicant_name,
        reference=report.confirmation,
    )


@act(
    "Turn down a payment report",
    on=Application,
    by=COUNTER,
    cites=FEE_CITATION,
    form=RejectPaymentForm,
    place="",
    tab="money",
    undo=struck("payment_reports"),
)
def reject_payment(ctx: ActContext, application: Application, *, report: PaymentReport, reason: str) -> None:
    """Use this if the payment cannot be found or is already recorded. The applicant is told, and can report
    again."""
    _settle(ctx, application, report)
    text = f"The Village did not confirm the report of {report}.\n{reason}"
    ctx.record(text)
    notify_parties(ctx.case, "Your payment was not confirmed", text, tells=AN_EVENT)
