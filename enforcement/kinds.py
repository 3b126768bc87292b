"""Tell the case file what complaints and violations are, and show violations on their permit's page."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.urls import reverse
from django.utils.text import Truncator

from casework.accounts.models import OFFICE, Role
from casework.append_only import last_of
from casework.cases.hooks import EVERY_KIND, Hooks
from casework.cases.kinds import (
    CaseKind,
    CaseStatus,
    Opening,
    Panel,
    PanelContext,
    Restated,
    Tab,
    Way,
    tab_of_panels,
)
from casework.cases.models import LAST_IN_QUEUE, Event, Stage
from casework.cases.page.view import case_page
from casework.deadlines.models import office_calendar
from casework.localtime import today
from casework.words import day
from enforcement.acts.bills import bill_must_still_go, keep_one_bill, keep_the_bill_true
from enforcement.acts.guarantees import debts_on, point_out_a_double_draw
from enforcement.acts.orders import follow_orders
from enforcement.acts.reversals import COSTS_LEDGER, keep_the_tax_roll_true
from enforcement.acts.sites import shut_out_its_sites, shut_out_of_its_complaints
from enforcement.deadlines import (
    COMPLY,
    COMPLY_OTHERWISE,
    INVESTIGATE,
    REINSPECT,
    TEN_DAYS,
    cost_duties,
    duties_to_look,
    duty_to_follow_up,
    duty_to_investigate,
    latest_news,
    order_duties,
)
from enforcement.models import Complaint, Order, Violation
from enforcement.queries import in_guarantee
from enforcement.state_machine import COMPLAINT, VIOLATION
from permits.applications.hooks import APPLICATION_HOOKS
from permits.applications.kind import APPLICATION_KIND
from permits.applications.models import Application
from permits.applications.status import NO_WORK
from permits.inspections.deadlines import last_inspection
from permits.maintenance.kind import LISTING_KIND


def _complaint_status(complaint: Complaint) -> CaseStatus:
    return CaseStatus(
        next_step=f"{complaint.get_disposition_display()}." if complaint.disposition else "",
        yields=True,
        restates=Restated(INVESTIGATE.name, act="look dispose_of_complaint"),
    )


def _is_ordered_since(violation: Violation, report: Event) -> bool:
    """A report of compliance says nothing of a later order."""
    letters = {order.letter_id for order in violation.in_force}
    later = violation.case.events.filter(sequence__gt=report.sequence)
    return any(each.data.get("letter") in letters for each in later)


def _violation_status(violation: Violation) -> CaseStatus:
    if violation.state in (Violation.State.CLOSED, Violation.State.STRUCK):
        return CaseStatus(next_step="Nothing more is needed.", yields=True)
    order = last_of(each for each in violation.in_force if each.kind in Order.RESTRAINING)
    status = f"{order.get_kind_display()} in force" if order else ""
    if violation.state == Violation.State.OPEN and not (violation.in_force or violation.orders.exists()):
        return CaseStatus(
            status=status,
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
    found = CaseStatus(
        status=status,
        waiting_on=Role.INSPECTOR,
        next_step=next_step,
        urgency=LAST_IN_QUEUE,
        stage=Stage.STOPPED if order else None,
        yields=True,
    )
    if order and violation.state == Violation.State.CORRECTED:
        return found._replace(
            caution="The violation is corrected, but no work may go on until the order is retracted.",
            next_step=f"Retract the {order.get_kind_display().lower()}, so that work can go on.",
            act="retract_order",
            item=str(order.pk),
            due_on=office_calendar().last_day(violation.ended_on or today(), REINSPECT.period),
            target=True,
            yields=False,
        )
    caution = NO_WORK if order else ""
    visit, news = REINSPECT.open_on(violation.case), latest_news(violation)
    if visit and news and news.name == "report_compliance":
        caution += (
            f" It was reported as corrected on {day(visit.started_on)}, and the Building Inspector will "
            f"look by {day(visit.due_on)}."
        )
        if not _is_ordered_since(violation, news):
            found = found._replace(set_aside=(COMPLY.name, COMPLY_OTHERWISE.name, TEN_DAYS.name))
    return found._replace(caution=caution.strip())


def _has_costs(violation: Violation, roles: set[Role]) -> bool:
    return Role.INSPECTOR in roles or violation.works.exists()


def _ordered(violation: Violation, roles: set[Role]) -> dict[str, Any] | None:
    orders = (
        list(violation.in_force.filter(repaired_on=None)) if violation.state == Violation.State.OPEN else []
    )
    return {"orders": orders} if orders else None


def _costs(violation: Violation, roles: set[Role]) -> PanelContext:
    if not _has_costs(violation, roles):
        return None
    return {
        "costs": violation.costs.select_related("reversal"),
        "surplus": -violation.owed,
        "guarantee": sum(in_guarantee(violation).values()),
    }


def _for_office(violation: Violation, roles: set[Role]) -> PanelContext:
    return {"office": bool(roles & set(OFFICE))}


def _on_permit(application: Application, roles: set[Role]) -> PanelContext:
    violations = application.violations.select_related("case")
    if not roles & set(OFFICE):  # one that has had no notice yet is the office's own business
        violations = violations.exclude(orders=None)
    return {"violations": violations} if application.is_filed and violations else None


def _openings(application: Application, roles: set[Role]) -> Iterator[Opening]:
    if Role.INSPECTOR not in roles or not application.is_filed:
        return
    yield Opening("Open a violation", reverse("open_violation", query={"application": application.pk}))
    if failed := last_inspection(application, "fail", "refused"):
        url = reverse("open_violation", query={"inspection": failed.pk})
        yield Opening("Open a violation from the last failed inspection", url)


def _open_violations(sites: list[int], roles: set[Role]) -> Iterable[tuple[int, int]]:
    still_open = (Violation.State.OPEN, Violation.State.CORRECTED)
    found = Violation.objects.filter(application__case__in=sites, state__in=still_open)
    if not roles & set(OFFICE):  # one that has had no notice yet is the office's own business
        found = found.exclude(orders=None)
    return found.values_list("application__case_id", "case_id")


COMPLAINT_KIND = CaseKind[Complaint](
    name="complaint",
    lock_order=4,
    state_machine=COMPLAINT,
    subjects=Complaint.objects.all,
    status=_complaint_status,
    search_terms=lambda complaint: [],
    page=lambda request, case: case_page(request, case, "enforcement/complaint_case.html"),
    label="Complaints",
    ways={"look": Way("Look into it", (Role.INSPECTOR,))},
    states=Complaint.State.choices,
    panels=[
        Panel(
            "The complaint",
            "enforcement/complaint.html",
            lambda complaint, roles: {} if roles & set(OFFICE) else None,
        )
    ],
    act_order=["record_delivery", "pass_on_notices", "add_note", "assign", "link_complaint"],
    hooks=Hooks(followers=[shut_out_its_sites], deadlines=[duty_to_investigate]),
)
VIOLATION_KIND = CaseKind[Violation](
    name="violation",
    lock_order=5,
    state_machine=VIOLATION,
    subjects=Violation.objects.all,
    status=_violation_status,
    search_terms=lambda violation: [
        violation.name,
        *violation.orders.values_list("tracking", flat=True),
        *violation.costs.filter(kind="payment").values_list("description", flat=True),
    ],
    page=lambda request, case: case_page(request, case, "casework/cases/case.html"),
    rests_on=lambda case: Application.objects.filter(violations__case=case).values_list("case", flat=True),
    label="Violations",
    tabs=[
        Tab("orders", "Violation and orders"),
        Tab("costs", "Costs", _has_costs),
        Tab("court", "Court"),
    ],
    facts=lambda violation: {
        "Responsible party": violation.name,
        "What is wrong": Truncator(violation.nature).words(40),
        "Since": violation.began_on,
    },
    party="Responsible party",
    balances={
        "What is owed of the Village's costs": lambda violation: violation.owed,
        "What is on the tax roll": lambda violation: violation.on_roll,
    },
    states=Violation.State.choices,
    panels=[
        Panel("What must be done", "enforcement/ordered.html", _ordered),
        Panel(
            "Notices and orders",
            "enforcement/orders.html",
            lambda violation, roles: {} if violation.orders.exists() else None,
            tab="orders",
        ),
        Panel("The violation", "enforcement/violation.html", _for_office, tab="orders"),
        Panel("The Village's work and costs", "enforcement/costs.html", _costs, tab="costs"),
        Panel("Forfeiture and court", "enforcement/court.html", _for_office, tab="court"),
    ],
    act_order=[
        "record_refund",
        "transfer_payment",
        "record_delivery",
        "pass_on_notices",
        "add_note",
        "assign",
        "correct_violation",
        "report_compliance",
        "record_reinspection",
        "close_violation",
        "reopen_violation",
        "issue_notice",
        "direct_repair",
        "stop_work",
        "suspend_permit",
        "revoke_permit",
        "take_from_guarantee",
        "bill_costs",
        "record_board_action",
    ],
    hooks=Hooks(
        followers=[keep_the_bill_true],
        deadlines=[order_duties, duties_to_look, cost_duties, duty_to_follow_up],
        after_striking=[keep_the_tax_roll_true],
        upgrades=[point_out_a_double_draw, keep_one_bill],
        still_to_go={"bill": bill_must_still_go},
    ),
    grown_from=_open_violations,
    ledgers=[COSTS_LEDGER],
)


def extend_lower_kinds() -> None:
    """Show violations on their sites' pages, and let orders and costs bear on permits."""
    for site_kind in (APPLICATION_KIND, LISTING_KIND):
        site_kind.tabs.append(tab_of_panels("disputes", "Violations and appeals"))
        site_kind.openings.append(_openings)
        site_kind.panels.append(
            Panel("Enforcement", "enforcement/on_permit.html", _on_permit, tab="disputes")
        )
    APPLICATION_HOOKS.followers.append(follow_orders)
    APPLICATION_HOOKS.debts.append(debts_on)
    EVERY_KIND.followers.append(shut_out_of_its_complaints)
