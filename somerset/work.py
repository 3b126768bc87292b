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

ROWS_ON_HOME_PAGE = {"legal": 8, "overdue": 6, "week": 6, "undated": 4, "later": 3, "others": 3}
FEWEST_LEGAL_SHOWN = 2
PRESSING, NOT_PRESSING = ("legal", "overdue", "week"), ("later", "others")  # keys of sections
A_FULL_PAGE = 16  # after so many rows, a section that is not pressing is only a link


class Section(NamedTuple):
    key: str
    title: str
    page: Page


def _items(user: User) -> QuerySet[WorkItem]:
    """Return the work items on every case that this user is not barred from."""
    return WorkItem.objects.filter(free_to_work(user, "case"))


@cached
def _roles_worked(user: User) -> list[Role]:
    """Return the roles whose work this user sees as their own.

    The clerk also has the work of any role that nobody holds, so that none goes unseen."""
    held_roles = {role for member in all_staff() for role in member.offices} if user.is_clerk else set(STAFF)
    return [role for role in STAFF if role in user.offices or role not in held_roles]


def stood_in_for(user: User) -> list[User]:
    """Return the staff who are away and have this user as their stand-in."""
    return [member for member in all_staff() if member.covered_by == user.pk]


def work_of(user: User) -> QuerySet[WorkItem]:
    """Return a user's work items: those of their roles, and those assigned to anyone they stand in for."""
    roles = _roles_worked(user)
    is_theirs = Q(role__in=roles) & ~Q(shared_by__in=roles)
    for away in stood_in_for(user):
        is_theirs |= Q(role__in=away.offices, case__assigned_to=away, shared_by="")
    return _items(user).filter(is_theirs)


def sections(user: User, calendar: OfficeCalendar) -> dict[str, tuple[str, QuerySet[WorkItem]]]:
    """Divide the work that a user sees into sections, each a title and its items, by the section's key."""
    mine, week_ends = work_of(user), calendar.last_day(today(), WEEK)
    others = _items(user).filter(shared_by="")
    if user.reads_office_notes:
        others = others.exclude(role__in=[*_roles_worked(user), *[Role.COMMISSION] * user.is_clerk])
        if user.is_clerk:  # the clerk has a copy of these among their own work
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
    return key in PRESSING and page.has_next and page[-1].due_on <= today() + NEAR


def _arranged_for_home(page_sections: list[Section]) -> list[Section]:
    """Trim the sections for the home page, and give what is due today a section of its own.

    Neither legal deadlines that are months away nor a long list of what is overdue may push today's work off
    the screen."""
    pages = {section.key: section.page for section in page_sections}
    legal, week = pages["legal"], pages["week"]
    while len(legal) > FEWEST_LEGAL_SHOWN and legal[-1].due_on > today() + NEAR:
        legal.pop()
        legal.has_next = True
    due_today = Page([item for item in week if item.due_on == today()], 1, len(week))
    del week[: len(due_today)]
    return [page_sections[0], Section("today", "Due today", due_today), *page_sections[1:]]


def _add_cases_and_actions(items: list[Any], user: User) -> None:
    """Set each item's `case`, `assignee` and `action` for the template, without a query for each."""
    cases = Case.objects.only("kind", "number", "title", "assigned_to").in_bulk(
        {item.case_id for item in items}
    )
    staff = {member.pk: member for member in all_staff()}
    for item in items:
        item.case = cases[item.case_id]
        item.assignee = staff.get(item.case.assigned_to_id)
        item.action = action_for(item.case, item.act, item.item, user.offices)


@allow(*STAFF)
@query_cache()
def work(request: SignedInRequest) -> HttpResponse:
    """Show a member of staff their work: the top of every section, or with `?only=` all of one."""
    calendar = office_calendar()
    querysets, only = sections(request.user, calendar), request.GET.get("only", "")
    assigned = Q()
    if "assigned" in request.GET:
        assigned = Q(case__assigned_to__in=[request.user, *stood_in_for(request.user)])
    page_sections, linked = list[Section](), []
    for key in [only] if only in querysets else ROWS_ON_HOME_PAGE:
        title, items = querysets[key]
        if key != "legal":  # no filter may hide a legal deadline
            items = items.filter(assigned)
        if key == only:
            page_sections.append(Section(key, title, page_of(request, items)))
        elif key in NOT_PRESSING and sum(len(section.page) for section in page_sections) >= A_FULL_PAGE:
            linked.append((key, title))
        else:
            page_sections.append(Section(key, title, Page(items, 1, ROWS_ON_HOME_PAGE[key])))
    pressing = {key for key, _, page in page_sections if _may_hide_something_near(key, page)}
    if only not in querysets:
        page_sections = _arranged_for_home(page_sections)
    _add_cases_and_actions([item for section in page_sections for item in section.page], request.user)
    context = {
        "sections": page_sections,
        "linked": linked,
        "only": only in querysets,
        "calendar": calendar,
        "pressing": pressing,
        "near": NEAR,
    }
    return render(request, "somerset/work.html", context)
