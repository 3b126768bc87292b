"""The Village's costs go on the tax roll under the numbers that the land has by then."""

import pytest

from enforcement.acts.bills import bill_costs
from enforcement.models import on_the_roll
from permits.land.acts.locations import place_on_map
from somerset.demo.dispute_story import ViolationStory
from somerset.title_letters.queries import findings_on
from tests.county import parcel, place_in
from tests.permits.land.test_lineage import EAST, OLD, WEST, accept, lot
from tests.support import answers_on, body_of, on_case, text_of

BOARD = {"resolution": "R-1", "kind": "charge", "on": "2027-06-01", "confirmed": "on"}


@pytest.fixture
def billed(people, county, at):
    at("2027-03-01")
    county(parcel(1))
    story = ViolationStory(people, "Fill.", parcels=[OLD], name="N", address="A")
    violation = story.village_work("500").violation
    bill_costs(violation, people["clerk"])
    at("2027-06-01")
    return violation


def charge(client, violation, **shares):
    url = on_case(violation.case, "record_board_action")
    return client.post(url, answers_on(client.get(url)) | BOARD | shares)


def roll():
    return list(on_the_roll().values_list("parcel__number", "amount"))


def test_a_charge_goes_on_the_parcels_new_number(billed, county, as_):
    county(lot(WEST, 0, 1))
    charge(as_("clerk"), billed)
    assert roll() == [(WEST, 500)]


@pytest.mark.parametrize("rest", [OLD, WEST])
def test_after_a_split_the_clerk_says_which_lot_is_charged(billed, county, as_, rest):
    county(lot(rest, 0, 0.5), lot(EAST, 0.5, 1))
    asked = text_of(charge(as_("clerk"), billed))
    assert (f"is now in {rest} and {EAST}" in asked, "add up to $0.00" in asked) == (True, True)
    charge(as_("clerk"), billed, **{EAST: "500"})
    assert roll() == [(EAST, 500)]
    assert [len(findings_on(number)["Unpaid and pending charges"]) for number in (rest, EAST)] == [0, 1]


def test_the_list_for_the_county_gives_a_number_that_changed_after_the_board_acted(billed, county, as_):
    charge(as_("clerk"), billed)
    county(lot(WEST, 0, 1))
    row = body_of(as_("clerk").get("/office/tax-roll/2027.csv")).decode().splitlines()[1].split(",")
    assert (row[0], row[-1]) == (OLD, WEST)
    assert f"Its land is now in {WEST}" in text_of(as_("clerk").get("/office/tax-roll/"))


def test_a_violation_about_a_buyers_pond_is_on_their_lot_alone(maintained, people, county, as_):
    application = maintained.application
    county(parcel(1))
    pond = application.current_practices.first()
    for practice in application.current_practices:
        place = place_in(1, 0.9 if practice == pond else 0.3)
        place_on_map(application, maintained.clerk, practice=practice, **place)
    county(lot(WEST, 0, 0.8), lot(EAST, 0.8, 1, "A BUYER"))
    accept(as_("clerk"), application)
    story = ViolationStory(people, "Silt.", permit_number=application.case.number, practice=pond.name)
    assert (story.violation.name, story.violation.case.site.parcel_numbers) == ("A BUYER", EAST)
