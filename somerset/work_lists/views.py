"""The staff's home page, and their list of every case."""

from __future__ import annotations

from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import STAFF, User
from casework.cases.cover import all_staff, stood_in_for
from casework.cases.models import Case, Task
from casework.cases.page.tabs import Action, action_for
from casework.cases.ranking import AHEAD
from casework.cases.tasks import with_steps
from casework.deadlines.models import Deadline, office_calendar
from casework.localtime import today
from casework.pages import Page, page_of
from casework.query_cache import query_cache
from permits.applications.models import State
from somerset.work_lists.filters import CaseFilter
from somerset.work_lists.queries import NOT_PRESSING, page_for, sections

ALWAYS_SHOWN = {"legal": 6, "clocks": 3}  # the most rows of each section that may bear on a legal deadline
FEWEST_LEGAL_SHOWN = 2
# Once the other sections have filled the room, a pressing one has its fewest rows, and any other is a link.
ROOM_IN_ROWS, MOST_OF_A_SECTION, FEWEST_OF_A_SECTION = 5, 3, 2


class Section(NamedTuple):
    key: str
    title: str
    page: Page


def _may_hide_something_near(key: str, page: Page) -> bool:
    """Say whether a section has more rows, other than legal deadlines that are still far off."""
    return page.has_next and (key != "legal" or page[-1].due_on <= today() + AHEAD)


def _trim_far_off(legal: Page) -> None:
    """Trim the legal deadlines that are beyond the days that the page looks ahead, but for the nearest."""
    while len(legal) > FEWEST_LEGAL_SHOWN and legal[-1].due_on > today() + AHEAD:
        legal.pop()
        legal.has_next = True


def _add_cases_and_actions(items: list[Any], user: User) -> None:
    """Set each item's `case`, `assignee` and `action` for the template, without a query for each."""
    cases = Case.objects.only("kind", "number", "title", "assigned_to").in_bulk(
        {item.case_id for item in items if item.case_id}
    )
    staff = {member.pk: member for member in all_staff()}
    for item in items:
        item.case = cases.get(item.case_id)
        if item.case:
            item.assignee = staff.get(item.case.assigned_to_id)
            item.action = action_for(item.case, item.act, item.item, user.offices)
        elif page := page_for(user, item):
            item.action = Action("Open it", "", page)


def _sections_for(request: SignedInRequest) -> dict[str, tuple[str, QuerySet[Task]]]:
    """Return the user's sections, with only what is assigned to them if they ask. That never hides a legal
    deadline."""
    by_key = sections(request.user)
    if "assigned" not in request.GET:
        return by_key
    assigned = Q(case__assigned_to__in=[request.user, *stood_in_for(request.user)]) | Q(case=None)
    return {
        key: (title, tasks if key in ALWAYS_SHOWN else tasks.filter(assigned))
        for key, (title, tasks) in by_key.items()
    }


def _top_of(by_key: dict[str, tuple[str, QuerySet[Task]]]) -> tuple[list[Section], dict[str, str]]:
    """Return the first rows of each section that is shown, and the titles of those that are only links."""
    shown, linked, room = list[Section](), dict[str, str](), ROOM_IN_ROWS
    for key, (title, tasks) in by_key.items():
        if key in ALWAYS_SHOWN:
            shown.append(Section(key, title, Page(tasks, 1, ALWAYS_SHOWN[key])))
        elif key in NOT_PRESSING and room <= 0:
            linked[key] = title
        else:
            rows = MOST_OF_A_SECTION if room >= MOST_OF_A_SECTION else FEWEST_OF_A_SECTION
            shown.append(Section(key, title, Page(tasks, 1, rows)))
            room -= len(shown[-1].page)
    return [section for section in shown if section.page or section.key == "legal"], linked


@allow(*STAFF)
@query_cache()
def work(request: SignedInRequest) -> HttpResponse:
    """Show a member of staff their most urgent work, or with `?only=` all of one section."""
    by_key, only = _sections_for(request), request.GET.get("only", "")
    if only in by_key:
        title, tasks = by_key[only]
        shown, linked = [Section(only, title, page_of(request, tasks))], dict[str, str]()
    else:
        shown, linked = _top_of(by_key)
    hiding = {key for key, _, page in shown if _may_hide_something_near(key, page)}
    if only not in by_key:
        _trim_far_off(shown[0].page)
    _add_cases_and_actions([item for section in shown for item in section.page], request.user)
    context = {
        "sections": shown,
        "linked": linked,
        "only": only in by_key,
        "calendar": office_calendar(),
        "hiding": hiding,
        "bearing_on_the_law": ALWAYS_SHOWN,
        "offices": request.user.offices,
    }
    return render(request, "somerset/work_lists/work.html", context)


@allow(*STAFF)
@query_cache()
def all_cases(request: SignedInRequest) -> HttpResponse:
    """List every case that is before the Village, the newest first."""
    cases = Case.objects.visible_to(request.user).filter(before_village=True).exclude(state=State.DISCARDED)
    case_filter = CaseFilter(request.GET or None, cases.order_by("-id").listed())
    page = with_steps(page_of(request, case_filter.qs), request.user)
    first_periods = Deadline.objects.filter(
        case__in=[case.pk for case in page], clock="first_period", state__in=Deadline.OPEN
    )
    ends = dict(first_periods.values_list("case", "due_on"))
    for case in page:
        case.first_period_ends = ends.get(case.pk)
    context = {"filter": case_filter, "page": page, "calendar": office_calendar()}
    return render(request, "somerset/work_lists/all_cases.html", context)
