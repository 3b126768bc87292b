from datetime import timedelta

import pytest

from casework.localtime import today
from permits.decisions.acts.decisions import disapprove
from somerset.demo.dispute_story import AppealStory, ViolationStory
from tests.appeals.variances import removing
from tests.snapshots import go_on, replay, replay_story


@pytest.fixture
def violated(permitted, people):
    number = permitted.application.case.number
    return replay_story("violated", lambda: ViolationStory(people, "Mud in the road.", permit_number=number))


@pytest.fixture
def costly(permitted, violated):
    """$500 of the Village's work, on a site with a guarantee."""

    def play():
        permitted.guarantee()
        violated.notice()
        violated.village_work("500")

    replay("costly", play)
    violated.violation.refresh_from_db()
    return violated


@pytest.fixture
def refused(story):
    def play():
        disapprove(story.application, story.inspector, version=1, reasons="The pond is too small.")
        story.post_letters()

    return go_on(story, "refused", play)


@pytest.fixture
def appealed(refused, people):
    """Filed on March 1, 2027."""
    return replay_story("appealed", lambda: AppealStory(people, refused.application.case))


@pytest.fixture
def to_hearing(at):
    def advance(appeal):
        appeal.set_hearing()
        at((today() + timedelta(days=12)).isoformat() + " 20:00")
        return appeal

    return advance


@pytest.fixture
def short(_replayed):
    """Complete on March 1, 2027, with a plan that removes 73.6% of solids."""
    return _replayed("short of solids", lambda draft: draft.upload(removing("73.6")).file().pay())


@pytest.fixture
def voted(short, people, to_hearing, at):
    """On March 13, 2027, the Commission voted for a variance from the standard for solids."""

    def play():
        return to_hearing(AppealStory(people, short.application.case, "variance")).hear().vote("grant")

    variance = replay_story("variance voted", play)
    at("2027-03-13 20:00")
    return variance
