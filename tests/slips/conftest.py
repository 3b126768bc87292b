import pytest

from somerset.portal.demo.dispute_story import ViolationStory
from tests.appeals.conftest import appealed, refused, to_hearing  # noqa: F401
from tests.snapshots import replay, replay_story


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
