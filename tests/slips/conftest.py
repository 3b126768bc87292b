import pytest

from somerset.portal.demo.dispute_story import ViolationStory
from tests.appeals.conftest import appealed, refused, to_hearing  # noqa: F401
from tests.snapshots import replay


@pytest.fixture
def violated(permitted, people):
    return ViolationStory(people, "Mud in the road.", permit_number=permitted.application.case.number)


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
