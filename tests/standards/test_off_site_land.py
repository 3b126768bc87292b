"""A neighbor's land is routed, and earns the site nothing."""

from dataclasses import asdict

import pytest

from ordinance.edition import FIRST_EDITION
from somerset.demo.story import sample_plan
from standards.choices import Stage
from standards.comparison import changes
from standards.hydrology.engine import recompute
from standards.off_site_land import likely_off_site
from standards.rules.shares import recomputed_shares
from tests.standards.test_average_year import findings_by_key

DITCH = {
    "name": "Ditch",
    "stage": "post",
    "kind": "swale",
    "drains_to": "South swale",
    "reach": {
        "length_ft": 200,
        "slope": 0.01,
        "n": 0.04,
        "bottom_width_ft": 4,
        "side_slope": 3,
        "depth_ft": 1,
    },
}


def with_neighbor(drains_to="Wet pond", *, before=None, after=None, **fields):
    """Return the changes that add 14 acres of a neighbor's worn field and yard to the sample plan."""
    covers = [
        {"cover": "pasture", "soil": "B", "acres": 13, "cn": 79},
        {"cover": "impervious", "soil": "B", "acres": 1, "cn": 98},
    ]
    field = {"name": "Field", "off_site": True, "tc_min": 30, "covers": covers} | fields
    return {
        "subcatchments": [
            *sample_plan().as_data()["subcatchments"],
            field | {"stage": "pre", "drains_to": "North ditch"} | (before or {}),
            field | {"stage": "post", "drains_to": drains_to} | (after or {}),
        ]
    }


def test_it_is_routed_and_earns_the_site_nothing():
    plans = sample_plan(), sample_plan(with_neighbor())
    alone, shared = map(recompute, plans)
    assert (
        shared.at("North ditch", Stage.POST, "10").peak_cfs
        > 2 * alone.at("North ditch", Stage.POST, "10").peak_cfs
    )
    own, with_field = alone.average_year, shared.average_year
    assert asdict(with_field.pre) == pytest.approx(asdict(own.pre))
    assert (with_field.post.runoff_cf, with_field.post.load_lb) == pytest.approx(
        (own.post.runoff_cf, own.post.load_lb)
    )
    assert with_field.practices[-1].soaked_cf > own.practices[-1].soaked_cf > with_field.post.soaked_cf
    assert with_field.removed_pct < own.removed_pct - 2
    was, now = (recomputed_shares(*pair, FIRST_EDITION) for pair in zip(plans, (alone, shared), strict=True))
    for unit, share in was.items():
        assert now[unit].whole_cf == share.whole_cf
        assert now[unit].infiltrated_cf < share.infiltrated_cf


def test_it_changes_no_finding_on_the_sites_acres_covers_or_claims():
    rules = {
        "area_balance",
        "site_land",
        "curve_numbers",
        "pre_development_cn",
        "annual_claim",
        "solids_claim",
    }
    rules |= {"recomputed_infiltration", "recomputed_average_year"}
    alone, shared = (
        {
            key: (finding.status, finding.provided)
            for key, finding in findings_by_key(change).items()
            if key[0] in rules
        }
        for change in ({}, with_neighbor("South swale"))
    )
    assert shared == alone


@pytest.mark.parametrize(
    ("after", "key"),
    [
        ({"covers": [{"acres": 10, "cn": 80}]}, ("area_balance", "Site")),
        ({"covers": [{"acres": 14, "cn": 70}]}, ("curve_numbers", "Off-site land")),
    ],
)
def test_it_may_not_shed_less_after_development(after, key):
    assert findings_by_key(with_neighbor(after=after))[key].status == "review"


def test_unmarked_it_is_named_and_nothing_reads_recomputed_on_it():
    findings = findings_by_key(with_neighbor("South swale", off_site=False))
    assert "14 acres more than the site has" in findings["site_land", "Site"].message
    assert 'likely to be "Field"' in findings["site_land", "Site"].message
    assert {findings[rule, "Site"].basis for rule in ("infiltration_volume", "tss_reduction")} == {"doubted"}


def test_the_sites_own_land_cannot_be_hidden_by_marking_it():
    findings = findings_by_key({"subcatchments.2.off_site": True})
    assert "Check what is marked" in findings["site_land", "Site"].message


def test_a_plan_that_needs_no_acres_of_the_site_is_not_short_of_them():
    findings = findings_by_key({"site.acres": None, "infiltration.annual": None})
    assert findings["site_land", "Site"].status == "not_applicable"
    assert not {"fail", "missing"} & {finding.status for finding in findings.values()}


def acres(*parts):
    return {"covers": [{"acres": part, "cn": 70} for part in parts]}


@pytest.mark.parametrize(
    ("change", "names"),
    [
        (with_neighbor(), []),
        (with_neighbor(off_site=False), ["Field", "Field"]),
        (with_neighbor(off_site=False) | {"site.acres": 20}, []),
        (with_neighbor(off_site=False) | {"site.acres": None}, []),
        (with_neighbor(off_site=False, after=acres(7, 7) | {"name": "9S"}), ["Field", "9S"]),
        (with_neighbor(off_site=False, name="OS-1", after=acres(14)) | {"site.acres": 4}, ["OS-1", "OS-1"]),
        ({"site.acres": 5.4}, []),
    ],
)
def test_the_likely_subcatchments_are_proposed(change, names):
    assert [land.name for land in likely_off_site(sample_plan(change))] == names


def test_a_reach_that_overflows_is_a_doubt_on_the_peaks_below_it():
    finding = findings_by_key(with_neighbor("Ditch") | {"junctions": [DITCH]})[
        "recomputed_hydrology", "Ditch (after development)"
    ]
    assert "overflows its banks in the 10-year and 100-year storms" in finding.message
    assert finding.bears_on == ("South swale, 10-year", "South swale, 100-year")


def test_a_comparison_of_versions_says_what_was_marked_and_what_changed_in_a_reach():
    deeper = DITCH | {"reach": DITCH["reach"] | {"depth_ft": 2}}
    before = sample_plan(with_neighbor(off_site=False) | {"junctions": [DITCH]})
    after = sample_plan(with_neighbor() | {"junctions": [deeper]})
    said = {change.place: change[1:] for change in changes(before.as_data(), after.as_data())}
    assert said["Subcatchments › Field (after development) › Off-site land"] == ("no", "yes")
    assert said["Junctions › Ditch (after development) › Reach › Depth (ft)"] == ("1", "2")
