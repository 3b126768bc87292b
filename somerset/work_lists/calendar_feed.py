"""The iCalendar feed of a member of staff's deadlines."""

from datetime import date
from hashlib import sha256

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from casework.accounts.access import PUBLIC, allow
from casework.accounts.models import Token
from casework.cases.models import NO_DAY
from casework.cases.ranking import RankedTasks
from casework.localtime import now, today
from casework.query_cache import query_cache
from casework.words import day
from ordinance.names import NAMES
from somerset.work_lists.queries import page_for, work_of

MOST_IN_FEED = 1000


@allow(PUBLIC)
@query_cache()
def calendar_feed(request: HttpRequest, token: str) -> HttpResponse:
    """Send the token's holder their dated work as an iCalendar feed, for a calendar program."""
    from icalendar import Calendar, Event, Timezone  # imported late: most processes never need it

    if (user := Token.holder(token, Token.Use.CALENDAR)) is None or not user.offices:
        raise Http404
    feed = Calendar(
        {
            "version": "2.0",
            "prodid": f"-//{NAMES.post_office}//Storm water permits//EN",
            "x-wr-calname": "Storm water deadlines",
        }
    )
    feed.add_component(Timezone.from_tzid(settings.TIME_ZONE, first_date=today()))  # a feed may not be empty
    for item in RankedTasks(work_of(user).filter(due_on__lt=NO_DAY).select_related("case"))[:MOST_IN_FEED]:
        link = settings.PORTAL_URL + (page_for(user, item) or reverse("work"))
        on: date = max(item.due_on, today())  # what is overdue stays in sight
        late = f"Overdue since {day(item.due_on)}: " if on != item.due_on else ""
        event = Event()
        uid = sha256(f"{link} {item.role} {item.text} {item.due_on}".encode()).hexdigest()
        for name, value in (
            ("uid", uid),
            ("dtstamp", now()),
            ("dtstart", on),
            ("summary", f"{late}{item.text} {item.about}"),
            ("description", f"{item.consequence}\n{link}".strip()),
            ("transp", "TRANSPARENT"),
        ):
            event.add(name, value)
        feed.add_component(event)
    return HttpResponse(feed.to_ical(), content_type="text/calendar; charset=utf-8")
