"""Inventories as other offices and map programs write them."""

from datetime import date
from importlib import import_module
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.db import connection
from openpyxl import Workbook

from casework.documents.uploads import store
from permits.maintenance.acts.listing import open_listing
from permits.maintenance.inventory.preview import OldCellDay
from permits.maintenance.models import InventoryLine, Practice
from permits.maintenance.planned import listed_kind
from permits.maintenance.views import loading
from tests.county import feature, outline
from tests.map_files import geojson
from tests.permits.maintenance.test_inventory import bring_in
from tests.support import ROOT, answers_on, body_of, text_of

DATA = ROOT / "tests/data" / "maps"
TWINS = b"ID,Name,Address\nSW-1,Elm pond,9 Elm St\nSW-2,Elm pond,9 Elm St\nSW-3,Elm pond,9 Elm St\n"


def preview(client, name, content):
    return client.post("/ponds/load/", {"file": ContentFile(content, name)})


def answer(client, page, **answers):
    matches = {name.replace("_", "-", 1): column for name, column in answers.items()}
    return client.post("/ponds/load/", answers_on(page) | matches, follow=True)


def add_all(client, page, **answers):
    return answer(client, page, load=page.context["shown"], **answers)


@pytest.mark.parametrize(
    ("name", "column", "values"),
    [
        ("list-in-a-column.geojson", "practice__design", ["Tags: wet, private"]),
        ("no-cpg.zip", "name", ["Renée’s pond"]),
        ("kind.geojson", "kind", ["dry_pond"]),
        ("arcgis-dates.geojson", "inspected_on", [date(2023, 6, 15)]),
        ("bare-ring.kml", "practice__outline", [[[-92.67, 45.125], [-92.669, 45.125], [-92.669, 45.126]]]),
    ],
)
def test_each_sample_map_gives_its_pond(as_, name, column, values):
    assert "Added 1 practice" in bring_in(as_("clerk"), name, (DATA / name).read_bytes())
    assert list(InventoryLine.objects.values_list(column, flat=True)) == values


def test_two_layers_of_one_name_are_both_loaded(as_):
    assert "Added 3 practices" in bring_in(as_("clerk"), "p.zip", (DATA / "same-layer-name.zip").read_bytes())


def in_windows_1252():
    with ZipFile(DATA / "no-cpg.zip") as old, ZipFile(file := BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace("Renée’s pond".encode(), b"Ren\xe9e\x92s pond   "))
    return "ponds.zip", file.getvalue()


def in_utf_16():
    text = geojson([feature(outline(1), Name="NAME")]).decode().replace("NAME", "Renée’s pond")
    return "ponds.geojson", text.encode("utf-16")


@pytest.mark.parametrize("make", [in_windows_1252, in_utf_16])
def test_a_map_that_windows_saved_keeps_its_letters(as_, make):
    bring_in(as_("clerk"), *make())
    assert InventoryLine.objects.get().name == "Renée’s pond"


def test_a_kml_that_is_only_a_link_says_so(as_):
    link = b"<kml><NetworkLink><Link><href>ponds.kml</href></Link></NetworkLink></kml>"
    assert "only links to a map" in bring_in(as_("clerk"), "link.kml", link)


@pytest.mark.parametrize("kind", [{}, {"type": "feature"}, {"type": "FeatureCollection"}])
def test_a_shape_that_gdal_would_pass_over_is_named(as_, kind):
    odd = {"properties": {"Name": "Oak"}, "geometry": outline(2), **kind}
    result = bring_in(as_("clerk"), "p.geojson", geojson([feature(outline(1), Name="Elm"), odd]))
    assert "Shape 2 of 2 lacks" in result
    assert not Practice.objects.exists()


def test_a_kml_keeps_its_ponds_ids_and_not_its_placemarks(as_):
    with_id = '<ExtendedData><Data name="ID"><value>{}</value></Data></ExtendedData>'.format
    placemarks = "".join(
        f'<Placemark id="ID_{at}"><name>Elm</name>{data}<Point><coordinates>-92.67,45.12</coordinates>'
        "</Point></Placemark>"
        for at, data in enumerate([with_id("SW-1"), with_id("SW-2"), ""])
    )
    bring_in(as_("clerk"), "p.kml", f"<kml><Document>{placemarks}</Document></kml>".encode())
    assert sorted(Practice.objects.values_list("own_id", flat=True)) == ["", "SW-1", "SW-2"]


def test_the_clerk_matches_other_headings_and_sees_the_result_before_it_is_added(as_):
    clerk = as_("clerk")
    page = preview(clerk, "p.geojson", (DATA / "other-headings.geojson").read_bytes())
    assert "match its columns below" in text_of(page)
    page = answer(clerk, page, table1_name="COMMONNAME", table1_own_id="ALTID")
    page = add_all(clerk, page, table1_kind="FACILITYTYPE")
    assert "nothing was added yet" in text_of(page)
    assert not Practice.objects.exists()
    assert "Added 1 practice" in text_of(add_all(clerk, page))
    assert Practice.objects.values_list("name", "own_id", "kind").get() == (
        "Elm pond",
        "SW-1",
        "bioretention",
    )


def test_matches_outlast_a_corrected_file_and_not_another(as_):
    clerk = as_("clerk")
    page = preview(clerk, "p.csv", b"Ponds of 2020\nCalled;At;Made\nElm;9 Elm St;soon\n")
    page = answer(clerk, page, table1_name="Called", table1_address="At", table1_year_built="Made")
    assert "Row 3. Year built" in text_of(page)
    page = answer(clerk, page, file=ContentFile(b"Called;At;Made\nElm;9 Elm St;5/1/1998\n", "p.csv"))
    assert [(row["name"], row["year_built"]) for row in page.context["preview"].new] == [("Elm", 1998)]
    page = answer(clerk, page, file=ContentFile(TWINS, "other.csv"))
    assert len(page.context["preview"].new) == 3


def test_a_worksheet_with_unknown_headings_is_named_and_can_be_matched(as_):
    book, clerk = Workbook(), as_("clerk")
    sheets = {"Village": ["Name", "Address"], "Private": ["Called", "At"]}
    for title, headings in sheets.items():
        book.create_sheet(title).append(headings)
        book[title].append([f"{title} pond", "9 Elm St"])
    book.save(file := BytesIO())
    page = preview(clerk, "p.xlsx", file.getvalue())
    assert 'Sheet "Private" (1 row) is left out' in text_of(page)
    assert 'Left out: Sheet "Private" (1 row)' in text_of(add_all(clerk, page))
    add_all(clerk, answer(clerk, page, table2_name="Called", table2_address="At"))
    assert [line.name for line in InventoryLine.objects.all()] == ["Private pond", "Village pond"]


def test_what_a_map_program_writes_for_nothing_is_blank(as_):
    table = b"Name,Address,Year,Drainage,Lat,Long,Inspected,Owner\nElm,9 Elm St,0,0.0,0,0,1899-12-30,<Null>\n"
    assert "Added 1 practice" in bring_in(as_("clerk"), "p.csv", table)
    line = InventoryLine.objects.get()
    assert (line.practice.year_built, line.practice.drainage_acres, line.latitude) == (None, None, None)
    assert (line.inspected_on, line.owner) == (None, "")


def test_no_column_is_lost_to_another_of_its_kind(as_):
    bring_in(as_("clerk"), "p.csv", b"Name,Facility,Address,Note,Note\nElm,Public works,9 Elm St,a,b\n")
    assert Practice.objects.get().design == "Facility: Public works\nNote: a\nNote (2): b"


def test_a_numbered_heading_is_not_lost_to_a_repeated_one(as_):
    bring_in(as_("clerk"), "p.csv", b"Name,Address,Note,Note,Note (2)\nElm,9 Elm St,a,b,c\n")
    assert Practice.objects.get().design == "Note: a\nNote (2): b\nNote (2) (2): c"


def test_a_value_under_no_heading_keeps_the_file_out(as_):
    page = preview(as_("clerk"), "p.csv", b"Name,Address\n" + b"Elm, north,9 Elm St\n" * 230)
    assert "The file has 230 problems" in text_of(page)
    assert "Row 221. It has a value under no heading" in text_of(page)
    assert "And 10 more." in text_of(page)
    assert b'name="load"' not in page.content


@pytest.mark.parametrize(
    "typed",
    [
        "15-Jun-23",
        "Thursday, June 15th, 2023",
        "6/15/2023 2:30 PM",
        "2023/06/15 00:00:00",
        "20230615",
        "1686787200000",  # midnight at Greenwich, which is how ArcGIS stores a day
        "1686880800000",  # 9 p.m. here, and the 16th there
        "2023-06-15T00:00:00Z",
        "2023-06-16T02:00:00.000Z",
        "2023/06/15 00:00:00+00",
    ],
)
def test_a_date_is_read_as_the_register_and_map_programs_spell_it(typed):
    assert OldCellDay("").clean(typed) == date(2023, 6, 15)


def test_a_table_takes_the_registers_dates_and_refuses_what_it_does(as_):
    table = "Name,Address,Inspected\nElm,9 Elm St,{}\n"
    assert "seems to have the day first" in bring_in(
        as_("clerk"), "p.csv", table.format("15/6/2023").encode()
    )
    bring_in(as_("clerk"), "p.csv", table.format("15-Jun-23").encode())
    assert InventoryLine.objects.get().inspected_on == date(2023, 6, 15)


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("Dry retention basin", "dry_pond"),
        ("Retention (dry)", "dry_pond"),
        ("Retention pond", "wet_pond"),
        ("Dry Creek retention pond", "wet_pond"),
        ("Wet pond with an infiltration bench", "wet_pond"),
        ("Dry infiltration basin", "infiltration_basin"),
        ("Dry swale", "swale"),
        ("Wet/dry pond", ""),
        ("Dry well", ""),
        ("Bioretention", "bioretention"),
        ("BIO-RETENTION_2", "bioretention"),
        ("Rain garden", "rain_garden"),
        ("Bioswale", "swale"),
        ("Pavers", "permeable_pavement"),
        ("Porous asphalt", "permeable_pavement"),
        ("Impervious pavement", ""),
        ("Infiltration trench", "infiltration_trench"),
        ("Oil/grit chamber", "separator"),
        ("Swale to the wet pond", "swale"),
        ("Manhole", ""),
        ("Detention pond", ""),
    ],
)
def test_a_kind_is_taken_only_from_words_that_settle_it(words, kind):
    assert listed_kind(words) == kind


def own_ids():
    return sorted(Practice.objects.values_list("own_id", flat=True))


def run_load(user, content):
    (document := store(ContentFile(content, "p.csv"))).save()
    return loading.load_inventory.run(lambda share: None, document=document.pk, by=user.pk, mends=False)


def test_a_load_that_was_cut_short_adds_the_rest(people, monkeypatch):
    def cut_short(listings, progress):
        yield listings[0]
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loading, "with_progress", cut_short)
        with pytest.raises(KeyboardInterrupt):
            run_load(people["clerk"], TWINS)
    result = run_load(people["clerk"], TWINS)
    assert "Added 2 practices" in result
    assert "already had the other 1" in result
    assert own_ids() == ["SW-1", "SW-2", "SW-3"]


def test_a_load_that_another_overtakes_adds_nothing_twice(people, monkeypatch):
    def overtaken(listings, progress):
        monkeypatch.undo()
        run_load(people["inspector"], TWINS)
        return listings

    monkeypatch.setattr(loading, "with_progress", overtaken)
    assert "Added 0 practices" in run_load(people["clerk"], TWINS)
    assert own_ids() == ["SW-1", "SW-2", "SW-3"]


def test_a_listed_pond_stands_for_one_row_and_never_for_another_id(people, as_):
    open_listing(people["clerk"], name="Elm pond", address="9 Elm Street")
    assert "Added 2 practices" in run_load(people["clerk"], TWINS)
    assert "Added 0 practices" in run_load(people["clerk"], TWINS)
    assert "3 that the portal already has" in bring_in(
        as_("clerk"), "p.xlsx", body_of(as_("clerk").get("/ponds/", {"as": "xlsx"}))
    )


def test_a_later_file_is_matched_by_id(people):
    run_load(people["clerk"], TWINS)
    later = b"ID,Name,Address,Parcel\nsw-1,Renamed,9 Elm St,181900100000\nSW-4,Elm pond,9 Elm St,\n"
    assert "Added 1 practice " in run_load(people["clerk"], later)
    assert own_ids() == ["SW-1", "SW-2", "SW-3", "SW-4"]


def test_an_upgrade_finds_the_ids_of_practices_that_were_loaded_before(people):
    run_load(people["clerk"], TWINS.replace(b"ID", b"Pond_ID"))
    Practice.objects.update(own_id="")
    [file] = Path(import_module("permits.migrations").__path__[0]).glob("*_practice_own_id.py")
    migration = import_module(f"permits.migrations.{file.stem}")
    migration.take_ids_from_the_design_figures(apps, SimpleNamespace(connection=connection))
    assert own_ids() == ["SW-1", "SW-2", "SW-3"]
