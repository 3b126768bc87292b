"""Serving a notice or order, and the clocks that run from that. E-mail is never service."""

from datetime import date

from django import forms

from enforcement.models import Order, Violation
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.cases.acts import act
from somerset.core.cases.forms import ActForm
from somerset.core.cases.kinds import subject_of
from somerset.core.cases.models import Document
from somerset.core.cases.record import Step
from somerset.core.cases.uploads import UploadField
from somerset.core.clocks.calendar import DAY
from somerset.core.clocks.duties import duty
from somerset.core.clocks.models import Deadline
from somerset.core.forms import optional_day, radios
from somerset.core.pages import Refused, not_before
from somerset.core.words import day
from standards.findings import listed

REPORTED = "it was reported as corrected"
SERVE = duty(
    "serve",
    "Serve it",
    "15-8-13(c)",
    owed_by=Role.INSPECTOR,
    act="record_service",
    days=1,
    business=True,
    reminders=(),
    target=True,
)
REINSPECT = duty(
    "reinspect",
    "Re-inspect the site",
    "15-8-13(d)",
    owed_by=Role.INSPECTOR,
    act="record_reinspection",
    days=5,
    business=True,
    reminders=(),
    target=True,
)


CHECK_REPAIR = duty(
    "check_repair",
    "See whether the damage is repaired",
    "15-8-8(d)(9), (16)",
    owed_by=Role.INSPECTOR,
    act="record_repair",
    days=5,
    business=True,
    reminders=(),
    target=True,
)


def send_to_look(step: Step, violation: Violation, on: date, why: str) -> None:
    if violation.state == Violation.State.OPEN:
        REINSPECT.restart(step.case, on, why)
    else:
        for order in violation.to_repair:
            CHECK_REPAIR.restart(step.case, on, why, key=order.pk)


def _go_and_look(step: Step, deadline: Deadline) -> None:
    if not REINSPECT.open_on(step.case):
        send_to_look(step, subject_of(step.case), deadline.due_on, "the time to comply ran out")


COMPLY = duty(
    "comply",
    "Comply",
    "15-8-13(d)",
    owed_by=Role.APPLICANT,
    act="report_compliance",
    when_missed=_go_and_look,
)
TEN_DAYS = duty(
    "ten_days",
    "Cease, or bring the work into compliance",
    "15-8-13(f)",
    owed_by=Role.APPLICANT,
    act="report_compliance",
    days=10,
    when_missed=_go_and_look,
)


def set_order_clocks(step: Step, violation: Violation) -> None:
    running = {(each.clock, each.key): each for each in step.case.deadlines.duties()}
    for order in violation.orders.all():
        standing, key = not order.retracted_on, str(order.pk)
        needs_serving = standing and (
            violation.state == Violation.State.OPEN
            or order.kind in Order.RESTRAINING
            or order.kind == Order.Kind.DIRECTIVE
        )
        title = f"{order} still lacks {listed(order.lacks)}" if needs_serving and order.lacks else ""
        if title != getattr(running.get((SERVE.name, key)), "title", ""):
            SERVE.close(step.case, key=key)
            if title:
                SERVE.start(step.case, order.issued_on, "it was issued", key=key, title=title)
        clock = TEN_DAYS if order.kind in Order.STOPPING else COMPLY
        to_do = violation.state == Violation.State.OPEN
        if order.kind == Order.Kind.DIRECTIVE:  # damage outlasts the violation that did it
            to_do = violation.state != Violation.State.CLOSED and not order.repaired_on
        binding = standing and to_do and order.binds and order.runs_from
        if not binding:
            CHECK_REPAIR.close(step.case, key=key)
        due_on = order.comply_by if binding else None
        if due_on != getattr(running.get((clock.name, key)), "due_on", None):
            clock.close(step.case, key=key)
            if due_on and order.runs_from:
                why = (
                    "it had been both posted and mailed"
                    if order.kind == Order.Kind.STOP_WORK
                    else "it was served"
                )
                clock.start(
                    step.case,
                    order.runs_from,
                    why,
                    key=key,
                    title=f"{clock.title}, under the {str(order)[0].lower()}{str(order)[1:]}",
                    due_on=due_on,
                )


class ServiceForm(ActForm):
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


@act("Record its service", by=COUNTER, cites="15-8-13(c)", form=ServiceForm, place="")
def record_service(
    step: Step,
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
    order.save()
    steps = {
        "posted": order.posted_on,
        f"served {order.get_served_how_display().lower()} {order.tracking}".strip(): order.served_on,
        "delivered": order.delivered_on,
        "copied to the Village Attorney": order.attorney_copied_on,
    }
    step.attach(proof, f"Proof of service: {order}")
    step.record(f"{order}: {'; '.join(f'{what} on {day(on)}' for what, on in steps.items() if on)}.")
    set_order_clocks(step, violation)
