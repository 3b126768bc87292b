"""Serving a notice or order, and the clocks that run from that. E-mail is never service."""

from datetime import date

from django import forms

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Document
from casework.deadlines.calendar import DAY
from casework.documents.uploads import UploadField
from casework.forms import optional_day, radios
from casework.pages import Refused, not_before
from casework.words import day
from enforcement.deadlines import TEN_DAYS
from enforcement.models import Order, Violation


class ServiceForm(ActForm[Violation]):
    button = "Record it"
    guarded = True
    posted_on = optional_day("Day it was posted at the site")
    served_how = radios("How was it served?", Order.Service.choices, required=False)
    served_on = optional_day("Day it was handed over or mailed")
    tracking = forms.CharField(label="Certified mail tracking number", max_length=60, required=False)
    delivered_on = optional_day("Day the certified mail was delivered")
    attorney_copied_on = optional_day("Day the Village Attorney was given a copy")
    proof = UploadField("Proof, such as the receipt or a photograph of the posting", required=False)

    def prepare(self) -> None:
        order = self.pick(self.subject.orders.all())
        self.about, self.chosen, self.initial = str(order), {"order": order}, dict(vars(order))
        self.needed_sometimes = set(self.fields) - {"proof", "delivered_on"}
        if order.kind == Order.Kind.STOP_WORK:
            self.fields["served_on"].label = "Day it was sent by certified mail"
            del self.fields["served_how"]
        else:
            del self.fields["posted_on"], self.fields["attorney_copied_on"]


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
    was = order.runs_from
    for field, on in days.items():
        if on:
            not_before(on, order.issued_on, "It was issued", field)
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
        not_before(order.delivered_on, order.served_on, "It was mailed", "delivered_on")
    if order.kind in Order.STOPPING and order.runs_from and order.runs_from != was:
        order.comply_by = order.runs_from + TEN_DAYS.period.length * DAY
    if order.runs_from and order.runs_from != was and order.comply_by and order.runs_from > order.comply_by:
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
