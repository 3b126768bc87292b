"""The application as a kind of case: its page, tabs, panels, hooks and accounts."""

from django.http import HttpResponse
from django.utils.text import Truncator

from casework.accounts.access import SignedInRequest
from casework.accounts.models import COUNTER, Role
from casework.cases.kinds import CaseKind, NextStepPage, Panel, Tab, subject_of
from casework.cases.models import Case
from casework.cases.page.view import case_page
from casework.people.panels import people_panel
from permits.applications.hooks import APPLICATION_HOOKS
from permits.applications.models import KIND, Application, State
from permits.applications.panels import details_panel, meeting_panel
from permits.applications.progress import progress_of
from permits.applications.queries import search_terms
from permits.applications.state_machine import BUILDING, FILED, GRANTED, PENDING, STATE_MACHINE
from permits.applications.status import status_of
from permits.applications.views import task_list
from permits.construction.panels import construction_panel
from permits.decisions.panels import decision_panel, permit_in_hand_panel
from permits.fees import ledger
from permits.fees.account import FEE_ACCOUNT
from permits.fees.panels import fee_panel
from permits.guarantees.ledger import held
from permits.guarantees.panels import guarantee_panel
from permits.inspections.models import CorrectiveAction
from permits.inspections.panels import inspections_panel
from permits.land.panels import map_panel, nearby_panel
from permits.maintenance.panels import maintenance_panel, practices_panel
from permits.off_site.acts.charges import OFF_SITE_ACCOUNT
from permits.off_site.models import owed
from permits.off_site.panels import off_site_panel
from permits.owners.panels import requests_panel
from permits.plans.panels import approved_panel, files_panel
from permits.review.panels import comments_panel, findings_panel, request_panel
from standards.findings import figure


def _page(request: SignedInRequest, case: Case) -> HttpResponse:
    if case.state == State.DRAFT and Role.APPLICANT in case.roles_of(request.user):
        return task_list(request, subject_of(case, Application))
    return case_page(request, case, "permits/applications/case.html")


def _facts(application: Application) -> dict[str, object]:
    """Return the few facts that identify the site on the overview."""
    site, permit = application.case.site, application.permit
    if not application.is_filed:  # a draft's details are still its parties' own
        return {}
    return {
        "Project": Truncator(application.description).words(30),
        "Applicant": application.applicant_name,
        "Parcel": Truncator(site.parcel_numbers).chars(70),
        "Area": site.acres and figure(site.acres, "acres"),
        "Filed": application.form_received_on,
        "Permit issued": permit and permit.issued_on,
        "Permit ended": permit and permit.ended_on,
    }


def _public_parts(application: Application) -> dict[str, tuple[str, str]]:
    """Return the label and text of each thing that the public sees and staff can edit, by its key."""
    actions = CorrectiveAction.objects.filter(
        inspection__application=application, inspection__correction=None
    )
    return {
        "title": ("Project", application.case.title),
        "address": ("Site address", application.case.site.address),
        "applicant_name": ("Applicant or permittee", application.applicant_name),
        "filed_by": ("Who filed it", application.filed_by),
        "description": ("The work", application.description),
        **{
            f"correction_{action.pk}": (f"Corrective action after: {action.inspection}", action.text)
            for action in actions.select_related("inspection")
        },
    }


def _is_filed(application: Application, roles: set[Role]) -> bool:
    return application.is_filed


def _has_work(application: Application, roles: set[Role]) -> bool:
    return application.state in BUILDING or (application.is_filed and application.inspections.exists())


def _is_decided(application: Application, roles: set[Role]) -> bool:
    return application.state in (*GRANTED, State.DISAPPROVED) or (
        application.is_filed and bool(decision_panel(application, roles))
    )


PERMIT_TABS = "Permit"
TABS: list[Tab[Application]] = [
    Tab("application", "Application"),
    Tab("plan", "Plan", _is_filed),
    Tab("permit", "Decision", _is_decided, group=PERMIT_TABS),
    Tab("construction", "Construction", _has_work, group=PERMIT_TABS),
    Tab("upkeep", "Maintenance", _is_filed),
    Tab("money", "Money", _is_filed),
]


APPLICATION_KIND = CaseKind[Application](
    name=KIND,
    lock_order=1,
    state_machine=STATE_MACHINE,
    subjects=lambda: Application.objects.select_related("applicant").defer(
        "working_data"
    ),  # which can be vast
    status=status_of,
    under_review=PENDING,
    before_its_edition=(State.DRAFT, State.INCOMPLETE),
    search_terms=search_terms,
    public_terms=lambda application: (
        [] if application.state == State.STRUCK else [application.applicant_name]
    ),
    public_parts=_public_parts,
    balances={
        "What is owed of the fee": ledger.balance,
        "What is owed for off-site costs": owed,
        "What the guarantee holds": held,
    },
    page=_page,
    label="Applications",
    tabs=TABS,
    progress=progress_of,
    facts=_facts,
    ways={
        "review": NextStepPage("Review the plan", (Role.ENGINEER,), "plan", route="review"),
        "guarantee": NextStepPage("See what must be posted", (Role.APPLICANT,), "money"),
        "fee": NextStepPage("See the fee, and how to pay", (Role.APPLICANT,), "money"),
        "answer": NextStepPage("Prepare your answer", (Role.APPLICANT,), "plan", route="revise"),
        "add_agreement": NextStepPage("Add the agreement", (Role.APPLICANT,), "plan", route="revise"),
        "agreement": NextStepPage(
            "Open the maintenance agreement", (Role.APPLICANT, *COUNTER), "upkeep", route="agreement"
        ),
        "case": NextStepPage("Decide", (Role.INSPECTOR,)),
    },
    states=[(State.DRAFT, "Meeting stage"), *((state, state.label) for state in (*FILED, State.STRUCK))],
    panels=[
        Panel("Your permit", "permits/decisions/in_hand.html", permit_in_hand_panel),
        Panel("Construction", "permits/construction/panel.html", construction_panel, tab="construction"),
        Panel("Inspections", "permits/inspections/panel.html", inspections_panel, tab="construction"),
        Panel("Decision", "permits/decisions/panel.html", decision_panel, tab="permit"),
        Panel("Approved drawings", "permits/plans/sheets/approved_panel.html", approved_panel, tab="permit"),
        Panel("Financial guarantee", "permits/guarantees/panel.html", guarantee_panel, tab="money"),
        Panel("Request for information", "permits/review/request_panel.html", request_panel, tab="plan"),
        Panel("Drawings and documents", "permits/plans/sheets/panel.html", files_panel, tab="plan"),
        Panel("What the maps show", "permits/land/nearby.html", nearby_panel, tab="plan"),
        Panel("Plan and findings", "permits/plans/panel.html", findings_panel, tab="plan"),
        Panel("Engineer's comments", "permits/review/comments_panel.html", comments_panel, tab="plan"),
        Panel("From the owner", "permits/owners/panel.html", requests_panel, tab="upkeep"),
        Panel("Maintenance", "permits/maintenance/panel.html", maintenance_panel, tab="upkeep"),
        Panel(
            "In the inventory", "permits/maintenance/inventory/practices.html", practices_panel, tab="upkeep"
        ),
        Panel("Off-site treatment", "permits/off_site/panel.html", off_site_panel, tab="money"),
        Panel("Fee", "permits/fees/panel.html", fee_panel, tab="money"),
        Panel("Application", "permits/applications/panel.html", details_panel, tab="application"),
        people_panel("application"),
        Panel("On the map", "permits/land/panel.html", map_panel, tab="application"),
        Panel(
            "Pre-application meeting",
            "permits/applications/meeting_panel.html",
            meeting_panel,
            tab="application",
        ),
    ],
    act_order=[
        "schedule_meeting",
        "record_meeting",
        "discard_draft",
        "file_again",
        "withdraw",
        "record_payment",
        "record_refund",
        "transfer_payment",
        "approve",
        "issue_permit",
        "disapprove",
        "require_before_issue",
        "request_information",
        "accept_revision",
        "record_paper_answer",
        "record_paper_revision",
        "record_arrival",
        "record_paper_withdrawal",
        "record_paper_decision",
        "correct_date",
        "correct_details",
        "notify_start",
        "rule_on_modification",
        "decide_extension",
        "renew_permit",
        "request_inspection",
        "schedule_inspection",
        "record_inspection",
        "give_final_notice",
        "change_permittee",
        "change_owner",
        "split_parcel",
        "set_guarantee",
        "charge_share",
        "approve_off_site",
        "prescribe_submittals",
        "remind_of_upkeep",
        "record_delivery",
        "pass_on_notices",
        "add_note",
        "assign",
        "join_applicant",
    ],
    hooks=APPLICATION_HOOKS,
    accounts=[FEE_ACCOUNT, OFF_SITE_ACCOUNT],
)
