"""The pages that list the plan data's subjects, and its download as a workbook."""

from io import BytesIO
from typing import Any

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import Role
from ordinance.phrases import fill
from permits.applications.models import Application
from permits.applications.shortcuts import find_application
from permits.plans.acts.guided import save_plan_page
from permits.plans.guided.editing import NEW, can_say_none, has_said_none, items_of
from permits.plans.guided.order import following, form_url, lacks_a_stage, subject_url, url_after
from permits.plans.guided.proposals import off_site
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
from standards.choices import PracticeKind, Stage
from standards.drainage import Node
from standards.findings import Finding, Status
from standards.hydrology.network import title_of
from standards.importers.workbook_writer import write_workbook
from standards.questions.base import PRACTICES, PlanSubject
from standards.questions.rows import Data
from standards.questions.subjects import SUBJECTS


def _summary(page: PlanSubject, row: Data) -> str:
    """Describe a row under its name on a list."""
    kind = PracticeKind(row["kind"]).label if row.get("kind") else ""
    facts = (
        kind or (page.key == PRACTICES and row.get("stage") != Stage.PRE and "Kind not given"),
        row.get("stage") and Stage(row["stage"]).label,
        row.get("off_site") and "Off site",
        row.get("drains_to") and f"Drains to {row['drains_to']}",
    )
    return " ".join(f"{fact}." for fact in facts if fact)


def _go_on(
    request: SignedInRequest, pk: int, page: PlanSubject, data: Data, findings: list[ReviewedFinding]
) -> HttpResponse:
    """Lead on to the next page, with a word about anything on the last that falls short or is doubted."""
    if lacks_a_stage(page, data):
        return redirect(form_url(pk, f"{page.key}-{NEW}"))
    if count := sum(reviewed.status in (Status.FAIL, Status.REVIEW) for reviewed in findings):
        words = "1 finding needs" if count == 1 else f"{count} findings need"
        link = format_html('<a href="{}">See the findings on “{}”</a>', request.path, page.title)
        messages.warning(request, format_html("{} attention. {}, now or later.", words, link))
    return redirect(url_after(pk, page, data))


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
            "url": subject_url(pk, page),
            "started": page.key in data or bool(page.listed and items_of(data, page)),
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
    data = page_context["data"] or {}
    items = items_of(data, page) if page.listed else {}
    every = findings_without_notes(application, preview(application, data)) if items or name in data else []
    findings = [reviewed for reviewed in every if reviewed.finding.rule in page.rules]
    if "onward" in request.GET:
        return _go_on(request, pk, page, data, findings)
    table = page.tables[0] if page.listed else None
    said_none = page.listed and has_said_none(data, page)
    context = {
        "page": page,
        "intro": fill(page.intro, application.case.edition),
        "table": table,
        "items": [(f"{name}-{key}", row, _summary(page, row)) for key, row in items.items()],
        "said_none": said_none,
        "can_say_none": table and table.asks_any and not said_none and can_say_none(data, page),
        "proposal": name == "subcatchments" and off_site(data),
        "form_url": form_url(pk, f"{name}-{NEW}" if page.listed else name),
        **findings_context(findings),
        "following": following(page),
        "following_url": url_after(pk, page, data),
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
