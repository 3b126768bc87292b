from importlib import import_module

import pytest
from django.apps import apps

from casework.addresses import Match, at_address, normalize_address, same_address
from casework.cases.models import Site
from permits.land.models import Feature
from permits.land.queries import parcels_like
from somerset.demo.land import load
from tests.county import parcel

WHOLE, ANY_ORDER, HOUSE = Match.WHOLE, Match.ANY_ORDER, Match.HOUSE
ALL = set(Match)
PAIRS = [
    ("410 North Second Street", "410 N. 2nd St.", {WHOLE, ANY_ORDER, HOUSE}),
    ("12 O’Neil Road", "12  ONEIL RD", {WHOLE, ANY_ORDER, HOUSE}),
    ("Müller Park", "muller park", {WHOLE, ANY_ORDER, HOUSE}),
    ("Main St & Elm Ave", "Elm Avenue and Main Street", {ANY_ORDER}),
    ("Lot 2, Block 3", "Lot 3, Block 2", {ANY_ORDER}),
    ("410 N. Main St.", "Behind 410 Main, Somerset", {HOUSE}),
    ("410 Second St", "410 2nd Street, Unit B", {HOUSE}),
    ("Lot 3, 100 Main St", "100 Main", {HOUSE}),
    ("412 N Main St, Somerset, WI 54025", "412 North Main Street", ALL),
    ("412 N MAIN ST SOMERSET WI 54025-1234", "412 n main st, village of somerset, wisconsin", ALL),
    ("412 N Main St\nSomerset, WI 54025", "412 N Main St Somerset", ALL),
    ("412 Main St, Hudson, WI 54016", "412 Main St, Somerset, WI", {HOUSE}),
    ("412 N Main St", "412 S Main St", {HOUSE}),
    ("100 Main St, North Pond", "100 Main St, South Pond", {HOUSE}),
    ("PO Box 9, Hudson, WI 54016", "P.O. BOX 9 HUDSON WI 54016-0009", ALL),
    ("PO Box 9, Hudson, WI 54016", "PO Box 9, Somerset, WI 54025", {HOUSE}),
    ("1820 CTH I", "1820 County Trunk Highway I, Somerset", ALL),
    ("1820 co rd i somerset wi", "1820 Hwy I", ALL),
    ("1820 CTH E", "The ditch at 1820 County Road E is full of mud", {HOUSE}),
    ("1820 CTH I", "1820 CTH V", set()),
    ("700 STH 35", "700 WI-35 Somerset", ALL),
    ("700 State Road 35", "700 Highway 64", set()),
    ("N1234 CTH VV", "N 1234 County Rd. VV", ALL),
    ("N1234 CTH VV", "W1234 CTH VV", set()),
    ("12 Oak Ave Apt 2", "12 Oak Avenue #2, Somerset, WI", ALL),
    ("12 Oak Ave, Suite 2", "12 Oak Ave Unit 3", {HOUSE}),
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


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("410 North Second Street, Somerset, WI 54025", "410 n 2nd st"),
        ("1820 C.T.H. I", "1820 co rd i"),
        ("700 State Trunk Highway 35, Ste. 4-B", "700 hwy 35 unit 4b"),
        ("W123 N456 County Line Road", "w123n456 co line rd"),
        ("500 Somerset Drive", "500 somerset dr"),
        ("500 Wisconsin Avenue", "500 wisconsin ave"),
        ("Somerset", "somerset"),
    ],
)
def test_the_spelling_that_is_stored_does_not_change(typed, stored):
    assert normalize_address(typed) == stored


def test_the_parcel_finder_takes_any_spelling_even_of_a_file_that_was_loaded_before(people):
    addresses = ["412 N MAIN ST", "1820 COUNTY ROAD I", "1820 CTH V", "700 STATE HWY 35", "N1234 CTH VV"]
    load(people["clerk"], "parcels", [parcel(lot, SITEADRESS=at) for lot, at in enumerate(addresses, 1)])
    Feature.objects.update(house="", search_text="")
    import_module("permits.migrations.0028_respell_addresses").respell(apps, None)
    typed = [
        "412 N Main St Apt 2, Somerset, WI 54025",
        "1820 CTH I",
        "1820 Co Rd V",
        "700 STH 35",
        "N 1234 Hwy VV",
    ]
    assert [[found.address for found in parcels_like(words)] for words in typed] == [[at] for at in addresses]
