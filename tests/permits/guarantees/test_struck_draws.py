"""A struck draw leaves no trace among what must be done before the permit is issued."""

from decimal import Decimal

from casework.localtime import today
from enforcement.acts.guarantees import take_from_guarantee
from permits.guarantees.acts.releases import draw_on_guarantee, give_notice_of_default
from somerset.demo.dispute_story import ViolationStory
from tests.support import strike


def prerequisites(story):
    return list(story.application.prerequisites.values())


def test_a_struck_draw(story):
    application, inspector = story.guarantee().application, story.inspector
    give_notice_of_default(application, inspector, unmet="No silt fence.")
    before = prerequisites(story.post_letters())
    draw = {"portion": "construction", "amount": Decimal(500), "on": today(), "reason": "Silt fence."}
    draw_on_guarantee(application, inspector, confirmed=True, **draw)
    assert prerequisites(story) != before
    strike(application, inspector, "draw_on_guarantee")
    assert prerequisites(story) == before


def test_a_struck_draw_for_a_violation(story, people):
    before = prerequisites(story.guarantee())
    violation = (
        ViolationStory(people, "Mud.", permit_number=story.application.case.number).village_work().violation
    )
    take_from_guarantee(violation, story.inspector, confirmed=True)
    assert prerequisites(story) != before
    strike(violation, story.inspector, "take_from_guarantee")
    assert prerequisites(story) == before
