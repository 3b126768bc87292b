"""Where a complaint or a violation stands, and what comes next."""

from casework.accounts.models import Role
from casework.append_only import last_of
from casework.cases.kinds import (
    CaseStatus,
    Restated,
)
from casework.cases.models import LAST_IN_QUEUE, Event, Stage
from casework.deadlines.models import office_calendar
from casework.localtime import today
from casework.words import day
from enforcement.deadlines import (
    COMPLY,
    COMPLY_OTHERWISE,
    INVESTIGATE,
    REINSPECT,
    TEN_DAYS,
    latest_compliance_event,
)
from enforcement.models import Complaint, Order, Violation
from permits.applications.status import NO_WORK


def complaint_status(complaint: Complaint) -> CaseStatus:
    return CaseStatus(
        next_step=f"{complaint.get_disposition_display()}." if complaint.disposition else "",
        yields=True,
        restates=Restated(INVESTIGATE.name, act="look dispose_of_complaint"),
    )


def _is_ordered_since(violation: Violation, report: Event) -> bool:
    """Say whether an order in force was issued after a report of compliance, which says nothing of it."""
    letters = {order.letter_id for order in violation.in_force}
    later = violation.case.events.filter(sequence__gt=report.sequence)
    return any(event.data.get("letter") in letters for event in later)


def violation_status(violation: Violation) -> CaseStatus:
    """Return where a violation stands, and what the Building Inspector does next."""
    if violation.state in (Violation.State.CLOSED, Violation.State.STRUCK):
        return CaseStatus(next_step="Nothing more is needed.", yields=True)
    order = last_of(order for order in violation.in_force if order.kind in Order.RESTRAINING)
    headline = f"{order.get_kind_display()} in force" if order else ""
    if violation.state == Violation.State.OPEN and not (violation.in_force or violation.orders.exists()):
        return CaseStatus(
            status=headline,
            waiting_on=Role.INSPECTOR,
            act="issue_notice",
            next_step="Issue a notice of violation, or order the work stopped.",
            urgency=violation.began_on,
        )
    next_step = (
        "Re-inspect, or take the next step."
        if violation.state == Violation.State.OPEN
        else "Retract any order, recover any costs, and close it."
    )
    status = CaseStatus(
        status=headline,
        waiting_on=Role.INSPECTOR,
        next_step=next_step,
        urgency=LAST_IN_QUEUE,
        stage=Stage.STOPPED if order else None,
        yields=True,
    )
    if order and violation.state == Violation.State.CORRECTED:
        return status._replace(
            caution="The violation is corrected, but no work may go on until the order is retracted.",
            next_step=f"Retract the {order.get_kind_display().lower()}, so that work can go on.",
            act="retract_order",
            item=str(order.pk),
            due_on=office_calendar().last_day(violation.ended_on or today(), REINSPECT.period),
            target=True,
            yields=False,
        )
    caution = NO_WORK if order else ""
    visit, latest = REINSPECT.open_on(violation.case), latest_compliance_event(violation)
    if visit and latest and latest.name == "report_compliance":
        caution += (
            f" It was reported as corrected on {day(visit.started_on)}, and the Building Inspector will "
            f"look by {day(visit.due_on)}."
        )
        if not _is_ordered_since(violation, latest):
            status = status._replace(set_aside=(COMPLY.name, COMPLY_OTHERWISE.name, TEN_DAYS.name))
    return status._replace(caution=caution.strip())
