"""What each member of staff must do, across every kind of case."""

from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import STAFF, Role, User
from casework.cases.conflicts_of_interest import all_staff
from casework.cases.models import LAST_IN_QUEUE, Case, WorkItem, free_to_work
from casework.cases.page.tabs import action_for
from casework.cases.work_items import NEAR
from casework.deadlines.calendar import WEEK, OfficeCalendar
from casework.deadlines.clocks import CLOCKS
from casework.deadlines.models import office_calendar
from casework.localtime import today
from casework.pages import Page, page_of
from casework.query_cache import cached, query_cache

SHOWN_AT_HOME = {"legal": 8, "overdue": 6, "week": 6, "undated": 4, "later": 3, "others": 3}
FEWEST_LEGAL_SHOWN = 2
NOT_PRESSING, A_FULL_PAGE = ("later", "others"), 16  # after so many rows, those sections are only links


class Section(NamedTuple):
    key: str
    title: str
    page: Page


def _items(user: User) -> QuerySet[WorkItem]:
    return WorkItem.objects.filter(free_to_work(user, "case"))


@cached
def _roles_worked(user: User) -> list[Role]:
    """The clerk also has the work of any role that nobody holds, so that none goes unseen."""
    held = {role for each in all_staff() for role in each.offices} if user.is_clerk else set(STAFF)
    return [role for role in STAFF if role in user.offices or role not in held]


def _stood_in_for(user: User) -> list[User]:
    return [each for each in all_staff() if each.covered_by == user.pk]


def work_of(user: User) -> QuerySet[WorkItem]:
    roles = _roles_worked(user)
    theirs = Q(role__in=roles) & ~Q(shared_by__in=roles)
    for away in _stood_in_for(user):
        theirs |= Q(role__in=away.offices, case__assigned_to=away, shared_by="")
    return _items(user).filter(theirs)


def sections(user: User, calendar: OfficeCalendar) -> dict[str, tuple[str, QuerySet[WorkItem]]]:
    mine, week_ends = work_of(user), calendar.last_day(today(), WEEK)
    others = _items(user).filter(shared_by="")
    if user.reads_office_notes:
        others = others.exclude(role__in=[*_roles_worked(user), *[Role.COMMISSION] * user.is_clerk])
        if user.is_clerk:  # who has a copy of each of these
            shared = [clock.act for clock in CLOCKS.values() if clock.with_the_clerk]
            others = others.exclude(Q(is_alert=True) | Q(act__in=shared))
    else:
        others = others.filter(kind="appeal", role=Role.CLERK)
    legal, mine = mine.exclude(consequence=""), mine.filter(consequence="")
    return {
        "legal": ("Legal deadlines", legal),
        # The newest first, or old chores would hide what has just been missed.
        "overdue": ("Overdue", mine.filter(due_on__lt=today()).reverse()),
        "week": ("This week", mine.filter(due_on__range=(today(), week_ends))),
        "undated": ("To do, with no deadline", mine.filter(due_on=LAST_IN_QUEUE)),
        "later": ("Due later", mine.filter(due_on__gt=week_ends, due_on__lt=LAST_IN_QUEUE)),
        "others": ("Waiting on others", others),
    }


def _may_hide_something_near(key: str, page: Page) -> bool:
    return key in ("legal", "overdue", "week") and page.has_next and page[-1].due_on <= today() + NEAR


def _at_home(shown: list[Section]) -> list[Section]:
    """Neither legal deadlines that are months away nor a long list of what is overdue may push today's
    work off the screen."""
    pages = {each.key: each.page for each in shown}
    legal, week = pages["legal"], pages["week"]
    while len(legal) > FEWEST_LEGAL_SHOWN and legal[-1].due_on > today() + NEAR:
        legal.pop()
        legal.has_next = True
    due_today = Page([each for each in week if each.due_on == today()], 1, len(week))
    del week[: len(due_today)]
    return [shown[0], Section("today", "Due today", due_today), *shown[1:]]


def _add_cases_and_actions(rows: list[Any], user: User) -> None:
    cases = Case.objects.only("kind", "number", "title", "assigned_to").in_bulk(
        {item.case_id for item in rows}
    )
    staff = {each.pk: each for each in all_staff()}
    for item in rows:
        item.case = cases[item.case_id]
        item.assignee = staff.get(item.case.assigned_to_id)
        item.action = action_for(item.case, item.act, item.item, user.offices)


@allow(*STAFF)
@query_cache()
def work(request: SignedInRequest) -> HttpResponse:
    calendar = office_calendar()
    found, only = sections(request.user, calendar), request.GET.get("only", "")
    assigned = Q()
    if "assigned" in request.GET:
        assigned = Q(case__assigned_to__in=[request.user, *_stood_in_for(request.user)])
    shown, linked = list[Section](), []
    for key in [only] if only in found else SHOWN_AT_HOME:
        title, items = found[key]
        if key != "legal":  # which no filter may hide
            items = items.filter(assigned)
        if key == only:
            shown.append(Section(key, title, page_of(request, items)))
        elif key in NOT_PRESSING and sum(len(each.page) for each in shown) >= A_FULL_PAGE:
            linked.append((key, title))
        else:
            shown.append(Section(key, title, Page(items, 1, SHOWN_AT_HOME[key])))
    pressing = {key for key, _, page in shown if _may_hide_something_near(key, page)}
    if only not in found:
        shown = _at_home(shown)
    _add_cases_and_actions([item for each in shown for item in each.page], request.user)
    context = {
        "sections": shown,
        "linked": linked,
        "only": only in found,
        "calendar": calendar,
        "pressing": pressing,
        "near": NEAR,
    }
    return render(request, "somerset/work.html", context)
