"""Which work items each member of staff sees, across every kind of case."""

from django.db.models import Q, QuerySet

from casework.accounts.models import STAFF, Role, User
from casework.cases.conflicts_of_interest import all_staff
from casework.cases.models import LAST_IN_QUEUE, WorkItem, free_to_work
from casework.deadlines.calendar import WEEK, OfficeCalendar
from casework.deadlines.clocks import CLOCKS
from casework.localtime import today
from casework.query_cache import cached

PRESSING, NOT_PRESSING = ("legal", "overdue", "week"), ("later", "others")  # keys of sections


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
