"""The county's parcels, what changes in them, and the other layers."""

from decimal import Decimal
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from threading import Thread
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.base import ContentFile

from casework.jobs.queue import run_jobs
from permits.land.acts.locations import place_on_map
from permits.land.models import features_in_use
from permits.maintenance.acts.listing import correct_listing, open_listing
from somerset.demo.land import load, number_of
from tests.county import feature, outline, parcel, within
from tests.map_files import geojson, written
from tests.support import act_url, answers_on, case_text, fresh, submit, text_of, work_text

LOTS = [parcel(lot) for lot in range(6)]


def upload(client, name, content, /, **columns):
    page = client.post("/office/parcels/", {"kind": "parcels", "file": ContentFile(content, name)})
    if "Check the columns" not in text_of(page):
        return text_of(page)
    started = client.post("/office/parcels/", answers_on(page) | columns)
    run_jobs()
    return text_of(client.get(started.url))


def redrawn(change):
    return [feature([change(*corner) for corner in outline(1)], PARCELID="181900100000")]


@pytest.mark.parametrize("name", ["parcels.shp", "parcels.gdb", "parcels.gpkg"])
def test_each_format_gives_the_same_parcels_in_degrees(as_, tmp_path, name):
    road = parcel(7, PARCELID="ROW")
    said = upload(as_("clerk"), *written(tmp_path, name, [*LOTS, road]))
    assert "Loaded 6 parcels" in said
    assert "Left out: 1 row" in said
    one = features_in_use("parcels").get(name=number_of(1))
    assert (one.owner, one.address, one.acres) == ("SAMPLE OWNER 1", "102 SAMPLE AVE", 6)
    assert (one.west, one.south) == pytest.approx(within(1, 0, 0), abs=2e-5)


def test_other_columns_can_be_matched_and_acres_are_measured(as_):
    features = [feature(outline(1), KEY="181-9001-00-000", WHO="Müller")]
    upload(as_("clerk"), "own.geojson", geojson(features), name="KEY", owner="WHO")
    assert (features_in_use("parcels").get().owner, features_in_use("parcels").get().acres) == (
        "Müller",
        pytest.approx(6, abs=0.02),
    )


def bomb(_):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as zipped:
        zipped.writestr("parcels.shp", b"0")
        zipped.infolist()[0].file_size = 2**31 - 1
    return "parcels.zip", file.getvalue()


BOW_TIE = [feature([outline(1)[at] for at in (0, 2, 1, 3)], PARCELID="181900100000")]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda folder: written(folder, "parcels.shp", LOTS, without=".prj"), "needs its .prj file"),
        (lambda folder: written(folder, "parcels.shp", LOTS, without=".dbf"), "lacks its .dbf"),
        (lambda _: ("p.geojson", geojson(redrawn(lambda x, y: (y, x)))), "are swapped"),
        (lambda _: ("p.geojson", geojson(redrawn(lambda x, y: (x + 3, y - 2)))), "another county's file"),
        (
            lambda _: ("p.geojson", geojson(BOW_TIE)),
            "181900100000 is not a valid polygon (self-intersection)",
        ),
        (lambda _: ("p.geojson", b"{not json"), "It is damaged"),
        (bomb, "unpacks to more than 1,000 MB"),
    ],
)
def test_a_bad_file_names_its_cause_and_changes_nothing(as_, people, tmp_path, make, cause):
    load(people["clerk"], "parcels", LOTS)
    assert cause in upload(as_("clerk"), *make(tmp_path))
    assert features_in_use("parcels").count() == 6


def test_a_crossed_outline_is_mended_on_request(as_):
    assert "Loaded 1 parcel " in upload(as_("clerk"), "p.geojson", geojson(BOW_TIE), mends="on")


def test_a_file_that_names_another_file_or_an_address_is_not_followed(as_, tmp_path):
    asked = []

    class Counting(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Counting) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        link = {
            "type": "link",
            "properties": {"href": f"http://127.0.0.1:{server.server_port}/crs", "type": "proj4"},
        }
        upload(as_("clerk"), "linked.geojson", geojson(LOTS[:1], crs=link))
        server.shutdown()
    assert asked == []
    (other := tmp_path / "other.geojson").write_bytes(geojson(LOTS))
    pointer = f'<OGRVRTLayer name="other"><SrcDataSource>{other}</SrcDataSource></OGRVRTLayer>'
    pointer = f"<OGRVRTDataSource>{pointer}</OGRVRTDataSource>"
    assert "It is damaged" in upload(as_("clerk"), "pointer.geojson", pointer.encode())


def test_a_parcel_is_found_as_people_type_and_only_the_office_gets_its_owner(as_, people):
    load(people["clerk"], "parcels", LOTS)

    def found(handle, **asked):
        return [
            feature["properties"]
            for feature in as_(handle).get("/map/features.geojson", asked).json()["features"]
        ]

    for typed in ("102 Sample Avenue", "102 samp", "181900100000", "181-9001-00-000"):
        assert [parcel["number"] for parcel in found("applicant", q=typed)] == [number_of(1)]
    assert "owner" not in found("applicant", q="102 Sample")[0]
    assert (
        found("clerk", box="{},{},{},{}".format(*within(1, 0.4, 0.4), *within(1, 0.6, 0.6)))[0]["owner"]
        == "SAMPLE OWNER 1"
    )
    assert found("clerk", box="nan,1,2") == []


def test_a_sites_place_follows_its_parcel_until_someone_places_it(people):
    load(clerk := people["clerk"], "parcels", LOTS)
    pond = open_listing(clerk, name="Mill pond", parcels=[number_of(1)])
    correct_listing(pond, clerk, title="Mill pond", parcels=[number_of(2)])
    middle = features_in_use("parcels").get(name=number_of(2))
    assert float(pond.locations.get().longitude) == pytest.approx(middle.longitude, abs=1e-6)
    place_on_map(pond, clerk, latitude=Decimal("45.12"), longitude=Decimal("-92.67"))
    correct_listing(pond, clerk, title="Mill pond", parcels=[number_of(3)])
    assert pond.locations.get().longitude == Decimal("-92.67")


def half(number, west, east):
    return feature(outline(1, west, 0, east, 1), PARCELID=number)


@pytest.mark.parametrize(
    ("next_year", "task"),
    [
        (
            [parcel(1, OWNERNME1="A BUYER")],
            "may have been sold. Its owner was SAMPLE OWNER 1, and is now A BUYER",
        ),
        ([parcel(1, PSTLADRESS="9 ELM ST")], "new mailing address: 9 ELM ST"),
        (
            [half("181900100100", 0, 0.5), half("181900100200", 0.5, 1)],
            "split into 181-9001-00-100 and 181-9001-00-200",
        ),
        ([half("181900100300", 0, 2)], "merged with 181-9099-00-000, and is now 181-9001-00-300"),
        ([parcel(1, OWNERNME1="Owner 1, Sample", PSTLADRESS="P.O. Box 1 Somerset WI 54025")], None),
    ],
)
def test_next_years_file_makes_a_task_and_changes_nothing(permitted, as_, next_year, task):
    load(permitted.clerk, "parcels", [parcel(1), half("181909900000", 1, 2)])
    for _ in range(2):
        load(permitted.clerk, "parcels", next_year)
    assert fresh(permitted).case.site.parcel_numbers == number_of(1)
    assert ("change of parcel" in work_text(permitted.clerk)) == bool(task)
    if task:
        change = permitted.application.parcel_changes.get()
        assert task in change.text
        assert task not in case_text(as_("applicant"), permitted)
        submit(as_("clerk"), act_url(permitted, "settle_parcel_change", change.pk), note="Called them.")
        assert "change of parcel" not in work_text(permitted.clerk)


@pytest.mark.parametrize(("owner", "is_sold"), [("SAMPLE OWNER 1", False), ("A BUYER", True)])
def test_part_of_a_file_is_questioned_and_a_parcel_that_is_back_needs_no_look(permitted, as_, owner, is_sold):
    load(permitted.clerk, "parcels", LOTS)
    part = "part.geojson", geojson([parcel(4)])
    assert "It has 1 parcel, and the file in use has 6" in upload(as_("clerk"), *part)
    assert features_in_use("parcels").count() == 6
    upload(as_("clerk"), *part, smaller="on")
    assert "change of parcel" in work_text(permitted.clerk)
    load(permitted.clerk, "parcels", [parcel(1, OWNERNME1=owner), *LOTS[2:]])
    assert ("change of parcel" in work_text(permitted.clerk)) is is_sold
    assert (owner in permitted.application.parcel_changes.get().text) is is_sold


def test_a_layer_advises_the_reviewer_alone(story, as_):
    load(story.clerk, "parcels", LOTS)
    load(story.clerk, "wells", [feature(outline(1, 0.2, 1 + 40 / 435.6, 0.3, 1.2), NAME="")])
    assert "A mapped well lies 40 ft away" in case_text(as_("engineer"), story)
    assert "A mapped well" not in case_text(as_("applicant"), story)
