"""Tell the case file what an application is, and what its page shows."""

from typing import Any

from django.http import HttpResponse
from django.utils.text import Truncator

from permits.applications.life import BUILDING, FILED, GRANTED, LIFE
from permits.applications.models import KIND, Application, State, contacts_in_order
from permits.decisions.completeness import arrivals
from permits.decisions.overruling import DECISION_LETTERS
from permits.fees import ledger
from permits.guarantees.ledger import held
from permits.inspections.models import CorrectiveAction
from permits.locations.acts import places
from permits.off_site.models import owed
from permits.pages import site_panels
from permits.pages.drafts import task_list
from permits.pages.standing import search_terms, standing
from permits.parcels.nearby import nearby_panel
from permits.plans.papers import unchecked_reports
from permits.ponds.views import practices_panel
from permits.review.comments import visible_comments
from permits.review.findings import arranged, as_ruled, reviewed_findings
from permits.sheets.views import approved_panel, files_panel
from somerset.core.accounts.access import SignedInRequest
from somerset.core.accounts.models import COUNTER, OFFICE, Role
from somerset.core.acts.case_page import case_page
from somerset.core.cases.kinds import KINDS, CaseKind, Panel, Tab, Way, subject_of
from somerset.core.cases.models import Case
from somerset.core.notices.models import Letter
from standards.findings import figure

Shown = dict[str, Any] | None


def _page(request: SignedInRequest, case: Case) -> HttpResponse:
    if case.state == State.DRAFT and Role.APPLICANT in case.roles_of(request.user):
        return task_list(request, subject_of(case))
    return case_page(request, case, "applications/case.html")


def _decision_letter(application: Application) -> Letter | None:
    """None once a notice of correction has taken it back."""
    letters = application.case.letters.filter(kind__in=[*DECISION_LETTERS, "correction"], voided_on=None)
    letter = letters.defer("html").last()
    return None if letter is None or letter.kind == "correction" else letter


def _permit_in_hand(application: Application, roles: set[Role]) -> Shown:
    permit = application.permit if Role.APPLICANT in roles else None
    letter = _decision_letter(application) if permit and permit.is_open else None
    return {"letter": letter} if letter else None


def _decision(application: Application, roles: set[Role]) -> Shown:
    decision, prerequisites = application.decision, list(application.prerequisites.all())
    if not (decision or prerequisites):
        return None
    return {
        "decision": decision,
        "permit": application.permit,
        "prerequisites": prerequisites,
        "letter": _decision_letter(application),
    }


def _request(application: Application, roles: set[Role]) -> Shown:
    open_requests = application.requests.filter(answer=None)
    return {"requests": open_requests} if application.state == State.AWAITING_INFORMATION else None


def _findings(application: Application, roles: set[Role]) -> Shown:
    if (plan := application.plan) is None:
        return None
    office = bool(roles & set(OFFICE))
    findings = reviewed_findings(application) if office else as_ruled(application, plan.findings)
    return {
        "plan": plan,
        "versions": application.versions.defer("data"),
        "checked": bool(findings),
        "unchecked": unchecked_reports(plan),
        "office": office,
        **arranged(findings),
        "recommendation": plan.recommendations.last() if office else None,
    }


def _comments(application: Application, roles: set[Role]) -> Shown:
    comments = visible_comments(application, roles)
    return {"comments": comments} if comments else None


def _fee(application: Application, roles: set[Role]) -> Shown:
    if not application.is_filed or application.imported:
        return None
    entries, balance = ledger.entries(application), ledger.balance(application)
    reversed_ones = {each.reverses_id for each in entries}
    return {
        "reports": application.payment_reports.filter(settled_on=None),
        "entries": entries,
        "reversible": [
            each for each in entries if each.kind in ledger.RECEIVED and each.pk not in reversed_ones
        ],
        "balance": balance,
        "overpaid": -balance,
    }


def _details(application: Application, roles: set[Role]) -> Shown:
    if not application.is_filed:
        return None
    return {"contacts": contacts_in_order(application), "arrivals": arrivals(application)}


def _on_the_map(application: Application, roles: set[Role]) -> Shown:
    if not (application.is_filed and roles & {Role.APPLICANT, *OFFICE}):
        return None
    return {"places": places(application)}


def _meeting(application: Application, roles: set[Role]) -> Shown:
    return None if application.imported else {"meeting": application.meeting}


def _facts(application: Application) -> dict[str, object]:
    site, permit = application.case.site, application.permit
    if not application.is_filed:  # a draft's details are still its parties' own
        return {}
    return {
        "Applicant": application.applicant_name,
        "Parcel": Truncator(site.parcel_numbers).chars(70),
        "Area": site.acres and figure(site.acres, "acres"),
        "Filed": application.form_received_on,
        "Permit issued": permit and permit.issued_on,
        "Permit ended": permit and permit.ended_on,
    }


def _public_parts(application: Application) -> dict[str, tuple[str, str]]:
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
            f"correction_{each.pk}": (f"Correction after: {each.inspection}", each.text)
            for each in actions.select_related("inspection")
        },
    }


def _is_filed(application: Application, roles: set[Role]) -> bool:
    return application.is_filed


def _has_work(application: Application, roles: set[Role]) -> bool:
    return application.state in BUILDING or (application.is_filed and application.inspections.exists())


def _is_decided(application: Application, roles: set[Role]) -> bool:
    return application.state in (*GRANTED, State.DISAPPROVED) or (
        application.is_filed and bool(_decision(application, roles))
    )


TABS = [
    Tab("application", "Application", modules="intake meetings drafts locations"),
    Tab("plan", "Plan", _is_filed, "plans guided review sheets information treatment"),
    Tab("permit", "Decision", _is_decided, "decisions"),
    Tab("construction", "Construction", _has_work, "construction inspections sign_off"),
    Tab("upkeep", "Maintenance", _is_filed, "maintenance reports transfers takeovers ponds"),
    Tab("money", "Money", _is_filed, "payments guarantees charges money"),
]


KINDS[KIND] = CaseKind(
    life=LIFE,
    subject=lambda case: Application.objects.defer("working_data").get(case=case),  # which can be vast
    standing=standing,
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
    facts=_facts,
    ways={
        "review": Way("Review the plan", (Role.ENGINEER,), "plan", route="review"),
        "guarantee": Way("See what must be posted", (Role.APPLICANT,), "money"),
        "fee": Way("See the fee, and how to pay", (Role.APPLICANT,), "money"),
        "answer": Way("Prepare your answer", (Role.APPLICANT,), "plan", route="revise"),
        "add_agreement": Way("Add the agreement", (Role.APPLICANT,), "plan", route="revise"),
        "agreement": Way(
            "Open the maintenance agreement", (Role.APPLICANT, *COUNTER), "upkeep", route="agreement"
        ),
        "case": Way("Decide", (Role.INSPECTOR,)),
    },
    states=[(State.DRAFT, "Meeting stage"), *((state, state.label) for state in (*FILED, State.STRUCK))],
    panels=[
        Panel("Your permit", "decisions/in_hand.html", _permit_in_hand),
        Panel("Construction", "construction/panel.html", site_panels.construction, tab="construction"),
        Panel("Inspections", "inspections/panel.html", site_panels.inspections, tab="construction"),
        Panel("Decision", "decisions/panel.html", _decision, tab="permit"),
        Panel("Approved drawings", "sheets/approved_panel.html", approved_panel, tab="permit"),
        Panel("Financial guarantee", "guarantees/panel.html", site_panels.guarantee, tab="money"),
        Panel("Request for information", "review/request_panel.html", _request, tab="plan"),
        Panel("Drawings and documents", "sheets/panel.html", files_panel, tab="plan"),
        Panel("What the maps show", "parcels/nearby.html", nearby_panel, tab="plan"),
        Panel("Plan and findings", "plans/panel.html", _findings, tab="plan"),
        Panel("Engineer's comments", "review/comments_panel.html", _comments, tab="plan"),
        Panel("Maintenance", "maintenance/panel.html", site_panels.maintenance, tab="upkeep"),
        Panel("In the inventory", "ponds/practices.html", practices_panel, tab="upkeep"),
        Panel("Off-site treatment", "off_site/panel.html", site_panels.off_site, tab="money"),
        Panel("Fee", "fees/panel.html", _fee, tab="money"),
        Panel("Application", "applications/panel.html", _details, tab="application"),
        Panel("On the map", "locations/panel.html", _on_the_map, tab="application"),
        Panel("Pre-application meeting", "meetings/panel.html", _meeting, tab="application"),
    ],
)
