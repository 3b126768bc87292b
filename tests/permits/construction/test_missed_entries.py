"""A missed entry in the erosion log, and later reports that would erase it."""

from datetime import date, time
from decimal import Decimal

import pytest

from casework.acts.forms import NeedsConfirmation
from casework.localtime import today
from permits.construction.acts import log, notices
from permits.construction.acts.misses import rule_on_miss
from permits.construction.deadlines.log import owed_entries
from tests.support import duties


@pytest.fixture
def missed(permitted, at):
    """The entry after a rain was due on March 3, and the weekly one on March 8."""
    permitted.begin_work()
    at("2027-03-02")
    log.record_rain(permitted.application, permitted.applicant, inches=Decimal(1), on=today(), at=time(6))
    at("2027-03-10")
    return permitted


def misses(story):
    return [entry.due_on.day for entry in owed_entries(story.application) if entry.missed]


ERASERS = [
    (log.record_rain, {"inches": Decimal(0), "on": date(2027, 3, 2), "at": time(6)}, [8]),
    (notices.notify_completion, {"completed_on": date(2027, 3, 5)}, [3]),
]


@pytest.mark.parametrize(("act", "inputs", "left"), ERASERS)
def test_a_permittee_cannot_erase_a_miss_until_staff_confirm(missed, act, inputs, left):
    act(missed.application, missed.applicant, **inputs)
    assert (misses(missed), "disputed_miss" in duties(missed)) == ([3, 8], True)
    rule_on_miss(
        missed.application,
        missed.inspector,
        miss=missed.application.disputed_misses.get(),
        outcome="excused",
        reason="Seen.",
    )
    assert (misses(missed), "disputed_miss" in duties(missed)) == (left, False)


@pytest.mark.parametrize(("act", "inputs", "left"), ERASERS)
def test_staff_who_erase_a_miss_confirm_it_and_the_history_shows_it(missed, act, inputs, left):
    with pytest.raises(NeedsConfirmation, match="missed on March"):
        act(missed.application, missed.inspector, **inputs)
    act(missed.application, missed.inspector, confirmed=True, **inputs)
    assert misses(missed) == left
    assert missed.application.case.events.filter(text__contains="was not owed").exists()
