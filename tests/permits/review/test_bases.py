"""How far each "Meets" was checked, wherever it is shown."""

import json
import re

import pytest
from django.urls import reverse

from permits.plans.models import RainfallDepths
from permits.review.acts.memorandum import write_memorandum
from permits.review.findings import reviewed_findings
from scripts.benchmark_hydrology import plan_file
from somerset.demo.story import sample_plan
from standards.check import stored_findings
from tests.support import act_url, answers_on, findings_on, letter_text, text_of

ABSURD = {
    "discharge_points.0.post.100.peak_cfs": 0.01,
    "infiltration.two_year.infiltrated_cf": 25_000,
    "infiltration.annual.post_cf": 9_000_000,
    "water_quality.areas": [{"name": "All", "load_lb": 10, "discharged_lb": 1}],
}


def bases(changes, rule):
    return [finding.basis for finding in findings_on(sample_plan(changes)) if finding.rule == rule]


@pytest.mark.parametrize(
    ("changes", "rule", "expected"),
    [
        ({}, "peak_flow", ["recomputed"] * 6),
        (ABSURD, "peak_flow", ["recomputed", "recomputed", "doubted", *["recomputed"] * 3]),
        ({"method.rainfall_in.2": 2}, "peak_flow", ["doubted"] * 6),
        ({"method.distribution": "other"}, "peak_flow", ["doubted"] * 6),
        ({"ponds.0.unread": "A pump."}, "peak_flow", ["doubted"] * 3 + ["recomputed"] * 3),
        ({}, "infiltration_volume", ["recomputed"]),
        ({"infiltration.two_year": None}, "infiltration_volume", ["recomputed"]),
        ({"infiltration.two_year": None, "ponds.0.unread": "A pump."}, "infiltration_volume", ["recomputed"]),
        ({"infiltration.two_year": None, "ponds.1.unread": "A pump."}, "infiltration_volume", ["plausible"]),
        (ABSURD, "infiltration_volume", ["doubted"]),
        ({}, "tss_reduction", ["recomputed"]),
        ({"ponds.0.unread": "A pump."}, "tss_reduction", ["plausible"]),
        (ABSURD, "tss_reduction", ["doubted"]),
        ({}, "emergency_overflow", ["as_claimed"]),
        ({"measures.emergency_overland_flow": False}, "emergency_overflow", [None]),
    ],
)
def test_the_basis_of_a_standard(changes, rule, expected):
    assert bases(changes, rule) == expected


def test_a_pond_that_cannot_be_computed_leaves_its_point_not_recomputed():
    assert "recomputed" not in bases({"ponds.0.outlets.0.diameter_in": None}, "peak_flow")[:3]


def test_yearly_infiltration_figures_alone_are_complete():
    assert not [
        finding
        for finding in findings_on(sample_plan({"infiltration.two_year": None}))
        if finding.status.needs_attention
    ]


def test_findings_stored_before_there_was_a_basis_get_one():
    findings = findings_on(sample_plan(ABSURD))
    old = [
        {
            name: value
            for name, value in finding.as_data().items()
            if name not in ("basis", "rests_on", "bears_on")
        }
        for finding in findings
    ]
    assert [finding.basis for finding in stored_findings(old) if finding.rule == "peak_flow"] == bases(
        ABSURD, "peak_flow"
    )


def test_a_doubted_standard_is_never_green_and_is_not_accepted_with_the_rest(ready, as_, api):
    story = ready.upload(ABSURD).file().pay()
    pk, engineer = story.application.case_id, as_("engineer")
    pages = [
        engineer.get(reverse("review", args=[pk])),
        as_("applicant").get(reverse("plan_version", args=[pk, 1])),
    ]
    for page in pages:
        tags = set(re.findall(r'tag tag--(\w+)">(Meets[^<:]*)', page.content.decode()))
        assert {words for _, words in tags} == {
            f"Meets ({basis})" for basis in ("recomputed", "as claimed", "doubted")
        }
        assert ("pass", "Meets (doubted)") not in tags
        assert "Meets (doubted): 3" in text_of(page)
    doubted = [reviewed for reviewed in pages[0].context["attention"] if reviewed.is_doubted]
    assert [
        reviewed.doubts[0].finding.rule for reviewed in doubted if reviewed.finding.rule == "tss_reduction"
    ] == ["solids_claim"]
    engineer.post(act_url(story, "accept_findings"), {"keys": pages[0].context["key_of_unaccepted"]})
    assert {
        bool(reviewed.disposition) for reviewed in reviewed_findings(story.application) if reviewed.is_doubted
    } == {False}
    write_memorandum(story.application, story.engineer, version=1)
    assert "Meets (doubted)" in letter_text(story.application.case, "memorandum")


def test_the_village_engineer_sets_the_limits_of_the_soils(ready, as_):
    client, url = as_("engineer"), reverse("rainfall")
    client.post(url, answers_on(client.get(url)) | {"soil_b": "0.4", "soil_c": "0.3"})
    assert str(RainfallDepths.objects.get().soil_b) == "0.40"
    assert "review" in {
        finding.status for finding in ready.file().application.plan.findings if finding.rule == "device_model"
    }


def test_the_findings_of_a_large_plan_fit_in_300_kb(ready, as_):
    ready.upload({name: value for name, value in json.loads(plan_file(8)).items() if name != "format"}).file()
    pk = ready.application.case_id
    for url in (reverse("review", args=[pk]), reverse("plan_version", args=[pk, 1])):
        assert len(as_("engineer").get(url).content) < 300_000
