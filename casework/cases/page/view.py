"""What a case's page shows to one person: a short overview, and a tab for each part of the case."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import prefetch_related_objects
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from casework.accounts.access import SignedInRequest
from casework.accounts.models import OFFICE, Role, User
from casework.acts.wrapper import ACTS
from casework.cases.kinds import KINDS, subject_of
from casework.cases.locks import lock_case
from casework.cases.models import Case, Event, audiences
from casework.cases.page.context import CasePageContext, Duty, OpenActs, left_off
from casework.cases.page.navigation import navigation
from casework.cases.page.overview import overview
from casework.cases.page.tabs import tabs_of
from casework.cases.tasks import seen_by, tasks_on
from casework.cases.upgrading import upgrade
from casework.deadlines.models import Deadline, office_calendar
from casework.pages import page_of

MOST_DUTY_BUTTONS, EVENTS_A_PAGE = 2, 40


def working_together(user: User, case: Case, roles: set[Role]) -> dict[str, Any]:
    """Return the context that shows a case's parties, invitations and messages."""
    in_touch = roles & {Role.APPLICANT, *OFFICE}
    sees_parties = in_touch and (case.number or Role.APPLICANT in roles)
    return {
        "parties": case.parties.select_related("user") if sees_parties else [],
        "invitations": case.invitations.all() if Role.APPLICANT in roles else [],
        "case_messages": case.messages.select_related("by", "document") if in_touch else [],
        "form_drafts": left_off(case, user),
    }


def _correctable(events: list[Event]) -> set[int]:
    """Return the ids of the events that get a "This is wrong" link: one for each act that a person did and
    that still stands, its first or else its letter."""
    first: dict[tuple[str, datetime, int | None], int] = {}
    for event in sorted(events, key=lambda event: ("letter" in event.data, event.sequence)):
        if event.name in ACTS and not event.struck_on:
            first.setdefault((event.name, event.recorded_at, event.undo_record_id), event.pk)
    return set(first.values())


def _deadlines(page: CasePageContext) -> dict[str, Any]:
    still_running_first = sorted(page.legal, key=lambda deadline: deadline.state not in Deadline.OPEN)
    work = seen_by(page.roles, page.work_with(page.related_cases()))
    return {
        "deadlines": [Duty(deadline) for deadline in still_running_first],
        "tasks": [page.task(item) for item in work],
    }


def _letters(page: CasePageContext) -> dict[str, Any]:
    may_see = audiences(page.roles)
    return {
        "letters": page.case.letters.filter(audience__in=may_see).defer("html").reverse(),
        "documents": page.case.documents.filter(audience__in=may_see, letter=None, preview="").reverse(),
        "photographs": page.case.documents.filter(audience__in=may_see).exclude(preview="").reverse(),
    }


def _messages(page: CasePageContext) -> dict[str, Any]:
    emails = page.case.emails.defer("text", "headers") if page.roles & set(OFFICE) else None
    return working_together(page.request.user, page.case, page.roles) | {"emails": emails}


def _history(page: CasePageContext) -> dict[str, Any]:
    events = page_of(page.request, page.events, EVENTS_A_PAGE)
    return {
        "page": events,
        "events": events,
        "correctable": _correctable(events) if "strike_entry" in page.acts else (),
    }


OWN_CONTEXT: dict[str, Callable[[CasePageContext], dict[str, Any]]] = {
    "": overview,
    "deadlines": _deadlines,
    "messages": _messages,
    "letters": _letters,
    "history": _history,
}


def case_page(request: SignedInRequest, case: Case, template: str) -> HttpResponse:
    """Show the tab that the address names. `template` is the kind's own overview."""
    if case.awaits_upgrade:  # and no sweep has reached it yet
        with transaction.atomic():
            upgrade(case := lock_case(case.pk))
    subject, roles = subject_of(case), case.roles_of(request.user)
    slug = request.resolver_match.kwargs.get("tab", "") if request.resolver_match else ""
    if slug not in {tab.slug for tab in tabs_of(case)}:
        raise Http404
    tabs = [tab for tab in tabs_of(case) if tab.reached(subject, roles)]
    tab = next((reached for reached in tabs if reached.slug == slug), None)
    if tab is None:
        return redirect(case)
    page = CasePageContext(request, case, subject, roles, OpenActs(subject, roles), tasks_on(case))
    panels = []
    for panel in KINDS[case.kind].panels:
        if panel.tab == slug and (shown := panel.context(subject, roles)) is not None:
            prefetch_related_objects([subject], *panel.reads.split())
            panels.append({"panel": panel, **shown})
    offers = KINDS[case.kind].openings if tab.lists_openings else []
    context = {
        "case": case,
        "subject": subject,
        "roles": roles,
        "calendar": office_calendar,
        "acts": page.acts,
        "tab": tab,
        **navigation(page, tabs, tab),
        "panels": panels,
        "buttons": page.buttons(page.own[:MOST_DUTY_BUTTONS], slug) if slug else [],
        "more_acts": page.acts.placed("more", slug),
        "openings": [opening for offer in offers for opening in offer(subject, roles)],
    }
    if slug in OWN_CONTEXT:
        context |= OWN_CONTEXT[slug](page)
        return render(request, f"casework/cases/{slug}.html" if slug else template, context)
    return render(request, "casework/cases/tab.html", context)
