"""The duties on a complaint and on a violation, and the facts that call for each."""

from collections.abc import Iterator
from datetime import date

from django.utils.text import Truncator

from casework.accounts.models import Role
from casework.append_only import last_of
from casework.cases.models import Event
from casework.deadlines.calendar import DAY
from casework.deadlines.clocks import Clock
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from casework.localtime import today
from casework.query_cache import cached
from enforcement.models import Complaint, Order, Violation
from ordinance.names import NAMES, section
from standards.findings import listed

INVESTIGATE = duty(
    "investigate",
    "Look into the complaint, and record what came of it",
    section("13(b)"),
    owed_by=Role.INSPECTOR,
    act="dispose_of_complaint",
    is_awaited=True,
    days=5,
    business=True,
    reminders=(1,),
    target=True,
)


@derives(INVESTIGATE)
def duty_to_investigate(complaint: Complaint) -> Iterator[Due]:
    if complaint.state == Complaint.State.RECEIVED:
        yield Due(INVESTIGATE, "it arrived", complaint.received_on)


SERVE = duty(
    "serve",
    "Serve it",
    section("13(c)"),
    owed_by=Role.INSPECTOR,
    act="record_service",
    is_awaited=True,
    days=1,
    business=True,
    reminders=(),
    target=True,
    with_the_clerk=True,  # who takes the day's mail to the post office
)
REINSPECT = duty(
    "reinspect",
    "Re-inspect the site",
    section("13(d)"),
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
    section("8(d)(9), (16)"),
    owed_by=Role.INSPECTOR,
    act="record_repair",
    days=5,
    business=True,
    reminders=(),
    target=True,
)
COMPLY = duty(
    "comply",
    "Comply",
    section("13(d)"),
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
CEASE = duty(
    "ten_days",
    "Cease, or bring the work into compliance",
    section("13(f)"),
    owed_by=Role.APPLICANT,
    act="report_compliance",
    figure="to_cease",
    consequence="After {last_day} the Village may revoke any permit, or go to court.",
)


def _awaits_compliance(violation: Violation, order: Order) -> bool:
    """Say whether the order has set a time to comply that the responsible party must still meet."""
    to_do = violation.state == Violation.State.OPEN
    if order.kind == Order.Kind.DIRECTIVE:  # damage outlasts the violation that did it
        to_do = violation.state != Violation.State.CLOSED and not order.repaired_on
    return bool(to_do and order.binds and order.runs_from and order.comply_by)


def _compliance_clock(violation: Violation, order: Order) -> Clock:
    if order.kind in Order.STOPPING:
        return CEASE
    return COMPLY_OTHERWISE if violation.authority else COMPLY


@derives(SERVE, COMPLY, COMPLY_OTHERWISE, CEASE)
def order_duties(violation: Violation) -> Iterator[Due]:
    """Yield the Village's duty to serve each order in force, and the responsible party's to comply with
    it."""
    for order in violation.in_force:
        named = f"{str(order)[0].lower()}{str(order)[1:]}"
        outlasts = order.kind in (*Order.RESTRAINING, Order.Kind.DIRECTIVE)
        if order.lacks and (outlasts or violation.state == Violation.State.OPEN):
            title = f"Serve the {named}. It still lacks {listed(order.lacks)}"
            yield Due(SERVE, "it was issued", order.issued_on, key=order.pk, title=title)
        if _awaits_compliance(violation, order):
            clock = _compliance_clock(violation, order)
            posted = order.kind == Order.Kind.STOP_WORK
            why = "it had been both posted and mailed" if posted else "it was served"
            title = f"{clock.title}, under the {named}"
            if clock is not CEASE:
                title = f"{Truncator(order.text).words(25).rstrip('.')} (the {named})"
            period = order.edition.to_cease if clock is CEASE else None
            yield Due(
                clock, why, order.runs_from, key=order.pk, title=title, due_on=order.comply_by, period=period
            )


def _missed_last_day(violation: Violation, order: Order) -> date | None:
    """Return the order's last day to comply, if that passed while the order stood."""
    last_day = order.comply_by if _awaits_compliance(violation, order) else None
    return last_day if last_day and last_day < (order.retracted_on or today()) else None


@cached
def latest_compliance_event(violation: Violation) -> Event | None:
    """Return the latest report of compliance or re-inspection since the violation was opened or reopened."""
    events = violation.case.events.of("reopen_violation", "report_compliance", "record_reinspection")
    reopened = last_of(event for event in events if event.name == "reopen_violation")
    news = (event for event in events if not reopened or event.sequence > reopened.sequence)
    return max(news, key=lambda event: (event.happened_on, event.sequence), default=None)


# What a duty to inspect counts from.
REPORTED, RAN_OUT = "it was reported as corrected", "the time to comply ran out"


@derives(REINSPECT, CHECK_REPAIR)
def duties_to_inspect(violation: Violation) -> Iterator[Due]:
    """Yield the duty to re-inspect an open violation, or else to check each repair that is still owed."""
    latest = latest_compliance_event(violation)
    reported_on = latest.happened_on if latest and latest.name == "report_compliance" else None
    if violation.state != Violation.State.OPEN:
        for order in violation.to_repair:
            if _awaits_compliance(violation, order) and (
                on := reported_on or _missed_last_day(violation, order)
            ):
                yield Due(CHECK_REPAIR, REPORTED if reported_on else RAN_OUT, on, key=order.pk)
    elif reported_on:
        yield Due(REINSPECT, REPORTED, reported_on)
    elif latest:
        title = "Re-inspect, or take the next step in enforcement"
        yield Due(REINSPECT, "it was last found to continue", latest.happened_on, title=title)
    elif missed := [on for order in violation.orders.all() if (on := _missed_last_day(violation, order))]:
        yield Due(REINSPECT, RAN_OUT, min(missed))


RECOVER = duty(
    "recover_costs",
    "Recover the Village's costs: from the guarantee, and then by a bill",
    section("13(l)"),
    owed_by=Role.INSPECTOR,
    days=30,
    target=True,
)
DAYS_TO_PAY = 30
PAY = duty(
    "pay_costs",
    "Pay the Village's bill",
    section("13(l)"),
    owed_by=Role.APPLICANT,
    act="record_cost_payment",
    days=DAYS_TO_PAY,
    reminders=(7,),
    target=True,
)
TO_THE_BOARD = duty(
    "to_the_board",
    f"The Village's bill is overdue. Collect it, or ask the {NAMES.board} to put it on the tax roll",
    section("13(l)"),
    owed_by=Role.CLERK,
    act="record_board_action record_cost_payment",
    days=45,
    target=True,
)


@derives(RECOVER, PAY, TO_THE_BOARD)
def cost_duties(violation: Violation) -> Iterator[Due]:
    """Yield the Village's duty to recover what is owed or, once it is billed, the party's duty to pay it.
    An overdue bill is the clerk's to collect, even after the violation is closed."""
    if violation.owed <= 0:
        return
    if violation.billed_on:
        yield Due(PAY, "it was billed", violation.billed_on)
        if (overdue_on := violation.billed_on + (DAYS_TO_PAY + 1) * DAY) <= today():
            yield Due(TO_THE_BOARD, "the bill was found unpaid", arose_on=overdue_on)
    else:
        yield Due(RECOVER, "the cost was entered")


FOLLOW_UP = duty(
    "referral",
    f"Ask the {NAMES.attorney} where the referral stands",
    section("13(i)"),
    owed_by=Role.INSPECTOR,
    act="record_judgment",
    days=90,
    target=True,
)


@derives(FOLLOW_UP)
def duty_to_follow_up(violation: Violation) -> Iterator[Due]:
    """Yield the duty to follow up a referral, until a court's outcome is recorded."""
    if not violation.referred_on:
        return
    last = violation.case.events.of("refer_to_attorney", "record_judgment").last()
    if last and last.name == "refer_to_attorney":
        yield Due(FOLLOW_UP, "it was referred", violation.referred_on)
