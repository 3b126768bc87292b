"""Tell the case file what complaints and violations are, and show violations on their permit's page."""

from collections.abc import Iterable, Iterator

from django.urls import reverse
from django.utils.text import Truncator

from casework.accounts.models import OFFICE, Role
from casework.cases.hooks import EVERY_KIND, Hooks
from casework.cases.kinds import (
    CaseKind,
    NewCaseLink,
    NextStepPage,
    Panel,
    Tab,
    tab_of_panels,
)
from casework.cases.page.view import case_page
from casework.cases.progress import Progress
from casework.editions.acts import duty_to_look_again
from casework.editions.issued import Issued
from casework.words import day
from enforcement.acts.bills import (
    unbill_if_balance_changed,
    void_superseded_bills,
    withdraw_bill_of_lowered_costs,
    withdraw_bill_of_struck_cost,
)
from enforcement.acts.guarantees import debts_on, point_out_a_double_draw
from enforcement.acts.orders import follow_orders
from enforcement.acts.reversals import COSTS_ACCOUNT, refuse_if_cost_is_needed
from enforcement.acts.service import follow_the_calendar
from enforcement.acts.sites import bar_parties_from_complaints, bar_parties_of_its_sites
from enforcement.acts.tying import follow_site_after_striking
from enforcement.deadlines import (
    cost_duties,
    duties_to_inspect,
    duty_to_follow_up,
    duty_to_investigate,
    order_duties,
)
from enforcement.models import Complaint, Order, Violation
from enforcement.panels import costs_panel, office_panel, shows_costs, to_do_panel, violations_panel
from enforcement.state_machine import COMPLAINT, VIOLATION
from enforcement.status import complaint_status, violation_status
from permits.applications.hooks import APPLICATION_HOOKS
from permits.applications.kind import APPLICATION_KIND, PERMIT_TABS
from permits.applications.models import Application
from permits.inspections.queries import last_inspection
from permits.land.deadlines import duty_to_say_which_parcel
from permits.land.tying import tie_to_land
from permits.maintenance.kind import LISTING_KIND


def _openings(application: Application, roles: set[Role]) -> Iterator[NewCaseLink]:
    """Yield the links by which an inspector opens a violation from a site's page."""
    if Role.INSPECTOR not in roles or not application.is_filed:
        return
    yield NewCaseLink("Open a violation", reverse("open_violation", query={"application": application.pk}))
    if failed := last_inspection(application, "fail", "refused"):
        url = reverse("open_violation", query={"inspection": failed.pk})
        yield NewCaseLink("Open a violation from the last failed inspection", url)


def _open_violations(sites: list[int], roles: set[Role]) -> Iterable[tuple[int, int]]:
    """Return pairs of case ids: one of these sites, and a violation there that is not closed."""
    still_open = (Violation.State.OPEN, Violation.State.CORRECTED)
    violations = Violation.objects.filter(application__case__in=sites, state__in=still_open)
    if not roles & set(OFFICE):  # one that has had no notice yet is the office's own business
        violations = violations.exclude(orders=None)
    return violations.values_list("application__case_id", "case_id")


def _issued(violation: Violation) -> Iterable[Issued]:
    """Yield the orders in force and the referral, with the figures that each gives, until it is closed."""
    if violation.authority or violation.state not in (Violation.State.OPEN, Violation.State.CORRECTED):
        return
    forfeiture = ("least_forfeiture", "most_forfeiture")
    for order in violation.in_force:
        if order.kind not in Order.AGAINST_PERMIT:
            figures = (*forfeiture, "to_cease") if order.kind in Order.STOPPING else forfeiture
            yield Issued(str(order), order.issued_on, order.edition_key, figures)
    if (on := violation.referred_on) and (referral := violation.case.events.of("refer_to_attorney").last()):
        yield Issued(f"Referral dated {day(on)}", on, referral.data.get("edition", ""), forfeiture)


def _progress(violation: Violation) -> Progress | None:
    """Return where a violation is on its way. One that is closed need not have been corrected."""
    steps = ("Found", "To correct", "Corrected", "Closed")
    if violation.state == Violation.State.CLOSED:
        return Progress.ended(steps, 3 if violation.ended_on else 1, "Closed")
    by_state: dict[str, int] = {Violation.State.OPEN: 1, Violation.State.CORRECTED: 2}
    return Progress(steps, by_state[violation.state]) if violation.state in by_state else None


COMPLAINT_KIND = CaseKind[Complaint](
    name="complaint",
    lock_order=4,
    state_machine=COMPLAINT,
    subjects=Complaint.objects.all,
    status=complaint_status,
    search_terms=lambda complaint: [],
    page=lambda request, case: case_page(request, case, "enforcement/complaint_case.html"),
    label="Complaints",
    ways={"look": NextStepPage("Look into it", (Role.INSPECTOR,))},
    states=Complaint.State.choices,
    panels=[
        Panel(
            "The complaint",
            "enforcement/complaint.html",
            lambda complaint, roles: {} if roles & set(OFFICE) else None,
        )
    ],
    act_order=["record_delivery", "pass_on_notices", "add_note", "assign", "link_complaint"],
    hooks=Hooks(followers=[tie_to_land, bar_parties_of_its_sites], deadlines=[duty_to_investigate]),
)
VIOLATION_KIND = CaseKind[Violation](
    name="violation",
    lock_order=5,
    state_machine=VIOLATION,
    subjects=lambda: Violation.objects.select_related("person"),
    status=violation_status,
    search_terms=lambda violation: [
        violation.name,
        *violation.orders.values_list("tracking", flat=True),
        *(payment.particulars for payment in violation.costs.filter(kind="payment")),
    ],
    page=lambda request, case: case_page(request, case, "casework/cases/case.html"),
    rests_on=lambda case: Application.objects.filter(violations__case=case).values_list("case", flat=True),
    label="Violations",
    progress=_progress,
    issued=_issued,
    tabs=[
        Tab("orders", "Violation and orders"),
        Tab("costs", "Costs", shows_costs),
        Tab("court", "Court"),
    ],
    facts=lambda violation: {
        "Responsible party": violation.name,
        "What is wrong": Truncator(violation.nature).words(40),
        "Since": violation.began_on,
    },
    party=lambda case: "Responsible party",
    balances={
        "What is owed of the Village's costs": lambda violation: violation.owed,
        "What is on the tax roll": lambda violation: violation.on_roll,
    },
    states=Violation.State.choices,
    panels=[
        Panel("What must be done", "enforcement/ordered.html", to_do_panel),
        Panel(
            "Notices and orders",
            "enforcement/orders.html",
            lambda violation, roles: {} if violation.orders.exists() else None,
            tab="orders",
        ),
        Panel("The violation", "enforcement/violation.html", office_panel, tab="orders"),
        Panel("The Village's work and costs", "enforcement/costs.html", costs_panel, tab="costs"),
        Panel("Forfeiture and court", "enforcement/court.html", office_panel, tab="court"),
    ],
    act_order=[
        "record_refund",
        "transfer_payment",
        "record_delivery",
        "pass_on_notices",
        "add_note",
        "assign",
        "correct_violation",
        "tie_violation",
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
        followers=[tie_to_land, unbill_if_balance_changed, follow_the_calendar],
        deadlines=[
            order_duties,
            duties_to_inspect,
            cost_duties,
            duty_to_follow_up,
            duty_to_say_which_parcel,
            duty_to_look_again,
        ],
        after_striking=[refuse_if_cost_is_needed, withdraw_bill_of_struck_cost, follow_site_after_striking],
        upgrades=[point_out_a_double_draw, void_superseded_bills, withdraw_bill_of_lowered_costs],
    ),
    grown_from=_open_violations,
    accounts=[COSTS_ACCOUNT],
)


def extend_lower_kinds() -> None:
    """Show violations on their sites' pages, and let orders and costs bear on permits."""
    for site_kind in (APPLICATION_KIND, LISTING_KIND):
        site_kind.tabs.append(tab_of_panels("disputes", "Violations and appeals", PERMIT_TABS))
        site_kind.openings.append(_openings)
        site_kind.panels.append(
            Panel("Enforcement", "enforcement/on_permit.html", violations_panel, tab="disputes")
        )
    APPLICATION_HOOKS.followers.append(follow_orders)
    APPLICATION_HOOKS.debts.append(debts_on)
    EVERY_KIND.followers.append(bar_parties_from_complaints)
