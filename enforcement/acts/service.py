"""Recording how a notice or an order was served, which starts the time to comply."""

from datetime import date

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Document
from casework.deadlines.calendar import DAY
from casework.exceptions import Refused, refuse_if_before
from casework.words import day
from enforcement.deadlines import TEN_DAYS
from enforcement.forms.orders import ServiceForm
from enforcement.models import Order, Violation


@act(
    "Record its service",
    on=Violation,
    by=COUNTER,
    cites="15-8-13(c)",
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
    tracking: str = "",
    proof: Document | None = None,
    **days: date | None,
) -> None:
    """Enter what has been done so far, and come back for the rest. E-mail is never service. To correct a
    date, enter it again."""
    order = violation.orders.get(pk=order.pk)
    ran_from = order.runs_from
    for field, on in days.items():
        if on:
            refuse_if_before(on, order.issued_on, "It was issued", field)
            setattr(order, field, on)
    if order.kind == Order.Kind.STOP_WORK and order.served_on:
        served_how = served_how or Order.Service.CERTIFIED
    order.served_how, order.tracking = served_how or order.served_how, tracking or order.tracking
    if order.served_on and not order.served_how:
        raise Refused("Choose how it was served.", "served_how")
    if not any(days.values()) or (order.served_how and not order.served_on):
        raise Refused("Enter the day that it was served, or the day of another step.", "served_on")
    if order.kind == Order.Kind.STOP_WORK and order.served_how == Order.Service.HAND:
        raise Refused("A stop work order must go by certified mail, even if it is also handed over.")
    if order.served_how == Order.Service.CERTIFIED and not order.tracking:
        raise Refused("Enter the tracking number.", "tracking")
    if order.delivered_on:
        if not order.served_on:
            raise Refused("Enter the day it was mailed.", "served_on")
        refuse_if_before(order.delivered_on, order.served_on, "It was mailed", "delivered_on")
    if order.kind in Order.STOPPING and order.runs_from and order.runs_from != ran_from:
        order.comply_by = order.runs_from + TEN_DAYS.period.length * DAY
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
    steps = {
        "posted": order.posted_on,
        f"served {order.get_served_how_display().lower()} {order.tracking}".strip(): order.served_on,
        "delivered": order.delivered_on,
        "copied to the Village Attorney": order.attorney_copied_on,
    }
    ctx.attach(proof, f"Proof of service: {order}")
    ctx.record(f"{order}: {'; '.join(f'{what} on {day(on)}' for what, on in steps.items() if on)}.")
