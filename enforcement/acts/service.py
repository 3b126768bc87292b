"""Recording how a notice or an order was served, which starts the time to comply."""

from datetime import date

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.striking import in_words
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Document
from casework.deadlines.models import office_calendar
from casework.exceptions import Refused, refuse_if_before
from casework.words import day
from enforcement.forms.orders import ServiceForm
from enforcement.models import Order, Violation
from ordinance.names import NAMES, section

STEPS = {
    "posted_on": "posted",
    "served_on": "served",
    "delivered_on": "delivered",
    "attorney_copied_on": f"copied to the {NAMES.attorney}",
}
NEEDING_SERVICE = ("suspend_permit", "revoke_permit", "record_work", "take_from_guarantee")


def follow_the_calendar(ctx: ActContext, violation: Violation) -> None:
    """Count again each time to cease that is in business days, since a closure may have moved it."""
    for order in violation.in_force:
        if order.kind in Order.STOPPING and order.runs_from and order.edition.to_cease.business:
            last_day = office_calendar().last_day(order.runs_from, order.edition.to_cease)
            if last_day != order.comply_by:
                order.comply_by = last_day
                order.save(update_fields=["comply_by"])


def _question_unserving(ctx: ActContext, served_on: date) -> None:
    """Have the actor confirm that an order was not served after all, and name what may rest on it."""
    ctx.effects.append("It no longer counts as served, so no time to comply runs until it is.")
    for name in NEEDING_SERVICE:
        if later := ctx.case.events.of(name).filter(happened_on__gte=served_on).first():
            ctx.effects.append(f"A later entry may rest on that service, and stays: {in_words(later)}")


@act(
    "Record its service",
    on=Violation,
    by=COUNTER,
    cites=section("13(c)"),
    form=ServiceForm,
    place="",
    tab="orders",
    undo=struck("orders", needed_by="suspend_permit revoke_permit", corrected_by="record_service/{}"),
)
def record_service(
    ctx: ActContext,
    violation: Violation,
    *,
    order: Order,
    served_how: str = "",
    tracking: str | None = None,
    proof: Document | None = None,
    **days: date | None,
) -> None:
    """Enter what has been done so far, and come back for the rest. E-mail is never service. To correct a
    date, enter it again. To clear one, empty its box."""
    order = violation.orders.get(pk=order.pk)
    ran_from, was_served = order.runs_from, bool(order.served_on)
    cleared = [
        f"{STEPS[field]} on {day(getattr(order, field))}"
        for field, on in days.items()
        if getattr(order, field) and not on
    ]
    for field, on in days.items():
        if on:
            refuse_if_before(on, order.issued_on, "It was issued", field)
        setattr(order, field, on)
    if order.kind == Order.Kind.STOP_WORK and order.served_on:
        served_how = served_how or Order.Service.CERTIFIED
    # A radio button cannot be emptied, so it goes with its day.
    order.served_how = "" if was_served and not order.served_on else served_how or order.served_how
    if tracking is not None:
        order.tracking = tracking
    if order.served_on and not order.served_how:
        raise Refused("Choose how it was served.", "served_how")
    if not (cleared or any(days.values())) or (order.served_how and not order.served_on):
        raise Refused("Enter the day that it was served, or the day of another step.", "served_on")
    if order.kind == Order.Kind.STOP_WORK and order.served_how == Order.Service.HAND:
        raise Refused("A stop work order must go by certified mail, even if it is also handed over.")
    if order.served_how == Order.Service.CERTIFIED and not order.tracking:
        raise Refused("Enter the tracking number.", "tracking")
    if order.delivered_on:
        if not order.served_on:
            raise Refused("Enter the day it was mailed.", "served_on")
        refuse_if_before(order.delivered_on, order.served_on, "It was mailed", "delivered_on")
    if order.kind in Order.STOPPING and order.runs_from != ran_from:
        order.comply_by = order.runs_from and office_calendar().last_day(
            order.runs_from, order.edition.to_cease
        )
    if ran_from and not order.runs_from:
        _question_unserving(ctx, ran_from)
    if (
        order.runs_from
        and order.runs_from != ran_from
        and order.comply_by
        and order.runs_from > order.comply_by
    ):
        ctx.effects.append(
            f"It was served after its own due date, {day(order.comply_by)}, so it left no time to comply. "
            "Consider issuing a new one."
        )
    order.save()
    how = f"served {order.get_served_how_display().lower()} {order.tracking}".strip()
    steps = [
        f"{words} on {day(getattr(order, field))}"
        for field, words in (STEPS | {"served_on": how}).items()
        if getattr(order, field)
    ]
    ctx.attach(proof, f"Proof of service: {order}")
    text = f"{order}: {'; '.join(steps) or 'not yet served'}."
    ctx.record(f"{text} Cleared, as entered in error: {'; '.join(cleared)}." if cleared else text)
