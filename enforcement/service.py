"""Serving a notice or order, and the clocks that run from that. E-mail is never service."""

from collections.abc import Iterator
from datetime import date

from django import forms
from django.utils.text import Truncator

from enforcement.models import Order, Violation
from somerset.core import limits
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.acts.wrapper import act
from somerset.core.cases.forms import ActForm
from somerset.core.cases.models import Document, Event
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import struck
from somerset.core.cases.uploads import UploadField
from somerset.core.clocks.calendar import DAY
from somerset.core.clocks.deadlines import Clock
from somerset.core.clocks.duties import duty
from somerset.core.clocks.reconciling import Due, derives, reconcile
from somerset.core.forms import optional_day, radios
from somerset.core.localtime import today
from somerset.core.pages import Refused, not_before
from somerset.core.reading import remembered
from somerset.core.records import last_of
from somerset.core.words import day
from standards.findings import listed

REPORTED, RAN_OUT = "it was reported as corrected", "the time to comply ran out"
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
    with_the_clerk=True,  # who takes the day's mail to the post office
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
    reconcile(step)


COMPLY = duty(
    "comply",
    "Comply",
    "15-8-13(d)",
    owed_by=Role.APPLICANT,
    act="report_compliance",
    consequence="After {last_day} the Village may do the work and charge its cost, or go to court.",
)
COMPLY_OTHERWISE = duty(
    "comply_otherwise",
    "Comply",
    "",
    owed_by=Role.APPLICANT,
    act="report_compliance",
    consequence="After {last_day} the Village may take the steps that its notice describes.",
)
TEN_DAYS = duty(
    "ten_days",
    "Cease, or bring the work into compliance",
    "15-8-13(f)",
    owed_by=Role.APPLICANT,
    act="report_compliance",
    days=limits.TO_CEASE.length,
    consequence="After {last_day} the Village may revoke any permit, or go to court.",
)


def _to_comply_with(violation: Violation, order: Order) -> bool:
    to_do = violation.state == Violation.State.OPEN
    if order.kind == Order.Kind.DIRECTIVE:  # damage outlasts the violation that did it
        to_do = violation.state != Violation.State.CLOSED and not order.repaired_on
    return bool(to_do and order.binds and order.runs_from and order.comply_by)


def _time_to_comply(violation: Violation, order: Order) -> Clock:
    if order.kind in Order.STOPPING:
        return TEN_DAYS
    return COMPLY_OTHERWISE if violation.authority else COMPLY


@derives("violation", SERVE, COMPLY, COMPLY_OTHERWISE, TEN_DAYS)
def order_duties(violation: Violation) -> Iterator[Due]:
    for order in violation.in_force:
        named = f"{str(order)[0].lower()}{str(order)[1:]}"
        outlasts = order.kind in (*Order.RESTRAINING, Order.Kind.DIRECTIVE)
        if order.lacks and (outlasts or violation.state == Violation.State.OPEN):
            title = f"Serve the {named}. It still lacks {listed(order.lacks)}"
            yield Due(SERVE, "it was issued", order.issued_on, key=order.pk, title=title)
        if _to_comply_with(violation, order):
            clock = _time_to_comply(violation, order)
            posted = order.kind == Order.Kind.STOP_WORK
            why = "it had been both posted and mailed" if posted else "it was served"
            title = f"{clock.title}, under the {named}"
            if clock is not TEN_DAYS:
                title = f"{Truncator(order.text).words(25).rstrip('.')} (the {named})"
            yield Due(clock, why, order.runs_from, key=order.pk, title=title, due_on=order.comply_by)


def _ran_out(violation: Violation, order: Order) -> date | None:
    """Its last day to comply, if that passed while it stood."""
    last_day = order.comply_by if _to_comply_with(violation, order) else None
    return last_day if last_day and last_day < (order.retracted_on or today()) else None


@remembered
def latest_news(violation: Violation) -> Event | None:
    """The last report that it is corrected, or re-inspection, since it was opened or reopened."""
    events = violation.case.events.of("reopen_violation", "report_compliance", "record_reinspection")
    reopened = last_of(each for each in events if each.name == "reopen_violation")
    news = (each for each in events if not reopened or each.sequence > reopened.sequence)
    return max(news, key=lambda each: (each.happened_on, each.sequence), default=None)


@derives("violation", REINSPECT, CHECK_REPAIR)
def duties_to_look(violation: Violation) -> Iterator[Due]:
    last = latest_news(violation)
    reported_on = last.happened_on if last and last.name == "report_compliance" else None
    if violation.state != Violation.State.OPEN:
        for order in violation.to_repair:
            if _to_comply_with(violation, order) and (on := reported_on or _ran_out(violation, order)):
                yield Due(CHECK_REPAIR, REPORTED if reported_on else RAN_OUT, on, key=order.pk)
    elif reported_on:
        yield Due(REINSPECT, REPORTED, reported_on)
    elif last:
        title = "Re-inspect, or take the next step in enforcement"
        yield Due(REINSPECT, "it was last found to continue", last.happened_on, title=title)
    elif missed := [on for order in violation.orders.all() if (on := _ran_out(violation, order))]:
        yield Due(REINSPECT, RAN_OUT, min(missed))


def set_order_clocks(step: Step, violation: Violation) -> None:
    reconcile(step)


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


@act(
    "Record its service",
    by=COUNTER,
    cites="15-8-13(c)",
    form=ServiceForm,
    place="",
    undo=struck("orders", needed_by="suspend_permit revoke_permit", corrected_by="record_service/{}"),
)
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
    if order.runs_from and order.runs_from != was and order.comply_by and order.runs_from > order.comply_by:
        step.effects.append(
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
    step.attach(proof, f"Proof of service: {order}")
    step.record(f"{order}: {'; '.join(f'{what} on {day(on)}' for what, on in steps.items() if on)}.")
