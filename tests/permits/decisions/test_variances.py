"""What a variance does to the findings and to the permit."""

from datetime import date
from decimal import Decimal

import pytest

from ordinance.edition import FIRST_EDITION
from permits.review.acts.requests import send_revision
from somerset.demo.dispute_story import AppealStory
from somerset.demo.story import sample_plan
from standards.measures import variance_units
from standards.village import Determination, DeterminationKind, Village
from tests.appeals.variances import removing, solids
from tests.support import (
    findings_on,
    letter_text,
)


def test_a_variance_carries_its_figure(new_draft, people, to_hearing):
    story = new_draft().meet().fill_in(removing("73.6")).file().pay()
    variance = (
        to_hearing(AppealStory(people, story.application.case, "variance"))
        .hear()
        .vote("grant")
        .decide(limit=Decimal(75), confirmed=True)
    )
    assert (solids(story).status, solids(story).required) == ("fail", "at least 75%, by variance")
    assert "At least 75%" in letter_text(variance.appeal.case, "appeal_decision")
    send_revision(story.upload(removing("75")).application, story.applicant)
    assert solids(story).status == "pass"
    assert solids(story).basis


@pytest.mark.parametrize(
    ("rule", "change", "enough", "too_much"),
    [
        ("peak_flow", {"discharge_points.0.post.2.peak_cfs": 50}, 50, 49),
        ("pretreatment", {"infiltration_devices.0.pretreatment_tss_pct": 60}, 60, 61),
        ("groundwater_separation", {"infiltration_devices.0.separation_ft": 2}, 2, 3),
        (
            "karst_setback",
            {"infiltration_devices.0.karst": [{"position": "downgradient", "distance_ft": 80}]},
            80,
            81,
        ),
        (
            "well_setback",
            {
                "infiltration_devices.0.wells": [
                    {"kind": "private", "distance_ft": 70},
                    {"kind": "community", "distance_ft": 5000},
                ]
            },
            70,
            71,
        ),
        ("protective_width", {"protective_areas.0.impervious_setback_ft": 5}, 5, 6),
    ],
)
def test_each_kind_of_figure_is_tested_against_its_variance(rule, change, enough, too_much):
    def fails(limit):
        variance = Determination(
            DeterminationKind.VARIANCE,
            rule,
            "Commission",
            date(2027, 1, 1),
            "Granted.",
            limit=Decimal(limit),
            unit=variance_units(rule, FIRST_EDITION)[0],
        )
        return any(
            finding.status == "fail"
            for finding in findings_on(
                sample_plan(change), Village(FIRST_EDITION, determinations=(variance,))
            )
            if finding.rule == rule
        )

    assert (fails(enough), fails(too_much)) == (False, True)


def test_a_variances_conditions_reach_an_issued_permit(new_draft, people, to_hearing):
    story = new_draft().meet().fill_in(removing("73.6")).file().pay().permit(ground="Nearly.")
    to_hearing(AppealStory(people, story.application.case, "variance")).hear().vote("grant").decide(
        conditions=["Sweep the lot monthly."]
    )
    permit = letter_text(story.application.case, "permit")
    assert "Amended storm water management permit" in permit
    assert "Sweep the lot monthly." in permit
    assert "August 28, 2027" in permit
