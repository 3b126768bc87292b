"""Whom an inventory's practices belong to, from its own columns and from the county's file."""

import pytest

from casework.cases.models import Case, Task
from casework.deadlines.sweep import sweep
from permits.maintenance.acts.listing import open_listing
from permits.maintenance.inventory.columns import inventory_matches
from permits.maintenance.inventory.owners import whole_address
from permits.maintenance.models import InventoryLine, Practice
from permits.maintenance.responsibility import site_addressee
from somerset.demo.land import load, number_of
from tests.county import parcel
from tests.permits.maintenance.test_inventory_files import add_all, preview
from tests.support import submit, text_of


def written_to(name):
    practice = Practice.objects.get(name=name)
    return site_addressee(practice.application, practice)


@pytest.mark.parametrize(
    ("headings", "parts"),
    [
        ("Address,Owner,Owner address,City,State,Zip", "address owner o_address o_city o_state o_zip"),
        ("Address,City,Owner,Mailing address,City (2)", "address - owner o_address o_city"),
        ("Parcel,Owner,Address,City,ZIP Code", "parcels owner o_address o_city o_zip"),
        ("Owner,Address,City", "owner address -"),
        ("Address,Owner,Address (2),E-mail", "address owner o_address o_email"),
        (
            "Owner,E-mail,Maintained by,Mailing address,Email (2)",
            "owner o_email maintained_by m_address m_email",
        ),
        ("Mailing address,Responsible party", "m_address maintained_by"),
        ("Responsibl,Owner_addr,Mailing_ci", "maintained_by o_address o_city"),
    ],
)
def test_a_city_or_an_address_is_that_of_whoever_is_named_before_it(headings, parts):
    matched = {column: part for part, column in inventory_matches(headings.split(",")).items()}
    found = " ".join(matched.get(column, "-") for column in headings.split(","))
    assert found.replace("owner_", "o_").replace("maintainer_", "m_") == parts


@pytest.mark.parametrize(
    ("cells", "address"),
    [
        (("1 Elm St", "Boston", "MA", "2134"), "1 Elm St\nBoston, MA 02134"),
        (("1 Elm St", "Hudson", "WI", "540161234.0"), "1 Elm St\nHudson, WI 54016-1234"),
        (("1 Elm St, Hudson, WI 54016", "Hudson", "WI", ""), "1 Elm St, Hudson, WI 54016"),
        (("", "Hudson", "WI", "54016"), ""),
    ],
)
def test_an_address_is_put_together_from_its_columns(cells, address):
    parts = ("owner_address", "owner_city", "owner_state", "owner_zip")
    assert whole_address(dict(zip(parts, cells, strict=True)), "owner") == address


def test_letters_go_to_a_whole_address_and_to_the_responsible_party(as_):
    rows = b"""Name,Address,Owner,Address,City,State,Zip,Responsible party,Address,City,State,Zip
A,1 Elm St,Ann,PO Box 1,Hudson,WI,54016,,,,,
B,2 Elm St,Ann,PO Box 1,Hudson,WI,54016,Elm HOA,9 Oak Ave,Somerset,WI,54025
C,3 Elm St,Ann,PO Box 1,Hudson,WI,54016,Oak HOA,,,,
D,4 Elm St,Ann,PO Box 1,Hudson,WI,54016,Oak HOA,,,,
"""
    page = preview(as_("clerk"), "ponds.csv", rows)
    assert "Row 4. Oak HOA has no address, so letters go to the owner" in text_of(page)
    add_all(as_("clerk"), page)
    assert written_to("A") == ("Ann", "PO Box 1\nHudson, WI 54016", "")
    assert written_to("B") == ("Elm HOA", "9 Oak Ave\nSomerset, WI 54025", "")
    task = Task.objects.get(text__contains="Oak HOA. They maintain a practice and have no address")
    submit(as_("clerk"), f"/office/people/{task.item}/address/", name="Oak HOA", address="5 Oak Ave")
    assert written_to("C") == ("Oak HOA", "5 Oak Ave", "")
    assert not Task.objects.filter(text__contains="have no address")
    assert InventoryLine.objects.values_list("owner", "responsible").get(name="B") == ("Ann", "Elm HOA")
    assert (
        len({practice.application.responsibilities.get().person for practice in Practice.objects.all()}) == 1
    )


def test_a_parcel_number_or_an_address_alone_gives_both_owner_and_place(as_, people):
    lots = {1: "1820 COUNTY ROAD I", 2: "412 N MAIN ST", 3: "9 ELM ST", 4: "9 ELM ST"}
    mail = "PO BOX 7, HUDSON, WI 54016"
    county = [
        parcel(lot, SITEADRESS=at, OWNERNME1=f"OWNER {lot}", PSTLADRESS=mail) for lot, at in lots.items()
    ]
    load(people["clerk"], "parcels", county)
    rows = f'Name,Parcel,Address\nA,{number_of(1)},\nB,,"412 North Main, Somerset"\nC,,9 Elm St\n'
    rows = rows.replace("North Main", "North Main Street").encode()
    page = preview(as_("clerk"), "ponds.csv", rows)
    assert 'Row 4. The county\'s file has 2 parcels at "9 Elm St"' in text_of(page)
    add_all(as_("clerk"), page)
    for name, lot in (("A", 1), ("B", 2)):
        line = InventoryLine.objects.get(name=name)
        assert written_to(name) == (f"OWNER {lot}", mail, "")
        assert (line.case.site.parcel_numbers, bool(line.latitude)) == (number_of(lot), True)
    assert (written_to("C"), InventoryLine.objects.get(name="C").latitude) == (None, None)
    assert preview(as_("clerk"), "ponds.csv", rows).context["preview"].new == []
    found = text_of(as_("clerk").get("/search/", {"q": "1820 CTH I, Somerset, WI 54025"}))
    assert number_of(1) in found
    assert InventoryLine.objects.get(name="A").number in found


def test_a_city_that_an_earlier_load_set_aside_is_put_to_the_clerk(people):
    row = {"address": "1 Elm St", "owner": "Ann", "owner_address": "PO Box 1", "loaded_as": "key"}
    open_listing(people["clerk"], name="A", design="Depth: 4\nCity: Hudson\nZip: 54016", **row)
    Case.objects.update(awaits_upgrade=True)
    sweep()
    assert Task.objects.filter(text__contains="gave City: Hudson; Zip: 54016.").exists()
    assert written_to("A").address == "PO Box 1"


def test_a_responsible_party_who_owns_the_parcel_gets_the_countys_address(as_, people):
    load(people["clerk"], "parcels", [parcel(1, OWNERNME1="OAK HOA")])
    rows = "Name,Parcel,Owner,Owner address,Responsible party\n"
    rows += f'A,{number_of(1)},Ann,"9 Elm St, Hudson, WI 54016",Oak HOA\n'
    add_all(as_("clerk"), preview(as_("clerk"), "ponds.csv", rows.encode()))
    assert written_to("A") == ("Oak HOA", "PO BOX 1, SOMERSET, WI 54025", "")
