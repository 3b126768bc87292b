"""Starting an application, online or from paper, and a draft's task list."""

from __future__ import annotations

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import COUNTER, Role
from casework.acts.views import act_page
from casework.acts.wrapper import Act
from casework.cases.page.context import OpenActs
from casework.cases.page.view import working_together
from casework.pages import bind
from permits.applications.acts.drafts import open_application, start_application
from permits.applications.acts.paper import receive_on_paper
from permits.applications.models import Application
from permits.applications.task_list import (
    MEETING,
    Task,
    contact_tasks,
    document_tasks,
    engineer_of,
    form_tasks,
    is_a_homeowners,
    owners_tasks,
    unfinished_tasks,
)
from permits.plans.import_suggestions import offers_for
from permits.plans.required_documents import SKETCH
from permits.plans.versions import working_documents
from permits.screening.answers import query_of, saved_answers
from standards.exemptions import thresholds_missed


def _opening_page(request: SignedInRequest, first: Act[Application]) -> HttpResponse:
    """Show or handle the form of an act that opens a case, with any answers from the screening."""
    screening = request.GET.urlencode() or request.session.get("screening")
    form = bind(request, first.form, subject=None, initial={"screening": screening})
    if form.is_bound:
        request.session.pop("screening", None)
    return act_page(
        request, first, form, lambda **inputs: open_application(first, request.user, **inputs).case
    )


@allow(SIGNED_IN)
def start(request: SignedInRequest) -> HttpResponse:
    return _opening_page(request, start_application)


@allow(*COUNTER)
def enter_paper(request: SignedInRequest) -> HttpResponse:
    return _opening_page(request, receive_on_paper)


def _owners_part(application: Application, engineer: str, unfinished: list[Task]) -> dict[str, Any]:
    own = owners_tasks(application, engineer)
    titles = {MEETING, *(task.title for task in own)}
    return {
        "own_tasks": own,
        "own_left": sum(not task.done for task in own) + (application.meeting is None),
        "engineers_left": any(task.title not in titles for task in unfinished),
        "sketches": working_documents(application).filter(item=SKETCH),
        "thresholds": thresholds_missed(saved_answers(application.screening), application.case.edition),
    }


def _wants_every_task(request: SignedInRequest, application: Application) -> bool:
    """Say whether the owner chose the whole list. The choice is kept, since each save comes back here."""
    key = f"every_task_{application.case_id}"
    if "every_task" in request.GET:
        request.session[key] = request.GET["every_task"] != "0"
    return bool(request.session.get(key))


def task_list(request: SignedInRequest, application: Application) -> HttpResponse:
    """Show a draft's task list, which is its case page for the applicant. A homeowner, or anyone who has an
    engineer on the case, is shown only their own part until they ask for all."""
    roles, engineer = application.case.roles_of(request.user), engineer_of(application)
    unfinished = unfinished_tasks(application)
    context = {
        "acts": OpenActs(application, roles),
        **working_together(request.user, application.case, roles),
        "screening_query": query_of(application.screening),
        "case": application.case,
        "subject": application,
        "meeting": application.meeting,
        "engineer": engineer,
        "unfinished": unfinished,
    }
    leaves_the_plan = Role.LEAD in roles and (engineer or is_a_homeowners(application))
    if leaves_the_plan and not _wants_every_task(request, application):
        context |= _owners_part(application, engineer, unfinished)
        return render(request, "permits/applications/owners_tasks.html", context)
    context |= {
        "has_own_part": leaves_the_plan,
        "form_tasks": form_tasks(application),
        "contact_tasks": contact_tasks(application),
        "documents": document_tasks(application),
        **offers_for(application, roles),
    }
    return render(request, "permits/applications/task_list.html", context)
