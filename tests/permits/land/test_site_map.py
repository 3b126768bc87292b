"""The small map of a case's site."""

from xml.etree import ElementTree

import pytest

from casework.letters.pdf import render_pdf
from permits.land.acts.locations import place_on_map
from permits.land.site_map import has_place, map_for_print
from tests.county import parcel

pytestmark = pytest.mark.django_db


def drawn(client, case):
    picture = client.get(f"/cases/{case.pk}/map.svg")
    assert picture["Content-Type"] == "image/svg+xml"
    svg = ElementTree.fromstring(picture.content)
    return " ".join(" ".join(svg.itertext()).split()), [shape.get("class") for shape in svg]


def test_a_site_is_drawn_once_it_has_a_point(story, as_, django_assert_num_queries):
    case = story.application.case
    assert (has_place(case.site), map_for_print(case)) == (False, "")
    assert drawn(as_("applicant"), case)[0] == "It is not on the map yet."
    place_on_map(story.application, story.clerk, latitude="45.12", longitude="-92.67")
    with django_assert_num_queries(1):
        assert has_place(case.site)
    assert "The site" in drawn(as_("applicant"), case)[0]
    assert as_("applicant2").get(f"/cases/{case.pk}/map.svg").status_code == 404


def test_a_parcel_is_outlined_with_its_address_as_text_and_no_owner(story, as_, county):
    case = story.application.case
    case.site.set_parcels(["181-9001-00-000"])
    county(parcel(1, SITEADRESS="5 <B> & ST"), parcel(2))
    words, shapes = drawn(as_("clerk"), case)
    assert ("5 <b> & St" in words, "owner" in words.lower(), "site" in shapes) == (True, False, True)
    assert render_pdf(f'<img src="{map_for_print(case)}">').startswith(b"%PDF")
