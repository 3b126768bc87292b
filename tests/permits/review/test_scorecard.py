"""The scorecard, and a doubted claim wherever it is shown."""

import re

import pytest
from django.urls import reverse

from ordinance.edition import FIRST_EDITION
from permits.plans.hydrology import runs
from permits.review.acts.findings import overrule_finding, record_determination
from permits.review.acts.memorandum import write_memorandum
from permits.review.findings import reviewed_findings, unreviewed_findings
from permits.review.scorecard import scorecard
from permits.templatetags.review import scorecard_of_version
from somerset.demo.story import sample_plan
from standards.check import check_against
from standards.hydrology.engine import recompute
from standards.validation import validate_plan
from standards.village import Village
from tests.standards.rules.test_verdicts import YEARLY_SHORT
from tests.standards.test_resizing import CHAMBER_BED, CONIC, with_volumes
from tests.support import letter_text, text_of


def card_of(plan):
    hydrology = recompute(plan)
    return scorecard(
        unreviewed_findings(check_against(plan, Village(FIRST_EDITION), hydrology)),
        plan,
        hydrology,
        FIRST_EDITION,
    )


def rows_of(card):
    return {(row.rule, row.subject): row for section in card.sections for row in section.rows}


def filed_rows(story):
    return rows_of(scorecard_of_version(reviewed_findings(story.application), story.application.plan))


def key_of(story, rule, subject):
    return next(
        reviewed.key
        for reviewed in reviewed_findings(story.application)
        if (reviewed.finding.rule, reviewed.finding.subject) == (rule, subject)
    )


def test_each_row_has_the_requirement_the_claim_the_portal_s_figure_and_a_verdict():
    rows = rows_of(card_of(sample_plan()))
    shown = {
        key: (row.required, row.claimed, row.portal_figures, row.verdict.label) for key, row in rows.items()
    }
    assert len(shown) == 6 + 1 + 1 + 1 + 1
    assert shown["peak_flow", "North ditch, 100-year"] == (
        "at most 14.4 cfs",
        "3.71 cfs",
        ("3.70 cfs (14.36 cfs before)",),
        "Meets (recomputed)",
    )
    assert shown["runoff_volume", "Site"][-1] == "Does not apply"
    assert shown["tss_reduction", "Site"][2] == ("98.9%, estimated",)
    assert len(shown["infiltration_volume", "Site"][2]) == 2
    creek = ("protective_width", "Creek on the north line")
    assert shown[creek] == ("at least 50 ft", "90 ft", (), "Meets (as claimed)")
    assert "does not measure" in rows[creek].why_no_figure


def test_where_the_portal_has_no_figure_it_says_so_and_confirms_nothing():
    rows = rows_of(card_of(sample_plan({"subcatchments.2.covers": None})))
    for key in (
        ("peak_flow", "North ditch, 2-year"),
        ("tss_reduction", "Site"),
        ("infiltration_volume", "Site"),
    ):
        assert (rows[key].portal_figures, rows[key].why_no_figure) == (
            (),
            "None. It could not be recomputed.",
        )
        assert rows[key].verdict.tone != "recomputed"


def test_a_practice_that_cannot_be_modeled_shows_a_range():
    rows = rows_of(card_of(sample_plan({"ponds.0.outlets": None})))
    assert rows["tss_reduction", "Site"].portal_figures[0].count("%") == 2
    assert rows["infiltration_volume", "Site"].portal_figures[0].startswith("at least ")


def test_an_empty_plan_has_a_row_of_missing_information_for_each_standard():
    card = card_of(validate_plan({"format": "somerset-plan/1"}))
    assert [[row.verdict.label for row in section.rows] for section in card.sections] == [
        ["Information missing"]
    ] * 5


def test_many_discharge_points_show_the_worst_and_count_the_rest():
    first, second = sample_plan().as_data()["discharge_points"]
    nothing = {storm: {"peak_cfs": 0, "volume_acft": 0} for storm in ("2", "10", "100")}
    others = [
        {"name": f"Point {at}", "positive_outlet": True, "pre": nothing, "post": nothing} for at in range(40)
    ]
    others[-1] = others[-1] | {"post": nothing | {"10": {"peak_cfs": 1, "volume_acft": 1}}}
    peaks = card_of(sample_plan({"discharge_points": [first, second, *others]})).sections[0]
    assert [row.verdict.label for row in peaks.rows] == ["Does not meet", *["Meets (recomputed)"] * 2]
    assert peaks.rows[0].subject == "Point 39, 10-year"
    assert sum(number for _, number in peaks.others) == 42 * 3 - 3


def test_a_claim_that_the_portal_s_figure_fails_is_doubted_wherever_it_is_shown(ready, as_, api):
    pk = ready.upload(YEARLY_SHORT).application.case_id
    pages = [as_("applicant").get(reverse("working_findings", args=[pk]))]
    ready.file().pay()
    pages += [
        as_("applicant").get(reverse("plan_version", args=[pk, 1])),
        as_("applicant").get(reverse("case_tab", args=[pk, "plan"])),
        as_("engineer").get(reverse("review", args=[pk])),
    ]
    write_memorandum(ready.application, ready.engineer, version=1)
    texts = [*map(text_of, pages), letter_text(ready.application.case, "memorandum")]
    for text in texts:
        assert re.search(r"90\.1% of the annual[^.]* 80\.3% of the annual.{0,80}Meets \(doubted\)", text)
    for text in (texts[0], texts[1], texts[-1]):
        assert "After, as a share of before Doubted 90% 80%" in text
    url = f"/api/v1/plan-versions/{ready.application.plan.pk}/findings/?rule=infiltration_volume"
    assert [row["basis"] for row in api("applicant").get(url).json()["results"]] == ["doubted"]


def test_the_scorecard_follows_the_engineer_s_word_and_keeps_the_reason_from_the_applicant(ready, as_):
    story = ready.upload(YEARLY_SHORT).file().pay()
    application, engineer, swale = story.application, story.engineer, "South swale, 100-year"
    doubt = key_of(story, "recomputed_average_year", "Yearly infiltration")
    record_determination(application, engineer, key=doubt, kind="settled_met", reason="Borings support it.")
    solids = key_of(story, "tss_reduction", "Site")
    overrule_finding(application, engineer, key=solids, status="fail", reason="A private note.")
    peak = key_of(story, "peak_flow", swale)
    record_determination(
        application, engineer, key=peak, kind="lower_limit", reason="A small culvert.", limit=5
    )
    rows = filed_rows(story)
    assert [
        (rows[rule, "Site"].verdict.label, rows[rule, "Site"].explanation)
        for rule in ("infiltration_volume", "tss_reduction")
    ] == [
        ("Meets (as claimed)", "The Village has accepted the claim."),
        ("Does not meet", "The Village Engineer's result."),
    ]
    assert (rows["peak_flow", swale].required, rows["peak_flow", swale].verdict.tone) == (
        "at most 5 cfs",
        "fail",
    )
    page = text_of(as_("applicant").get(reverse("plan_version", args=[application.case_id, 1])))
    assert "Does not meet The Village Engineer's result." in page
    assert "A private note" not in page


def test_a_large_plan_has_no_figures_until_it_is_recomputed(ready, monkeypatch):
    monkeypatch.setattr(runs, "MOST_WORK_IN_A_REQUEST", 10)
    row = filed_rows(ready.file())["tss_reduction", "Site"]
    assert (row.why_no_figure, row.verdict.tone) == ("None yet. It is being recomputed.", "plausible")


def test_a_cell_with_no_figure_says_so_in_whole_words(ready, as_):
    ready.upload({"ponds.0.outlets": None})
    page = text_of(as_("applicant").get(reverse("working_findings", args=[ready.application.case_id])))
    assert "Peak after, cfs 0.45 Not recomputed" in page


def tried(story, as_, **answers):
    return as_("applicant").get(reverse("try_a_change", args=[story.application.case_id]), answers)


def test_a_change_that_leaves_a_doubt_is_not_shown_green(ready, as_):
    ready.upload({"infiltration_devices.0.rate_in_per_h": 0.4})
    page = tried(ready, as_, pond=1, floor="6,000", pool="0", orifice_1="12")
    tags = re.findall(r'tag tag--(\w+)">([^<]*)', page.content.decode())
    assert set(tags) == {("doubted", "Meets (doubted)")}
    assert "The pond soaks faster than its device" in text_of(page)


@pytest.mark.parametrize(
    ("volumes", "floor", "says"),
    [([CONIC], "9000", "Basin: floor"), (CHAMBER_BED, "8,000", "Chambers: number goes from 101 to 202.")],
)
def test_a_conic_basin_and_a_chamber_bed_can_be_enlarged(ready, as_, volumes, floor, says):
    page = tried(ready.upload(with_volumes(volumes)), as_, pond=1, volume_0=floor, pool="0", orifice_1="12")
    before, after = next(
        (old.finding, new.finding)
        for key, old, new in page.context["outcome"]["rows"]
        if key == ("Peak flow", "North ditch, 10-year")
    )
    assert dict(after.measures)["cfs"] < dict(before.measures)["cfs"]
    assert says in text_of(page)


def test_a_size_that_no_plan_could_have_is_refused_in_words(ready, as_):
    page = tried(
        ready.upload(with_volumes(CHAMBER_BED)), as_, pond=1, volume_0="99,000,000", pool="0", orifice_1="12"
    )
    assert "outcome" not in page.context
    assert "The pond cannot be that size. Length" in text_of(page)
