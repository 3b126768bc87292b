"""The one map: what each role sees on it, its background, and its use in a browser."""

import re
from io import BytesIO
from urllib.parse import urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

from casework.village.models import OfficeChange, Village
from permits.land.acts.locations import place_on_map
from permits.maintenance.acts.listing import open_listing
from somerset.demo.dispute_story import complain
from somerset.demo.land import load
from tests.county import outline, parcel, place_in
from tests.people import Person
from tests.support import text_of

pytestmark = pytest.mark.django_db
CHOOSE = "/office/map-background/"
SITE, POND, COMPLAINT = "SW-2027-0001: Hardware store", "Mill <pond>", "C-2027-0001: Complaint: 106 Sample Rd"


@pytest.fixture
def town(story, people):
    load(people["clerk"], "parcels", [parcel(lot) for lot in range(4)])
    place_on_map(story.application, story.clerk, **place_in(1))
    open_listing(people["clerk"], name=POND, outline=outline(2, 0.3, 0.3, 0.7, 0.7), **place_in(2))
    complain("106 Sample Rd", "Mud.", name="Nosy Neighbor")
    return story


def shown(client, query=""):
    """Return the names on the map, once they are seen to be those of its list."""
    listed = client.get(f"/map/?{query}").context["page"]
    names = [place[2] for place in client.get(f"/map/points.json?{query}").json()["places"]]
    assert names == [place.name for place in listed if place.latitude]
    return names


def test_the_filters_narrow_the_map_and_its_list_alike(town, as_):
    clerk = as_("clerk")
    for query, names in {
        "": [COMPLAINT, SITE, POND],
        "show=site&show=pond": [SITE, POND],
        "q=hardware": [SITE],
        "q=&only=": [],  # every box was cleared
        "show=pond&only=no_owner": [POND],
        "show=pond&only=poor": [],
        "show=pond&only=odd&kind=odd&page=x": [POND],
    }.items():
        assert shown(clerk, query) == names, query
    complain("Somewhere by the river", "Mud.")
    assert "Somewhere by the river Complaint received · Not on the map" in text_of(clerk.get("/map/"))
    assert clerk.get("/map/points.json").json()["unplaced"] == 1
    outlines = [clerk.get("/ponds/outlines.geojson", {"box": box}).json() for box in ("-93,45,-92,46", "nan")]
    assert [len(found["features"]) for found in outlines] == [1, 0]


def test_complaints_are_for_the_office_and_a_draft_is_on_nobody_s_map(town, new_draft, as_):
    new_draft()
    assert shown(as_("commission")) == [SITE, POND]
    assert len(as_("clerk").get("/map/").context["page"]) == 3
    assert "Nosy" not in as_("clerk").get("/map/points.json").content.decode()


def test_the_list_goes_on_from_one_group_to_the_next(town, as_, monkeypatch):
    monkeypatch.setattr("somerset.map.views.LISTED", 2)
    pages = [as_("clerk").get("/map/", {"page": number}).context["page"] for number in (1, 2)]
    assert [([place.name for place in page], page.has_next) for page in pages] == [
        ([COMPLAINT, SITE], True),
        ([POND], False),
    ]


def picture_hosts(client):
    return re.search("img-src ([^;]*)", client.get("/map/")["Content-Security-Policy"])[1].split()[2:]


def test_the_policy_follows_the_choice_and_the_demo_takes_none(people, as_, settings):
    clerk = as_("clerk")
    assert (picture_hosts(clerk), CHOOSE in clerk.get("/office/").content.decode()) == ([], True)
    settings.MAP_TILES = {"url": "https://{s}.tiles.example/{z}/{x}/{y}.png", "credit": ""}
    assert picture_hosts(clerk) == ["*.tiles.example"]
    for choice, hosts in (("none", []), *[("aerial", ["basemap.nationalmap.gov"])] * 2):
        clerk.post(CHOOSE, {"background": choice})
        assert picture_hosts(clerk) == hosts
    assert OfficeChange.objects.filter(text__contains="background").count() == 2
    assert "not one of the available" in text_of(clerk.post(CHOOSE, {"background": "evil.example"}))
    Village.objects.update(use="demo")
    assert "takes no background" in text_of(clerk.post(CHOOSE, {"background": "streets"}))
    assert (picture_hosts(clerk), b"data-tiles" in clerk.get("/map/").content) == ([], False)


def answer_for_outside_hosts(person, live_server):
    """Answer in the browser whatever it would ask of another host, and return the list of those requests."""
    asked, tile = [], BytesIO()
    Image.new("RGB", (256, 256), "beige").save(tile, "PNG")

    def answer(route):
        asked.append(route.request)
        route.fulfill(body=tile.getvalue(), content_type="image/png")

    person.page.context.route(lambda url: urlsplit(url).netloc != urlsplit(live_server.url).netloc, answer)
    return asked


@pytest.mark.walk
@pytest.mark.django_db(transaction=True)
def test_no_outside_host_is_asked_until_one_click_chooses_it(town, browser, live_server, as_):
    clerk = Person(browser, live_server.url, as_("clerk"))
    asked = answer_for_outside_hosts(clerk, live_server)
    clerk.open("/map/").sees("3 on the map").page.wait_for_load_state("networkidle")
    assert asked == []
    for page, button, credit, tile in (
        (
            "/office/",
            "Aerial photographs",
            "USGS The National Map",
            r"nationalmap\.gov/.*/tile/16/235\d\d/15[89]\d\d$",
        ),
        (
            CHOOSE,
            "Street map",
            "© OpenStreetMap contributors",
            r"openstreetmap\.org/17/31\d\d\d/47\d\d\d\.png$",
        ),
    ):
        clerk.open(page).press(button).sees(credit).open("/map/?q=hardware").sees("1 on the map")
        clerk.page.wait_for_load_state("networkidle")
        assert re.search(tile, asked[-1].url)  # at zoom 17, which the photographs do not have
        assert asked[-1].headers["referer"] == f"{live_server.url}/"


@pytest.mark.walk
@pytest.mark.django_db(transaction=True)
def test_the_map_by_keyboard_from_a_cluster_to_a_round(town, people, browser, live_server, as_):
    open_listing(people["clerk"], name="Twin pond", confirmed=True, **place_in(2, 0.65))
    inspector = Person(browser, live_server.url, as_("inspector")).open("/map/").sees("4 on the map")
    page = inspector.page
    page.get_by_label("Complaints and violations").press("Space")
    expect(page.locator("#list li")).to_have_count(3)
    page.get_by_role("button", name="2 places").press("Enter")
    mark = page.get_by_role("button", name=f"{POND}. No known owner")
    mark.press("Enter")
    expect(page.locator(".map-card a")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(mark).to_be_focused()
    inspector.follow("Plan the round")
    expect(page.get_by_label(f"Visit {POND}")).to_be_checked()
