"""An edition's figures, and what an amendment may do to them."""

import json
from dataclasses import fields
from decimal import Decimal

import pytest

from ordinance.edition import FIGURES, FIRST_EDITION, Edition, Period, RefusedFigures
from tests.editions import ALL_CHANGED, ALL_DIFFERENT

FIRST_STORMS = [{"years": years} for years in FIRST_EDITION.storms]


def test_the_file_and_the_edition_name_the_same_figures():
    assert list(FIGURES) == [field.name for field in fields(Edition)]


@pytest.mark.parametrize(
    ("name", "words", "citation"),
    [
        ("review", "90 business days", "15-8-8(c)(2)"),
        ("permit_term", "180 days", "15-8-8(f)"),
        ("karst_upgradient_ft", "1,000 feet", "15-8-7(c)(3)i.4"),
        ("home_lot_under_acres", "1 acre", "15-8-4(c)(1)a"),
        ("log_rain_in", "0.5 inch", "15-8-8(d)(14)"),
        ("least_fee", "$200", "15-8-12"),
        ("new_solids_pct", "80%", "15-8-7(c)(2)a"),
        ("platted_before", "July 20, 2005", "15-8-4(c)(1)a"),
        ("design_storms", "2-year, 10-year and 100-year", "15-8-7(c)(3)a, b"),
    ],
)
def test_a_figure_has_words_and_a_citation(name, words, citation):
    assert (FIRST_EDITION.in_words(name), FIGURES[name].citation) == (words, citation)


def test_every_figure_can_be_changed_and_stored():
    changes = json.loads(json.dumps(ALL_DIFFERENT.changes_from(FIRST_EDITION)))
    assert set(changes) == set(ALL_CHANGED) == set(FIGURES)
    assert {FIRST_EDITION.amended(changes), ALL_DIFFERENT, FIRST_EDITION} == {ALL_DIFFERENT, FIRST_EDITION}
    assert ALL_DIFFERENT.amended(FIRST_EDITION.changes_from(ALL_DIFFERENT)) == FIRST_EDITION


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("review", 60, Period(60, business=True)),
        ("review", "60 Calendar days", Period(60, business=False)),
        ("to_cease", "1 business day", Period(1, business=True)),
        ("community_well_ft", " 1,500.0 ", Decimal(1500)),
        ("log_rain_in", ".25", Decimal("0.25")),
        ("least_fee", 0, Decimal(0)),
    ],
)
def test_a_figure_is_read_as_it_is_typed(name, typed, value):
    assert repr(getattr(FIRST_EDITION.amended({name: typed}), name)) == repr(value)


def test_an_added_storm_takes_its_place_and_brings_its_depth():
    edition = FIRST_EDITION.amended({"design_storms": [*FIRST_STORMS, {"years": 25, "depth_in": 5.1}]})
    assert edition.in_words("design_storms") == "2-year, 10-year, 25-year (5.1 inches) and 100-year"


@pytest.mark.parametrize(
    ("name", "typed", "words"),
    [
        ("new_solids_pct", "100.5", "A percentage cannot be over 100."),
        ("review", "0", "A period of 0 days"),
        ("review", "0 business days", "A period of 0 days"),
        ("review", "2.5", "whole number"),
        ("lake_ft", "-5", "must be more than 0"),
        *[("lake_ft", typed, "Enter a number") for typed in ("", "NaN", "1e9", "1,5", ".", None, True, [])],
        ("least_fee", "1.005", "at most 2 decimal places"),
        ("least_forfeiture", "250", "The least, $250, would be above the greatest, $200."),
        ("less_susceptible_most_ft", "9", "would be above the greatest"),
        ("platted_before", "2/30/2020", "Enter a date"),
        ("design_storms", [*FIRST_STORMS, {"years": "25"}], "The 25-year storm has no rainfall depth."),
        ("design_storms", [*FIRST_STORMS, {"years": "25", "depth_in": 0}], "must be more than 0"),
        ("design_storms", [*FIRST_STORMS, {"years": "2.0"}], "listed twice"),
        ("design_storms", [{"years": "2", "depth_in": "3"}], "setting of the Village Engineer's"),
        ("design_storms", [{"years": 1, "depth_in": 3}, {"years": 5, "depth_in": 2}], "more rain than"),
        ("design_storms", [], "at least one"),
        ("design_storms", FIRST_STORMS[1:], "Infiltration is measured in the 2-year storm"),
        ("speed_limit", "25", "no figure called"),
    ],
)
def test_a_bad_figure_is_refused_by_its_name(name, typed, words):
    with pytest.raises(RefusedFigures) as refusal:
        FIRST_EDITION.amended({name: typed})
    assert words in refusal.value.problems[name]


def test_only_a_tenfold_change_is_questioned():
    amended = FIRST_EDITION.amended({"review": 9, "lake_ft": 499, "stream_ft": 500, "least_fee": 0})
    doubts = FIRST_EDITION.doubts_about(amended)
    assert set(doubts) == {"review", "stream_ft", "least_fee"}
    assert doubts["stream_ft"].startswith("From 50 feet to 500 feet is ten times as much")
