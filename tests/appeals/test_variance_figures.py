"""A variance's figure is the one that the secretary enters."""

from decimal import Decimal
from importlib import import_module

import pytest
from django.apps import apps

from appeals.acts.figures import check_figure
from appeals.acts.linking import link_decision
from appeals.contested import Contested
from appeals.models import Appeal
from casework.acts.forms import NeedsConfirmation
from casework.exceptions import Refused
from permits.decisions.acts.decisions import disapprove
from permits.review.acts.requests import send_revision
from permits.review.findings import barring_points
from somerset.demo.dispute_story import AppealStory, post_letters
from standards.measures import strictest_limit_met
from tests.appeals.variances import removing, solids, upgrade
from tests.support import (
    fresh,
    letter_text,
    live_letters,
    on_case,
    owed,
    strike,
    submit,
    text_of,
    work_text,
)

MIGRATION = import_module("appeals.migrations.0009_doubt_inferred_figures")


def revise(story, percent):
    send_revision(story.upload(removing(percent)).application, story.applicant)
    return solids(story).status


def correct(variance, limit=None, **more):
    answer = {"answer": "another", "limit": Decimal(limit)} if limit else {"answer": "none"}
    check_figure(variance.appeal, variance.secretary, reason="The minutes.", **answer | more)


def as_upgraded(variance, allowed, limit):
    """Decide it as the earlier release stored it, and upgrade."""
    variance.decide(allowed=allowed, limit=Decimal(limit), confirmed=True)
    Appeal.objects.update(determination=None)
    MIGRATION.forward(apps, None)
    upgrade()
    variance.appeal.refresh_from_db()
    return variance.appeal


@pytest.mark.parametrize("wording", ["Waive the 80% standard", "7 percent short", "Solids removal of 75%."])
def test_no_figure_is_read_out_of_the_wording(short, voted, wording):
    appeal = voted.decide(allowed=wording).appeal
    assert (appeal.limit, solids(short).status) == (None, "pass")
    assert "The new limit" not in letter_text(appeal.case, "appeal_decision")
    assert revise(short, "20") == "fail"


def test_the_form_shows_the_figures_that_were_heard(short, voted, as_):
    revise(short, "60")
    page = text_of(as_("commission").get(on_case(voted.appeal.case, "issue_decision")))
    assert "The plan that was heard provides 73.6%." in page
    assert "The figures that were heard. Required: at least" in page


def test_a_figure_that_does_not_cover_the_plan_is_questioned_before_anything_is_issued(short, voted):
    with pytest.raises(NeedsConfirmation, match=r"require at least 73\.601%, and that plan provides 73\.6%"):
        voted.decide(limit=Decimal("73.601"))
    assert (voted.appeal.state, fresh(short).determinations.count()) == ("voted", 0)
    voted.decide(limit=Decimal("73.6"))
    assert solids(short).status == "pass"


@pytest.mark.parametrize("figure", [{}, {"limit": Decimal(73)}])
def test_a_variance_that_a_revision_has_overtaken_is_questioned(short, voted, figure):
    revise(short, "60")
    with pytest.raises(NeedsConfirmation, match=r"does not cover it as it now stands.*\(60%\)"):
        voted.decide(**figure)


def test_a_ceiling_is_compared_the_other_way(new_draft, people, to_hearing):
    story = new_draft().meet().fill_in({"discharge_points.0.post.2.peak_cfs": 50}).file().pay()
    variance = to_hearing(AppealStory(people, story.application.case, "variance")).hear().vote("grant")
    with pytest.raises(NeedsConfirmation, match="at most 49 cfs, and that plan provides 50 cfs"):
        variance.decide(limit=Decimal(49))
    assert "At most 51 cfs" in letter_text(variance.decide(limit=Decimal(51)).appeal.case, "appeal_decision")


@pytest.mark.parametrize(("unit", "shown"), [("%", "66.666"), ("cfs", "66.667")])
def test_the_figure_that_is_shown_covers_the_plan(unit, shown):
    assert strictest_limit_met(Decimal(200) / 3, unit) == Decimal(shown)


def test_linking_a_decided_variance_asks_the_secretary_for_its_figure(short, people, to_hearing):
    variance = AppealStory(people, short.application.case, "variance", contested=Contested("Solids"))
    appeal = to_hearing(variance).hear().vote("grant").decide(allowed="7 percent short").appeal
    link_decision(appeal, short.clerk, contested="tss_reduction:Site")
    assert (appeal.limit, solids(short).status, "check_figure" in owed(appeal.case)) == (None, "review", True)
    correct(variance)
    assert (solids(short).status, "check_figure" in owed(appeal.case)) == ("pass", False)


@pytest.mark.parametrize(
    ("allowed", "limit", "unit", "doubted"),
    [
        ("Waive the 80% standard", "80", "%", True),
        ("7 percent short", "7", "%", True),
        ("A peak of 1,200.5 cfs", "1200.5", "cfs", True),
        ("Waive the 80% standard", "73", "%", False),
        ("73% in place of 80%", "73", "%", False),
        ("As filed", "73", "%", False),
        ("75%", None, "", False),
    ],
)
def test_the_upgrade_doubts_the_figures_that_the_wording_would_have_given(allowed, limit, unit, doubted):
    appeal = Appeal(allowed=allowed, limit=limit and Decimal(limit), unit=unit)
    assert MIGRATION.may_have_been_inferred(appeal) is doubted


def test_a_doubted_figure_passes_nothing_until_the_secretary_confirms_it(short, voted, as_, client):
    appeal = as_upgraded(voted, "Removal of 70%.", 70)
    assert "Check the variance's figure" in work_text(voted.secretary)
    assert (solids(short).status, len(barring_points(short.application))) == ("review", 1)
    assert "has yet to confirm" in text_of(client.get(f"/register/appeals/{appeal.case.number}/"))

    submit(as_("clerk"), on_case(appeal.case, "check_figure"), answer="as_recorded", reason="The minutes.")
    upgrade()
    assert (solids(short).status, solids(short).required) == ("pass", "at least 70%, by variance")
    assert "check_figure" not in owed(appeal.case)
    assert len(live_letters(appeal.case, "appeal_decision")) == 1

    strike(appeal, voted.secretary, "check_figure")
    assert (solids(short).status, "check_figure" in owed(appeal.case)) == ("review", True)


def test_removing_a_figure_leaves_only_what_was_heard(short, voted):
    appeal = as_upgraded(voted, "7 percent short", 7)
    correct(voted)
    letter = letter_text(appeal.case, "appeal_decision")
    assert "Figure that was on record At least 7%" in letter
    assert "is corrected. It sets no new limit" in letter
    assert (solids(short).status, revise(short, "20")) == ("pass", "fail")


def test_a_correction_reaches_both_sides_the_permit_and_the_register(short, people, to_hearing, client):
    variance = AppealStory(people, short.application.case, "variance", name="Agent", email="a@example.org")
    appeal = to_hearing(variance).hear().vote("grant").decide(limit=Decimal(7)).appeal
    case = short.permit().application.case
    correct(variance, 73)
    for side in (appeal.case, case):
        assert "is corrected. The new limit is at least 73%." in letter_text(side, "appeal_decision")
    assert "The new limit is at least 73%." in letter_text(case, "permit")
    public = text_of(client.get(f"/register/appeals/{appeal.case.number}/"))
    assert "at least 73%. The record of its figure was corrected on March 13, 2027." in public

    post_letters(people, appeal.case, case)
    strike(appeal, variance.secretary, "check_figure")
    assert (appeal.limit, solids(short).required) == (7, "at least 7%, by variance")
    assert ["at least 7%" in letter.html for letter in live_letters(case, "permit")] == [True]
    assert "Amended storm water management permit" in letter_text(case, "struck")
    assert "corrected" not in text_of(client.get(f"/register/appeals/{appeal.case.number}/"))


def test_a_correction_cannot_be_struck_from_under_a_later_permit(short, voted):
    voted.decide(limit=Decimal(7))
    correct(voted, 73)
    short.permit()
    with pytest.raises(Refused, match='"Storm water management permit" of March 13, 2027 rests on it'):
        strike(voted.appeal, voted.secretary, "check_figure")


def test_a_permit_that_rested_on_a_wrong_figure_becomes_the_inspectors_task(short, voted, at):
    voted.decide(limit=Decimal(7))
    short.permit()
    at("2027-06-01")
    with pytest.raises(NeedsConfirmation, match=r"does not cover the plan.*SW-2027-0001 stands"):
        correct(voted, 75)
    correct(voted, 75, confirmed=True)
    assert (solids(short).status, owed(voted.appeal.case)["carry_out"]) == ("fail", "2027-06-11")


def test_so_does_a_disapproval(short, voted):
    voted.decide(limit=Decimal(80), confirmed=True)
    disapprove(short.application, short.inspector, version=1, reasons="It removes under 80%.")
    correct(voted, confirmed=True)
    assert (fresh(short).state, "carry_out" in owed(voted.appeal.case)) == ("disapproved", True)


@pytest.mark.parametrize(
    ("answers", "refusal"),
    [
        ({"answer": "another"}, "Enter the figure"),
        ({"answer": "none", "limit": Decimal(70)}, "Empty this box"),
        ({"answer": "another", "limit": Decimal("73.0")}, "already the figure on record: at least 73%"),
    ],
)
def test_answers_that_disagree_or_change_nothing_are_refused(voted, answers, refusal):
    voted.decide(limit=Decimal(73))
    with pytest.raises(Refused, match=refusal):
        check_figure(voted.appeal, voted.secretary, reason="The minutes.", **answers)
