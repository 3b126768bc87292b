"""Where a complaint or a violation stands, and what comes next."""

from casework.accounts.models import Role
from casework.append_only import last_of
from casework.cases.deriving import duty_tasks
from casework.cases.kinds import CaseStatus, Restated, step_for
from casework.cases.models import Audience, Event, Stage
from casework.deadlines.models import office_calendar
from casework.localtime import today
from casework.words import day
from enforcement.deadlines import (
    CEASE,
    COMPLY,
    COMPLY_OTHERWISE,
    INVESTIGATE,
    REINSPECT,
    latest_compliance_event,
)
from enforcement.models import Complaint, Order, Violation
from enforcement.sites import unanswered_candidates
from ordinance.names import NAMES
from permits.applications.status import NO_WORK


def complaint_status(complaint: Complaint) -> CaseStatus:
    return CaseStatus(
        meaning=f"{complaint.get_disposition_display()}." if complaint.disposition else "",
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
        return CaseStatus(meaning="Nothing more is needed.", yields=True)
    status = _status_by_its_orders(violation)
    if candidates := unanswered_candidates(violation):
        numbers = " or ".join(str(candidate.application.case.number) for candidate in candidates)
        text = f"Say whether this violation is under {numbers}. Until then no order or cost reaches it."
        question = step_for(Role.INSPECTOR, text, "tie_violation", is_alert=True)
        question.audience = Audience.OFFICE
        return status._replace(also=(*status.also, question))
    return status


def _status_by_its_orders(violation: Violation) -> CaseStatus:
    order = last_of(order for order in violation.in_force if order.kind in Order.RESTRAINING)
    headline = f"{order.get_kind_display()} in force" if order else ""
    if violation.state == Violation.State.OPEN and not (violation.in_force or violation.orders.exists()):
        text = "Issue a notice of violation, or order the work stopped."
        return CaseStatus(headline, step=step_for(Role.INSPECTOR, text, "issue_notice"))
    status = CaseStatus(headline, Stage.STOPPED if order else None)
    if order and violation.state == Violation.State.CORRECTED:
        text = f"Retract the {order.get_kind_display().lower()}, so that work can go on."
        due_on = office_calendar().last_day(
            violation.ended_on or today(), REINSPECT.period_on(violation.case)
        )
        return status._replace(
            caution="The violation is corrected, but no work may go on until the order is retracted.",
            step=step_for(
                Role.INSPECTOR, text, "retract_order", due_on, item=str(order.pk), target=True, business=True
            ),
            due_on=due_on,
        )
    caution = NO_WORK if order else ""
    visit, latest = REINSPECT.open_on(violation.case), latest_compliance_event(violation)
    if visit and latest and latest.name == "report_compliance":
        caution += (
            f" It was reported as corrected on {day(visit.started_on)}, and the {NAMES.inspector} will "
            f"look by {day(visit.due_on)}."
        )
        if not _is_ordered_since(violation, latest):
            status = status._replace(set_aside=(COMPLY.name, COMPLY_OTHERWISE.name, CEASE.name))
    status = status._replace(caution=caution.strip(), yields=True)
    if duty_tasks(violation.case, status):
        return status
    is_open = violation.state == Violation.State.OPEN
    text = (
        "Re-inspect, or take the next step."
        if is_open
        else "Retract any order, recover any costs, and close it."
    )
    return status._replace(step=step_for(Role.INSPECTOR, text))
