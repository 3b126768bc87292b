"""Fixtures that play a violation, an appeal or a variance request up to a point."""

from datetime import timedelta

import pytest

from casework.localtime import today
from permits.decisions.acts.decisions import disapprove
from somerset.demo.dispute_story import AppealStory, ViolationStory
from tests.appeals.variances import removing
from tests.snapshots import go_on, replay, replay_story


@pytest.fixture
def violated(permitted, people):
    """Return a violation, just opened, on a permitted site."""
    number = permitted.application.case.number
    return replay_story("violated", lambda: ViolationStory(people, "Mud in the road.", permit_number=number))


@pytest.fixture
def costly(permitted, violated):
    """Return a violation with $500 of the Village's work, on a site with a guarantee."""

    def play():
        permitted.guarantee()
        violated.notice()
        violated.village_work("500")

    replay("costly", play)
    violated.violation.refresh_from_db()
    return violated


@pytest.fixture
def refused(story):
    """Return an application that was disapproved, and whose letter has gone out."""

    def play():
        disapprove(story.application, story.inspector, version=1, reasons="The pond is too small.")
        story.post_letters()

    return go_on(story, "refused", play)


@pytest.fixture
def appealed(refused, people):
    """Return an appeal from that disapproval, filed on March 1, 2027."""
    return replay_story("appealed", lambda: AppealStory(people, refused.application.case))


@pytest.fixture
def to_hearing(at):
    """Return a function that sets an appeal's hearing, and moves the clock to that evening."""

    def advance(appeal):
        appeal.set_hearing()
        at((today() + timedelta(days=12)).isoformat() + " 20:00")
        return appeal

    return advance


@pytest.fixture
def short(_replayed):
    """Return an application that was complete on March 1, 2027, with a plan that removes 73.6% of solids."""
    return _replayed("short of solids", lambda draft: draft.upload(removing("73.6")).file().pay())


@pytest.fixture
def voted(short, people, to_hearing, at):
    """Return a request for a variance from the standard for solids, which the Commission voted for on March
    13, 2027."""

    def play():
        return to_hearing(AppealStory(people, short.application.case, "variance")).hear().vote("grant")

    variance = replay_story("variance voted", play)
    at("2027-03-13 20:00")
    return variance
