"""Which parcel a number, an address or a point is."""

from permits.land.history import cases_touching
from permits.land.lookup import find_parcel
from permits.maintenance.acts.listing import open_listing
from somerset.demo.land import load, number_of
from tests.county import parcel, within


def test_a_parcel_is_found_by_number_address_or_point_and_never_guessed(people):
    assert not find_parcel(address="102 Sample Ave").could_look
    twins = [parcel(lot, SITEADRESS="9 ELM ST") for lot in (2, 3)]
    load(people["clerk"], "parcels", [parcel(1), *twins])
    for asked in (
        {"number": "181900100000"},
        {"address": "102 Sample Avenue"},
        {"point": within(1, 0.1, 0.9)},
    ):
        assert find_parcel(**asked).parcel.name == number_of(1)
    for address, candidates in {"9 Elm Street": [2, 3], "102 Sample Rd": [1], "7 Oak St": []}.items():
        found = find_parcel(address=address)
        assert (found.parcel, found.could_look) == (None, True)
        assert [part.name for part in found.candidates] == [number_of(lot) for lot in candidates]
        assert address in found.doubt


def test_with_no_file_an_address_that_a_parcel_is_known_by_is_a_possible_match(people):
    numbered = open_listing(people["clerk"], name="North", address="9 Elm St", parcels=[number_of(1)])
    addressed = open_listing(people["clerk"], name="South", address="9 Elm Street")
    open_listing(people["clerk"], name="Far", address="19 Elm Street")
    found = cases_touching(numbers=[number_of(1)])
    assert (list(found.sure), list(found.possible)) == ([numbered.case_id], [addressed.case_id])
    assert set(cases_touching(address="9 elm st.").sure) == {numbered.case_id, addressed.case_id}
