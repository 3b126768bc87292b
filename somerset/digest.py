"""The morning e-mail of what is overdue and coming due."""

from datetime import time

from django.conf import settings
from django.db import transaction
from django.urls import reverse

from casework.accounts.models import STAFF, User
from casework.deadlines.calendar import WEEK
from casework.deadlines.models import office_calendar
from casework.letters.outbox import notify
from casework.localtime import now, today
from casework.pages import Page
from casework.words import day
from somerset.work import sections

DIGEST_AT, MOST_IN_DIGEST = time(7), 50


def _digest(user: User) -> str:
    parts = []
    calendar = office_calendar()
    for title, items in list(sections(user, calendar).values())[:3]:
        near = items.filter(due_on__lte=calendar.last_day(today(), WEEK))
        page = Page(near.select_related("case"), 1, MOST_IN_DIGEST)
        lines = [
            f"- {day(each.due_on)}, {each.case}\n  {each.text} {each.consequence}\n  {each.case.link}"
            for each in page
        ]
        if page.has_next:
            lines.append("More are on your home page.")
        if lines:
            parts += [title, *lines, ""]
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
