from datetime import timedelta

import pytest

from permits.decisions.acts import disapprove
from somerset.core.localtime import today
from somerset.portal.demo.dispute_story import AppealStory
from tests.snapshots import go_on, replay_story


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
