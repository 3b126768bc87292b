"""Tell the case file what an application is, and what its page shows."""

from typing import Any

from django.http import HttpResponse

from permits.applications.life import FILED, LIFE
from permits.applications.models import KIND, Application, State, contacts_in_order
from permits.decisions.completeness import arrivals
from permits.decisions.overruling import DECISION_LETTERS
from permits.fees import ledger
from permits.guarantees.ledger import held
from permits.locations.acts import places
from permits.off_site.models import owed
from permits.pages import site_panels
from permits.pages.drafts import task_list
from permits.pages.standing import search_terms, standing
from permits.review.comments import visible_comments
from permits.review.findings import arranged, as_ruled, reviewed_findings
from somerset.core.accounts.access import SignedInRequest
from somerset.core.accounts.models import OFFICE, Role
from somerset.core.acts.case_page import case_page
from somerset.core.cases.kinds import KINDS, CaseKind, Panel, subject_of
from somerset.core.cases.models import Case

Shown = dict[str, Any] | None


def _page(request: SignedInRequest, case: Case) -> HttpResponse:
    if case.state == State.DRAFT and Role.APPLICANT in case.roles_of(request.user):
        return task_list(request, subject_of(case))
    return case_page(request, case, "applications/case.html")


def _decision(application: Application, roles: set[Role]) -> Shown:
    decision, prerequisites = application.decision, list(application.prerequisites.all())
    if not (decision or prerequisites):
        return None
    letters = application.case.letters.filter(
        kind__in=[*DECISION_LETTERS, "correction"], voided_on=None
    ).defer("html")
    letter = letters.last()
    if letter and letter.kind == "correction":
        letter = None
    return {
        "decision": decision,
        "permit": application.permit,
        "prerequisites": prerequisites,
        "letter": letter,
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
    entries = ledger.entries(application)
    return {
        "reports": application.payment_reports.filter(settled_on=None),
        "entries": entries,
        "reversible": [
            each
            for each in entries
            if each.kind in ledger.PAID and each.pk not in {row.reverses_id for row in entries}
        ],
        "balance": ledger.balance(application),
        "overpaid": -ledger.balance(application),
    }


def _details(application: Application, roles: set[Role]) -> Shown:
    return (
        {"contacts": contacts_in_order(application), "arrivals": arrivals(application)}
        if application.is_filed
        else None
    )


def _on_the_map(application: Application, roles: set[Role]) -> Shown:
    return (
        {"places": places(application)}
        if application.is_filed and roles & {Role.APPLICANT, *OFFICE}
        else None
    )


def _meeting(application: Application, roles: set[Role]) -> Shown:
    return None if application.imported else {"meeting": application.meeting}


def _if_permitted(lookups: str) -> str:
    """By way of the permit, so that a case with none does not ask for them."""
    return " ".join(f"permits__application__{each}" for each in lookups.split())


KINDS[KIND] = CaseKind(
    life=LIFE,
    subject=lambda case: Application.objects.get(case=case),
    standing=standing,
    search_terms=search_terms,
    public_terms=lambda application: (
        [] if application.state == State.STRUCK else [application.applicant_name]
    ),
    balances={
        "What is owed of the fee": ledger.balance,
        "What is owed for off-site costs": owed,
        "What the guarantee holds": held,
    },
    page=_page,
    label="Applications",
    states=[(State.DRAFT, "Meeting stage"), *((state, state.label) for state in (*FILED, State.STRUCK))],
    panels=[
        Panel(
            "Construction",
            "construction/panel.html",
            site_panels.construction,
            _if_permitted(
                "required_notices log_entries__correction shutdowns lots__parcel lots__split_from "
                "renewals__case as_builts__document disputed_misses sales"
            )
            + " permits__extensions versions__modification",
        ),
        Panel(
            "Inspections",
            "inspections/panel.html",
            site_panels.inspections,
            "inspections__correction inspections__photographs inspections__corrective_actions__photographs",
        ),
        Panel(
            "Decision",
            "decisions/panel.html",
            _decision,
            "decisions__by decisions__version decisions__made_in prerequisites",
        ),
        Panel(
            "Financial guarantee",
            "guarantees/panel.html",
            site_panels.guarantee,
            "guarantee instruments guarantee_entries__instrument guarantee_entries__reversal",
        ),
        Panel("Request for information", "review/request_panel.html", _request, "requests"),
        Panel(
            "Plan and findings",
            "plans/panel.html",
            _findings,
            "versions__recommendations__by versions__submittal dispositions__by",
        ),
        Panel(
            "Engineer's comments",
            "review/comments_panel.html",
            _comments,
            "comments",
        ),
        Panel(
            "Maintenance",
            "maintenance/panel.html",
            site_panels.maintenance,
            "practices plan_documents__document agreements__document recordings__agreement responsibilities",
        ),
        Panel(
            "Off-site treatment",
            "off_site/panel.html",
            site_panels.off_site,
            "treatments__facility treatments__determinations charges__reversal",
        ),
        Panel("Fee", "fees/panel.html", _fee, "ledger payment_reports"),
        Panel("Application", "applications/panel.html", _details, "contacts"),
        Panel("On the map", "locations/panel.html", _on_the_map, "locations"),
        Panel("Pre-application meeting", "meetings/panel.html", _meeting, "meetings"),
    ],
)
