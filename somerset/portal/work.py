"""What each member of staff must do, across every kind of case: their home page, digest and calendar."""

from datetime import date, time
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from somerset.core.accounts.access import PUBLIC, SignedInRequest, allow
from somerset.core.accounts.models import STAFF, Role, Token, User
from somerset.core.cases.models import LAST_IN_QUEUE, WorkItem, free_to_work
from somerset.core.clocks.calendar import OfficeCalendar, Period
from somerset.core.clocks.models import office_calendar
from somerset.core.localtime import now, today
from somerset.core.notices.outbox import notify
from somerset.core.pages import Page, page_of
from somerset.core.words import day

WEEK, DIGEST_AT = Period(5, business=True), time(7)
SHOWN_AT_HOME, MOST_IN_DIGEST, MOST_IN_FEED = 8, 50, 1000


def _items(user: User) -> QuerySet[WorkItem]:
    return WorkItem.objects.filter(free_to_work(user, "case"))


def _shown(items: QuerySet[WorkItem]) -> QuerySet[WorkItem, Any]:
    return items.values(
        "case_id",
        "role",
        "text",
        "due_on",
        "business",
        "case__number",
        "case__title",
        "case__assigned_to__name",
    )


def _mine(user: User) -> QuerySet[WorkItem]:
    return _items(user).filter(role__in=user.offices).exclude(shared_by__in=user.offices)


def sections(user: User, calendar: OfficeCalendar) -> dict[str, tuple[str, QuerySet[WorkItem]]]:
    mine, week_ends = _mine(user), calendar.last_day(today(), WEEK)
    others = _items(user).filter(shared_by="")
    if user.reads_office_notes:
        others = others.exclude(role__in=[*user.offices, *[Role.COMMISSION] * user.is_clerk])
    else:
        others = others.filter(kind="appeal", role=Role.CLERK)
    return {
        "overdue": ("Overdue", mine.filter(due_on__lt=today())),
        "week": ("Due this week", mine.filter(due_on__range=(today(), week_ends))),
        "undated": ("To do, with no deadline", mine.filter(due_on=LAST_IN_QUEUE)),
        "later": ("Due later", mine.filter(due_on__gt=week_ends, due_on__lt=LAST_IN_QUEUE)),
        "others": (
            "Waiting on others",
            others,
        ),
    }


@allow(*STAFF)
def work(request: SignedInRequest) -> HttpResponse:
    calendar = office_calendar()
    found, only = sections(request.user, calendar), request.GET.get("only", "")
    assigned = Q(case__assigned_to=request.user) if "assigned" in request.GET else Q()
    shown = [
        (key, title, page_of(request, rows) if only in found else Page(rows, 1, SHOWN_AT_HOME))
        for key, (title, items) in found.items()
        if only not in found or key == only
        for rows in [_shown(items.filter(assigned))]
    ]
    context = {
        "sections": shown,
        "only": only in found,
        "calendar": calendar,
        "undated": LAST_IN_QUEUE,
    }
    return render(request, "portal/work.html", context)


def _digest(user: User) -> str:
    parts = []
    for title, items in list(sections(user, office_calendar()).values())[:2]:
        page = Page(items.select_related("case"), 1, MOST_IN_DIGEST)
        lines = [f"- {day(each.due_on)}, {each.case}\n  {each.text}\n  {each.case.link}" for each in page]
        parts += [title, *lines, *["More are on your home page."] * page.has_next, ""] if page else []
    return "\n".join(parts)


def send_digests() -> None:
    """Once each business day, to those who have something due."""
    waiting = User.objects.holding(*STAFF).filter(wants_digest=True).exclude(digest_sent_on=today())
    if now().time() < DIGEST_AT or not waiting or office_calendar().closed_for(today()):
        return
    for user in waiting:
        with transaction.atomic():
            if waiting.filter(pk=user.pk).update(digest_sent_on=today()) and (text := _digest(user)):
                notify(
                    [user.email],
                    f"Your storm water work for {day(today())}",
                    f"{text}\nAll your work: {settings.PORTAL_URL}{reverse('work')}",
                )


@allow(PUBLIC)
def calendar_feed(request: HttpRequest, token: str) -> HttpResponse:
    from icalendar import Calendar, Event  # imported late: most processes never need it

    if (user := Token.holder(token, Token.Use.CALENDAR)) is None or not user.offices:
        raise Http404
    feed = Calendar(
        {
            "version": "2.0",
            "prodid": "-//Somerset//Storm water permits//EN",
            "x-wr-calname": "Storm water deadlines",
        }
    )
    for item in _mine(user).filter(due_on__lt=LAST_IN_QUEUE).select_related("case")[:MOST_IN_FEED]:
        on: date = max(item.due_on, today())  # what is overdue stays in sight
        late = f"Overdue since {day(item.due_on)}: " * (on != item.due_on)
        event = Event()
        uid = sha256(f"{item.case.link} {item.role} {item.text} {item.due_on}".encode()).hexdigest()
        for name, value in (
            ("uid", uid),
            ("dtstamp", now()),
            ("dtstart", on),
            ("summary", f"{late}{item.text} {item.case}"),
            ("description", item.case.link),
            ("transp", "TRANSPARENT"),
        ):
            event.add(name, value)
        feed.add_component(event)
    return HttpResponse(feed.to_ical(), content_type="text/calendar; charset=utf-8")
