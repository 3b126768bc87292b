from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import render

from permits.applications.finding import find_application as find_application
from permits.applications.models import Application
from permits.drafts import tasklist
from permits.drafts.acts import open_with, start_application
from permits.intake.paper import receive_on_paper
from permits.plans.offers import offers_for
from somerset.core.accounts.access import SIGNED_IN, SignedInRequest, allow
from somerset.core.accounts.models import COUNTER
from somerset.core.acts.case_page import working_together
from somerset.core.acts.pages import act_page
from somerset.core.acts.reader import OpenActs
from somerset.core.acts.wrapper import Act
from somerset.core.pages import bind


def _opening(request: SignedInRequest, first: Act) -> HttpResponse:
    screening = request.GET.urlencode() or request.session.get("screening")
    form = bind(request, first.form, subject=None, initial={"screening": screening})
    if form.is_bound:
        request.session.pop("screening", None)
    return act_page(request, first, form, lambda **inputs: open_with(first, request.user, **inputs).case)


@allow(SIGNED_IN)
def start(request: SignedInRequest) -> HttpResponse:
    return _opening(request, start_application)


@allow(*COUNTER)
def enter_paper(request: SignedInRequest) -> HttpResponse:
    return _opening(request, receive_on_paper)


def task_list(request: SignedInRequest, application: Application) -> HttpResponse:
    roles = application.case.roles_of(request.user)
    context = {
        "acts": OpenActs(application, roles),
        **working_together(request.user, application.case, roles),
        "screening_query": urlencode(application.screening),
        "case": application.case,
        "subject": application,
        "meeting": application.meeting,
        "form_tasks": tasklist.form_tasks(application),
        "contact_tasks": tasklist.contact_tasks(application),
        "documents": tasklist.document_tasks(application),
        "unfinished": tasklist.unfinished(application),
        **offers_for(application, roles),
    }
    return render(request, "applications/task_list.html", context)
