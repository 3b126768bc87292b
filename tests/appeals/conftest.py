from datetime import timedelta

import pytest

from permits.decisions.acts import disapprove
from somerset.core.localtime import today
from somerset.portal.demo.dispute_story import AppealStory


@pytest.fixture
def refused(story):
    disapprove(story.application, story.inspector, version=1, reasons="The pond is too small.")
    return story.post_letters()


@pytest.fixture
def appealed(refused, people):
    """Filed on March 1, 2027."""
    return AppealStory(people, refused.application.case)


@pytest.fixture
def to_hearing(at):
    def advance(appeal):
        appeal.set_hearing()
        at((today() + timedelta(days=12)).isoformat() + " 20:00")
        return appeal

    return advance
