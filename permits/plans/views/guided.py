"""The pages that list the plan data's subjects, and its download as a workbook."""

from io import BytesIO
from typing import Any

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import Role
from ordinance.phrases import fill
from permits.applications.models import Application
from permits.applications.shortcuts import find_application
from permits.plans.acts.guided import save_plan_page
from permits.plans.guided.editing import NEW, items_of
from permits.plans.import_suggestions import offers_for
from permits.plans.versions import preview, working_copy_page
from permits.plans.working_data import EDITORS, unrecorded_data, working_data
from permits.review.findings import (
    WORST_FIRST,
    ReviewedFinding,
    Verdict,
    findings_context,
    findings_without_notes,
    needing_a_person,
)
from standards.choices import Stage
from standards.drainage import Node
from standards.findings import Finding
from standards.hydrology.network import title_of
from standards.importers.workbook_writer import write_workbook
from standards.questions.base import PlanSubject
from standards.questions.subjects import SUBJECTS


def _form_url(application: Application, item: str) -> str:
    return reverse("act", args=[application.case_id, "save_plan_page", item])


def _subject_url(application: Application, subject: PlanSubject) -> str:
    if subject.listed:
        return reverse("plan_subject", args=[application.case_id, subject.key])
    return _form_url(application, subject.key)


def _worst_on(page: PlanSubject, data: dict[str, Any], findings: list[ReviewedFinding]) -> Verdict | None:
    rows = items_of(data, page).values() if page.listed else []
    nodes = {title_of(Node.model_validate({"name": row["name"], "stage": row.get("stage")})) for row in rows}

    def is_own(finding: Finding) -> bool:
        """Say whether a finding is this page's. Of the recomputed hydrology, only its own nodes' are."""
        return (
            finding.subject in nodes if finding.rule == "recomputed_hydrology" else finding.rule in page.rules
        )

    return min(
        (reviewed.verdict for reviewed in findings if is_own(reviewed.finding)),
        key=WORST_FIRST.index,
        default=None,
    )


def find_working_copy(request: SignedInRequest, pk: int) -> tuple[Application, set[Role], dict[str, Any]]:
    """Return the application, the user's roles, and the context of any page of their working copy."""
    application, roles = find_application(request, pk, *EDITORS)
    is_applicant = Role.APPLICANT in roles
    if not (is_applicant or application.is_filed):
        raise Http404
    context = {
        "case": application.case,
        "subject": application,
        "for_applicant": is_applicant,
        "data": working_data(application, roles),
        "unrecorded": not is_applicant and unrecorded_data(application),
        "back": working_copy_page(application) if is_applicant else reverse("review", args=[pk]),
    }
    return application, roles, context


@allow(SIGNED_IN)
def plan_data(request: SignedInRequest, pk: int) -> HttpResponse:
    application, roles, context = find_working_copy(request, pk)
    if not save_plan_page.open_to(application, roles):
        return redirect(application.case)
    data = context["data"] or {}
    attention = needing_a_person(findings_without_notes(application, preview(application, context["data"])))
    pages = [
        {
            "page": page,
            "url": _subject_url(application, page),
            "started": page.key in data,
            "verdict": _worst_on(page, data, attention),
        }
        for page in SUBJECTS.values()
    ]
    return render(
        request,
        "permits/plans/guided/plan_data.html",
        context | offers_for(application, roles) | {"pages": pages},
    )


@allow(SIGNED_IN)
def subject_page(request: SignedInRequest, pk: int, name: str) -> HttpResponse:
    """Show what one subject of the plan data holds, and its findings."""
    application, roles, page_context = find_working_copy(request, pk)
    if (page := SUBJECTS.get(name)) is None:
        raise Http404
    if not save_plan_page.open_to(application, roles):
        return redirect(application.case)
    data, order = page_context["data"] or {}, list(SUBJECTS.values())
    findings = findings_without_notes(application, preview(application, data)) if name in data else []
    following = next(iter(order[order.index(page) + 1 :]), None)
    onward = _subject_url(application, following) if following else reverse("working_findings", args=[pk])
    items = items_of(data, page) if page.listed else {}
    context = {
        "page": page,
        "intro": fill(page.intro, application.case.edition),
        "table": page.tables[0] if page.listed else None,
        "items": [
            (f"{name}-{key}", row, row.get("stage") and Stage(row["stage"]).label)
            for key, row in items.items()
        ],
        "said_none": data.get(name) == [],
        "form_url": _form_url(application, f"{name}-{NEW}" if page.listed else name),
        **findings_context([reviewed for reviewed in findings if reviewed.finding.rule in page.rules]),
        "following": following,
        "following_url": onward,
    }
    return render(request, "permits/plans/guided/subject.html", page_context | context)


@allow(SIGNED_IN)
def workbook(request: SignedInRequest, pk: int) -> FileResponse:
    application, _, context = find_working_copy(request, pk)
    blank = "blank" in request.GET
    name = "Plan data" if blank else f"{' '.join(application.case.title.replace('/', ' ').split())} plan data"
    return FileResponse(
        BytesIO(write_workbook({} if blank else context["data"] or {}, application.case.edition)),
        as_attachment=True,
        filename=f"{name}.xlsx",
    )
