"""What a calendar program shows of a legal deadline."""

from django.test import Client
from icalendar import Calendar

from casework.accounts.models import Token


def test_an_event_says_what_follows_from_missing_its_day(story):
    feed = Client().get(f"/calendar/{Token.issue(story.inspector, 'calendar', 'Phone')}.ics").content
    words = " ".join(event["description"] for event in Calendar.from_ical(feed).walk("VEVENT"))
    assert "Deemed approved on July 8, 2027 unless" in words
