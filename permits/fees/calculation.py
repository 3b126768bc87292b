"""How much the fee is, and when it counts as paid (15-8-12)."""

from datetime import date
from decimal import Decimal

from casework.acts.context import ActContext
from casework.editions.history import key_on
from casework.ledger.models import Kind
from casework.ledger.posting import enter
from casework.ledger.queries import entries, kept_of_payments
from casework.letters.facts import AN_EVENT
from casework.letters.outbox import notify_parties
from casework.words import money
from ordinance.names import section
from permits.applications.models import FEE, Application
from permits.applications.state_machine import PENDING
from permits.fees import ledger
from permits.fees.rates import FeeRate, rate_on


def fee_for_site(application: Application, rate: FeeRate) -> Decimal:
    """Return the fee at this rate, on the area of the whole site and not only the part that is disturbed."""
    return rate.fee(application.case.site.acres or Decimal(0))


def invoice_fee(application: Application, received_on: date) -> None:
    """Charge the fee at the rate of the day on which the form arrived. The application keeps that rate."""
    application.fee_edition_key = key_on(received_on)
    application.save(update_fields=["fee_edition_key"])
    enter(application, FEE, Kind.FEE, fee_for_site(application, rate_on(received_on)), received_on)


def paid_in_full_on(application: Application, fee: Decimal | None = None) -> date | None:
    """Return the day on which payments first covered the fee, or None if they never have. Money that was
    paid back or moved away covers nothing, and a check returned after that day resets no clock. An imported
    application counts as paid when its form arrived. `fee` is for asking about another amount."""
    if application.imported:
        return application.form_received_on
    kept, owed = kept_of_payments(application, FEE), ledger.fee(application) if fee is None else fee
    by_id = {payment.pk: amount for payment, amount in kept.items()}
    returned = {
        entry: -by_id[entry.reverses_id or 0]
        for entry in entries(application, FEE)
        if entry.kind == Kind.RETURNED
    }
    for entry, amount in sorted((kept | returned).items(), key=lambda item: (item[0].on, item[0].pk)):
        owed -= amount
        if owed <= 0:
            return entry.on
    return None


def _adjust_fee(application: Application, rate: FeeRate, on: date) -> bool:
    """Adjust the fee to what the site comes to at this rate, and say whether that changed it."""
    difference = fee_for_site(application, rate) - ledger.fee(application)
    if difference:
        enter(application, FEE, Kind.ADJUSTMENT, difference, on)
    return bool(difference)


def refigure_fee_for_area(application: Application, on: date) -> bool:
    """Adjust the fee to a corrected area, at the rate under which the application was filed, and say whether
    that changed it. After a decision the fee stays as it is."""
    rate = application.fee_rate
    return application.state in PENDING and rate is not None and _adjust_fee(application, rate, on)


def refigure_fee_for_arrival(ctx: ActContext, application: Application) -> None:
    """Move the application to the rate in force on the day that its form really arrived, and tell the parties
    if that changes the fee."""
    if not (application.fee_rate and application.form_received_on):
        return
    if (rate := rate_on(application.form_received_on)) == application.fee_rate:
        return
    application.fee_edition_key = key_on(application.form_received_on)
    application.save(update_fields=["fee_edition_key"])
    if _adjust_fee(application, rate, ctx.today):
        fee = money(ledger.fee(application))
        text = f"The fee is now {fee}, at the rate on the day the form arrived: {rate}."
        ctx.record(text, citation=section("12"))
        notify_parties(ctx.case, "The fee was corrected", text, tells=AN_EVENT)


def refigure_after_a_corrected_arrival(ctx: ActContext, application: Application) -> None:
    """Refigure the fee of a stored case whose form's date was corrected. It runs as an upgrade."""
    if ctx.case.events.of("correct_date").filter(data__which="form").exists():
        refigure_fee_for_arrival(ctx, application)
