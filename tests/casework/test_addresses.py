import pytest

from casework.addresses import Match, at_address, normalize_address, same_address
from casework.cases.models import Site

WHOLE, ANY_ORDER, HOUSE = Match.WHOLE, Match.ANY_ORDER, Match.HOUSE
PAIRS = [
    ("410 North Second Street", "410 N. 2nd St.", {WHOLE, ANY_ORDER, HOUSE}),
    ("12 O’Neil Road", "12  ONEIL RD", {WHOLE, ANY_ORDER, HOUSE}),
    ("Müller Park", "muller park", {WHOLE, ANY_ORDER, HOUSE}),
    ("Main St & Elm Ave", "Elm Avenue and Main Street", {ANY_ORDER}),
    ("Lot 2, Block 3", "Lot 3, Block 2", {ANY_ORDER}),
    ("410 N. Main St.", "Behind 410 Main, Somerset", {HOUSE}),
    ("410 Second St", "410 2nd Street, Unit B", {HOUSE}),
    ("Lot 3, 100 Main St", "100 Main", {HOUSE}),
    ("410 Main St", "1410 Main St", set()),
    ("410 Main St", "410 Elm St", set()),
    ("410 Main St", "", set()),
]


@pytest.mark.parametrize(("one", "other", "matches"), PAIRS)
def test_two_addresses_are_the_same_as_closely_as_is_asked(one, other, matches):
    assert {match for match in Match if same_address(one, other, match)} == matches
    assert {match for match in Match if same_address(other, one, match)} == matches


def test_the_database_finds_just_those_that_are_the_same(db):
    addresses = {address for one, other, _ in PAIRS for address in (one, other)}
    Site.objects.bulk_create(Site(address=address) for address in addresses)
    for address in addresses - {""}:
        for match in Match:
            sites = at_address(Site.objects.all(), "address", address, match)
            expected = {other for other in addresses if same_address(address, other, match)}
            assert {site.address for site in sites} == expected, (address, match)


@pytest.mark.parametrize("address", ["", "?"])
def test_sites_with_no_address_are_not_all_one_place(db, address):
    Site.objects.create(address="")
    assert not at_address(Site.objects.all(), "address", address, HOUSE).exists()


def test_the_spelling_that_is_stored_does_not_change():
    assert normalize_address("410 North Second Street, Saint Croix Co.") == "410 n 2nd st st croix co"
