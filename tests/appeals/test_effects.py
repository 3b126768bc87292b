"""What a decision on review or appeal does to the case that it decides."""

from datetime import date

import pytest
from django.urls import reverse

from appeals.acts import decisions
from appeals.contested import Contested, find_source
from casework.deadlines.sweep import sweep
from casework.exceptions import Refused
from casework.localtime import today
from permits.decisions.acts.decisions import issue_permit
from permits.decisions.acts.paper import record_paper_decision
from permits.review.findings import reviewed_findings
from permits.screening.acts import determine
from permits.screening.models import ApplicabilityRequest
from somerset.demo.dispute_story import AppealStory, ViolationStory
from somerset.demo.story import sample_file
from tests.support import (
    deadlines,
    fresh,
    letter_text,
    owed,
    submit,
)


def test_a_reversed_disapproval_goes_to_the_inspector_to_issue(appealed, refused, to_hearing):
    to_hearing(appealed).hear().vote("reverse").decide(conditions=["Fence the pond."])
    assert (fresh(refused).state, refused.application.case.waiting_on) == ("approved", "inspector")
    assert appealed.appeal.case.deadlines.get(clock="time_to_court").due_on == date(2027, 4, 12)
    issue_permit(refused.application, refused.inspector)
    assert "Fence the pond." in letter_text(refused.application.case, "permit")


def test_a_remand_starts_a_new_90_days_with_the_decision_due_in_30(appealed, refused, to_hearing, at):
    to_hearing(appealed).hear().vote("remand").decide()
    assert fresh(refused).state == "under_review"
    assert set(deadlines(refused).values()) == {"2027-04-23", "2027-07-20"}
    at("2027-07-21")
    sweep()
    assert fresh(refused).permit.issued_on == date(2027, 7, 21)


def test_a_variance_needs_each_finding_and_covers_one(new_draft, people, to_hearing):
    story = (
        new_draft()
        .meet()
        .fill_in(
            {
                "site.fueling_or_vehicle_maintenance": True,
                "measures.petroleum_controls": False,
                "site.acres": 60,
            }
        )
        .file()
        .pay()
    )
    before = {finding.title: finding.status for finding in reviewed_findings(story.application)}
    variance = to_hearing(AppealStory(people, story.application.case, "variance")).hear().vote("grant")
    with pytest.raises(Refused, match="needs this finding: substantial justice"):
        variance.decide(findings=dict.fromkeys(list(decisions.VARIANCE_FINDINGS)[:-1], "Yes."))
    variance.decide(conditions=["Fuel under the canopy."])
    (changed,) = [
        finding for finding in reviewed_findings(story.application) if finding.status != before[finding.title]
    ]
    assert changed.finding.rule == variance.appeal.rule
    assert "Variance granted (15-8-14(b)). Plan Commission" in changed.finding.determinations[0]


def test_a_review_can_be_appealed_and_the_appeal_reaches_the_order(permitted, people, to_hearing):
    cited = ViolationStory(people, "No pond.", permit_number=permitted.application.case.number)
    cited.serve(cited.stop())
    review = AppealStory(people, cited.violation.case, "review").appeal
    assert owed(review.case) == {"ch68_review": "2027-03-16"}
    decisions.decide_review(review, cited.inspector, outcome="affirm", reasons="It stands.")
    decisions.record_receipt(review, cited.inspector, on=today())
    assert review.case.deadlines.get(clock="time_to_appeal").due_on == date(2027, 3, 31)
    appeal = to_hearing(AppealStory(people, review.case))
    assert fresh(permitted).permit.status == "Ordered to stop work"
    appeal.hear().vote("reverse").decide()
    assert (fresh(permitted).permit.status, cited.violation.orders.get().retracted_by) == (
        "Permit issued",
        "the Plan Commission",
    )


def test_a_determination_is_reversed_on_review(people, as_, at):
    at("2027-03-01")
    asking = {
        "site_address": "1 Elm",
        "work": "A shed",
        "name": "N",
        "address": "A",
        "phone": "715-555-0100",
        "email": "applicant@example.org",
    }
    submit(as_("applicant"), reverse("ask_for_determination"), **asking)
    determine(
        asked := ApplicabilityRequest.objects.get(),
        people["inspector"],
        finding="likely_harm",
        reasons="Steep.",
    )
    decisions.decide_review(
        AppealStory(people, asked.case, "review").appeal,
        people["inspector"],
        outcome="reverse",
        reasons="Flat.",
    )
    assert not ApplicabilityRequest.objects.get().needs_permit


def test_what_the_portal_cannot_do_itself_becomes_the_inspectors_duty(permitted, people):
    review = AppealStory(
        people, permitted.application.case, "review", contested=Contested("The guarantee's amount")
    ).appeal
    with pytest.raises(Refused, match="Say how it is modified"):
        decisions.decide_review(review, permitted.inspector, outcome="modify", reasons="Too high.")
    decisions.decide_review(
        review, permitted.inspector, outcome="modify", reasons="Too high.", conditions=["Halve it."]
    )
    assert "carry_out" in owed(review.case)


@pytest.mark.parametrize("outcome", ["reverse", "remand"])
def test_a_permittee_who_wins_keeps_the_permit(permitted, people, to_hearing, outcome):
    appeal = to_hearing(AppealStory(people, permitted.application.case)).hear().vote(outcome).decide().appeal
    assert (fresh(permitted).permit.status, "carry_out" in owed(appeal.case)) == ("Permit issued", True)


def test_an_appeal_from_a_review_that_approved_never_disapproves_its_appellant(refused, people, to_hearing):
    review = AppealStory(people, refused.application.case, "review").appeal
    assert find_source(review.case.number, refused.applicant) is None
    decisions.decide_review(
        review, refused.inspector, outcome="modify", reasons="Fine.", conditions=["A fence."]
    )
    to_hearing(AppealStory(people, review.case)).hear().vote("reverse").decide()
    assert fresh(refused).state == "approved"


def test_a_second_appeal_of_a_decision_already_set_aside_says_so(appealed, refused, people, to_hearing):
    second = AppealStory(people, refused.application.case, confirmed=True).set_hearing()
    to_hearing(appealed).hear().vote("remand").decide()
    with pytest.raises(Refused, match="already been set aside"):
        second.hear().vote("reverse").decide()


def test_the_conditions_of_any_variance_reach_the_permit(refused, people, to_hearing):
    variance = AppealStory(
        people, refused.application.case, "variance", contested=Contested("The map scale of 9(a)(3)a")
    )
    to_hearing(variance).hear().vote("grant").decide(conditions=["Stake the contours."])
    assert "under review again" in letter_text(variance.appeal.case, "appeal_decision")
    assert (
        fresh(refused).appeal_conditions
        == refused.permit().application.decision.special_conditions
        == ["Stake the contours."]
    )


def test_nothing_on_paper_can_predate_a_remand(appealed, refused, to_hearing):
    to_hearing(appealed).hear().vote("remand").decide()
    with pytest.raises(Refused, match="Enter March 13, 2027 or a later day"):
        record_paper_decision(
            refused.application,
            refused.inspector,
            given="issue_permit",
            given_on=date(2027, 3, 1),
            evidence=sample_file("permit"),
            text="None.",
        )
