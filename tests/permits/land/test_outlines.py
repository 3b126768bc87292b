"""An outline that crosses itself has no area, in the browser and on the server alike."""

from random import Random

import pytest
from django.core.exceptions import ValidationError
from playwright.sync_api import expect

from drawings.marks import CrossedOutline, crosses_itself, measurement
from permits.maintenance.forms.listing import OutlineField
from permits.plans.submittal import submittal_of
from tests.people import Person


@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0), (72, 72), (72, 0), (0, 72)],
        [(0, 0), (144, 144), (144, 0), (0, 36)],  # its loops differ, so it once gave a likely figure
        [(0, 0), (72, 0), (144, 0)],
        [(5, 5)] * 3,
    ],
)
def test_a_crossed_outline_is_not_measured(corners):
    with pytest.raises(CrossedOutline):
        measurement("area", corners, 10)


def test_a_notch_a_double_click_and_a_closing_click_are_no_crossing():
    corners = [(0, 0), (144, 0), (144, 0), (144, 72), (72, 72), (72, 144), (0, 144), (0, 0)]
    assert measurement("area", corners, 10).startswith("300 sq ft")


def test_a_practices_outline_may_not_cross_itself():
    corners = ["45.124, -92.673", "45.124, -92.672", "45.125, -92.672", "45.125, -92.673"]
    assert len(OutlineField("Outline").clean("\n".join(corners))) == 4
    with pytest.raises(ValidationError, match="crosses itself"):
        OutlineField("Outline").clean("\n".join(corners[at] for at in (0, 2, 1, 3)))


@pytest.mark.django_db(transaction=True)
def test_the_area_tool_says_so_and_agrees_with_the_server(browser, live_server, ready, as_):
    drawing = submittal_of(ready.draw().file().pay().application.plan).drawings[0]
    engineer = Person(browser, live_server.url, as_("engineer"))
    page = engineer.open(f"/documents/{drawing.pk}/sheets/3/").page
    engineer.activate(engineer.find("button", "Area"))
    for x, y in ((-40, -40), (40, 40), (40, -40), (-40, 40)):
        sheet = page.locator(".sheet").bounding_box()
        page.locator(".sheet").click(position={"x": sheet["width"] / 2 + x, "y": sheet["height"] / 2 + y})
    engineer.sees("The outline crosses itself")
    expect(page.locator("#keep")).to_be_hidden()
    engineer.activate(engineer.find("button", "Take back the last point"))
    engineer.sees("acres), at 1 in = 30 ft").sees("Keep it in a comment")
    expect(page.locator("#keep")).to_be_visible()

    chance = Random(1)
    outlines = [
        [(chance.randrange(4), chance.randrange(4)) for _ in range(chance.randint(3, 7))] for _ in range(2000)
    ]
    judge = "async (all) => all.map((await import('/static/sheets/shapes.js')).crossesItself)"
    in_the_browser = page.evaluate(judge, [[list(corner) for corner in corners] for corners in outlines])
    assert in_the_browser == [crosses_itself(corners) for corners in outlines]
