"""A case's number, address or point gives the rest, and a doubt is asked about."""

from datetime import date

import pytest

from casework.cases.models import Case, Site
from casework.deadlines.sweep import sweep
from enforcement.acts.violations import create_violation
from permits.land.history import cases_touching
from permits.land.models import Location, Tie
from permits.maintenance.acts.listing import correct_listing, open_listing
from somerset.demo.land import number_of
from tests.county import parcel, place_in
from tests.support import on_case, page_text, strike, submit, text_of, work_text

LOTS = [parcel(1), parcel(4), *(parcel(lot, SITEADRESS="9 ELM ST") for lot in (2, 3))]
KNOWN = {
    "number": {"parcels": [number_of(1)]},
    "address": {"address": "102 Sample Avenue"},
    "point": place_in(1, 0.2),
}
ASKED = "Say which parcel it is on"


def site_of(subject):
    return Site.objects.get(pk=subject.case.site_id)


def order_at(people, address):
    party = {"name": "Sample digger", "address": "1 Road"}
    return create_violation(
        people["inspector"], location=address, nature="Fill", began_on=date(2026, 5, 3), **party
    )


@pytest.mark.parametrize("file_comes", ["first", "later", "before an upgrade"])
def test_whichever_is_known_gives_the_others(people, county, file_comes):
    if file_comes != "later":
        county(*LOTS)
    ponds = [open_listing(people["clerk"], name=name, **known) for name, known in KNOWN.items()]
    if file_comes == "later":
        county(*LOTS)
    if file_comes == "before an upgrade":
        for pond, known in zip(ponds, KNOWN.values(), strict=True):
            Site.objects.filter(cases=pond.case).update(address=known.get("address", ""), filled_in={})
            pond.case.site.set_parcels(known.get("parcels", ()))
        Tie.objects.all().delete()
        Location.objects.filter(is_estimate=True).delete()
        Case.objects.update(awaits_upgrade=True)
        sweep()
    for pond in ponds:
        site = site_of(pond)
        assert (site.parcel_numbers, site.address.upper()[:14]) == (number_of(1), "102 SAMPLE AVE")
        assert pond.practices.get().line.latitude
    assert ASKED not in work_text(people["clerk"])


def test_what_was_filled_in_follows_a_correction(people, county):
    county(*LOTS)
    clerk = people["clerk"]
    pond = open_listing(clerk, name="Pond", address="102 Sample Ave")
    correct_listing(pond, clerk, title="Pond", address="108 Sample Ave", parcels=[number_of(1)])
    assert site_of(pond).parcel_numbers == number_of(4)
    correct_listing(pond, clerk, title="Pond", address="7 Oak St", parcels=[number_of(4)])
    assert (site_of(pond).parcel_numbers, ASKED in work_text(clerk)) == ("", True)
    other = open_listing(clerk, name="Other", parcels=[number_of(1)])
    correct_listing(other, clerk, title="Other", address="102 SAMPLE AVE", parcels=[number_of(4)])
    assert site_of(other).address == "108 SAMPLE AVE"


def test_an_address_of_two_parcels_is_asked_about_and_the_answer_can_be_struck(people, county, as_):
    order = order_at(people, "9 Elm Street")
    assert "For 1 case, it does not show which parcel is meant" in county(*LOTS)
    assert (site_of(order).parcel_numbers, ASKED in work_text(people["clerk"])) == ("", True)
    assert list(cases_touching(numbers=[number_of(3)]).possible) == [order.case_id]
    url = on_case(order.case, "say_which_parcel")
    assert "has 2 parcels at" in text_of(as_("clerk").get(url))
    assert "Either give its parcels" in text_of(submit(as_("clerk"), url))
    submit(as_("clerk"), url, candidates=[number_of(2)])
    assert (site_of(order).parcel_numbers, ASKED in work_text(people["clerk"])) == (number_of(2), False)
    assert not cases_touching(numbers=[number_of(3)]).cases
    strike(order, people["clerk"], "say_which_parcel")
    assert (site_of(order).parcel_numbers, ASKED in work_text(people["clerk"])) == ("", True)


def test_an_unknown_address_is_asked_about_until_someone_or_a_later_file_answers(people, county, as_):
    county(*LOTS)
    in_the_road, new_house = order_at(people, "The ditch of County I"), order_at(people, "7 Oak St")
    assert work_text(people["clerk"]).count(ASKED) == 2
    submit(as_("clerk"), on_case(in_the_road.case, "say_which_parcel"), on_none="on")
    county(*LOTS, parcel(5, SITEADRESS="7 OAK ST"))
    assert (site_of(new_house).parcel_numbers, ASKED in work_text(people["clerk"])) == (number_of(5), False)


def test_the_parcels_page_is_linked_from_its_cases_and_only_the_office_sees_its_owner(permitted, county, as_):
    county(*LOTS)
    url = f"/parcels/{number_of(1)}/"
    for handle, is_linked in {"clerk": True, "applicant": False}.items():
        overview = as_(handle).get(permitted.application.case.get_absolute_url())
        assert (url in overview.content.decode()) is is_linked
    page = text_of(as_("clerk").get(url))
    assert "SAMPLE OWNER 1" in page
    assert permitted.application.case.number in page
    assert "SAMPLE OWNER" not in text_of(as_("commission").get(url))
    assert "SAMPLE OWNER" not in page_text(as_("applicant"), permitted.application.case)
    assert "No case that you may work on" in text_of(as_("clerk").get(f"/parcels/{number_of(4)}/"))
    assert as_("clerk").get(f"/parcels/{number_of(9)}/").status_code == 404
