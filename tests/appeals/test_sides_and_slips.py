"""Who is on which side of an appeal, and what a slip in its record leaves behind."""

from datetime import date
from io import BytesIO

import pytest
from pypdf import PdfReader

from appeals.acts import decisions, extensions, motions, scheduling
from appeals.acts.filing import withdraw_appeal
from appeals.contested import Contested, find_source
from appeals.meetings import record_papers
from appeals.models import Procedure
from appeals.packet import packet_of
from casework.deadlines.sweep import sweep
from casework.exceptions import Refused
from casework.localtime import now, today
from permits.decisions.acts.paper import record_paper_decision
from somerset.demo.dispute_story import AppealStory
from somerset.demo.story import sample_file
from tests.support import fresh, letter_text, owed, text_of


@pytest.mark.parametrize(
    "details",
    [
        {"email": ""},
        {"by": "applicant2"},
        {"by": "clerk", "on_paper": True, "email": "applicant2@example.org"},
    ],
    ids=["no e-mail", "the owner", "the owner, on paper"],
)
def test_the_permittees_side_cannot_lose_the_permit_by_winning(permitted, people, to_hearing, as_, details):
    (case := permitted.application.case).parties.create(user=people["applicant2"], capacity="owner")
    to_hearing(AppealStory(people, case, **details)).hear().vote("reverse").decide()
    assert fresh(permitted).permit.status == "Permit issued"
    assert "until the Building Inspector has carried it out" in text_of(
        as_("applicant").get(case.get_absolute_url())
    )


def test_an_approval_that_comes_back_has_its_conditions(story, people, to_hearing):
    story.permit(special_conditions=["Fence the pond."])
    review = AppealStory(people, story.application.case, "review", by="applicant2").appeal
    decisions.decide_review(review, story.inspector, outcome="reverse", reasons="Too near.", confirmed=True)
    assert find_source(review.case.number, people["applicant"]) == review.case
    to_hearing(AppealStory(people, story.application.case)).hear().vote("reverse").decide()
    assert fresh(story).decision.special_conditions == ["Fence the pond."]


def test_a_neighbor_is_named_on_the_docket_and_not_in_the_public_register(
    permitted, people, to_hearing, as_, client
):
    appeal = AppealStory(people, permitted.application.case, by="applicant2", name="Nora Neighbor")
    assert "By Nora Neighbor" in text_of(as_("commission").get("/docket/"))
    number = to_hearing(appeal).hear().vote("affirm").decide().appeal.case.number
    for page in (text_of(client.get(url)) for url in ("/register/appeals/", f"/register/appeals/{number}/")):
        assert (number in page, "Nora" in page) == (True, False)


def test_a_permit_given_on_paper_keeps_the_conditions_of_a_variance(story, people, to_hearing):
    variance = AppealStory(people, story.application.case, "variance", contested=Contested("The scale"))
    to_hearing(variance).hear().vote("grant").decide(conditions=["Stake it."], allowed="Only on sheet 2.")
    assert "What is allowed Only on sheet 2." in letter_text(variance.appeal.case, "appeal_decision")
    record_paper_decision(
        story.application,
        story.inspector,
        given="issue_permit",
        given_on=today(),
        evidence=sample_file("permit"),
        text="None.",
    )
    assert "Stake it." in fresh(story).decision.special_conditions


def test_only_its_own_side_can_ask_for_a_variance(permitted, as_):
    url = f"/appeals/new/?case={permitted.application.case.number}&variance=1"
    assert [
        as_(handle).get(url).status_code for handle in ("commission", "applicant2", "applicant", "clerk")
    ] == [403, 403, 200, 200]


def test_the_public_is_told_the_time_limit_before_signing_in(client, people):
    assert "File within 30 days" in text_of(client.get("/appeals/new/"))


def test_lateness_counts_from_the_receipt_that_the_village_recorded(refused, people, at):
    review = AppealStory(people, refused.application.case, "review").appeal
    decisions.decide_review(review, refused.inspector, outcome="affirm", reasons="It is too small.")
    decisions.record_receipt(review, refused.inspector, on=today())
    at("2027-09-01")
    appeal = AppealStory(people, review.case).appeal
    assert (appeal.late, appeal.last_day) == (True, date(2027, 3, 31))
    bookmarks = [
        bookmark.title
        for bookmark in PdfReader(BytesIO(packet_of(appeal).read())).outline
        if not isinstance(bookmark, list)
    ]
    assert f"{review.case.number}: Decision on review" in bookmarks


def test_a_set_hearing_is_shown_on_its_own_day(appealed, as_):
    appealed.set_hearing()
    assert "Come to the hearing on March 13, 2027 at 6 p.m., at Village Hall. Mar 13" in text_of(
        as_("applicant").get("/mine/")
    )
    assert appealed.appeal.case.tasks.get(role="commission").due_on == date(2027, 3, 13)
    assert owed(appealed.appeal.case)["hear"] == "2027-03-16"


def test_public_notice_from_before_an_appeal_was_filed_does_not_cover_it(appealed, refused, people, at):
    appealed.set_hearing(14)
    at("2027-03-03")
    later, procedure = AppealStory(people, refused.application.case, by="applicant2"), Procedure.current()
    scheduling.set_hearing(
        later.appeal, later.secretary, on=date(2027, 3, 15), at=procedure.at, place=procedure.place
    )
    assert "meeting_notice" in owed(later.appeal.case)
    at("2027-03-15 09:00")  # too late for the second, and no harm to the first
    record_papers(later.appeal.hearing.meeting, people["clerk"], how="posted", at=now())
    assert [story.appeal.hearing.duly_noticed for story in (appealed, later)] == [True, False]


def test_a_request_to_put_off_the_hearing_ends_with_the_hearing(appealed, to_hearing):
    extensions.offer_extension(appealed.appeal, appealed.secretary, until=date(2027, 5, 6))
    assert to_hearing(appealed).hear().appeal.offered_until is None


@pytest.mark.parametrize("ended", [{}, {"continued_to": date(2027, 4, 1)}], ids=["closed", "continued"])
def test_a_hearing_that_is_struck_is_owed_again(appealed, to_hearing, ended):
    to_hearing(appealed).hear(**ended)
    motions.correct_meeting_record(appealed.appeal, appealed.secretary, what="hearing", reason="A slip.")
    assert owed(appealed.appeal.case) == {"record_hearing_again": "2027-03-17"}
    assert appealed.appeal.hearing.meeting.day == date(2027, 3, 13)
    assert set(owed(appealed.hear().appeal.case)) == {"written_decision"}


def test_striking_a_hearing_does_not_lift_the_last_day_to_hold_it(appealed, to_hearing):
    to_hearing(appealed).hear()
    motions.correct_meeting_record(
        appealed.appeal, appealed.secretary, what="hearing", reason="It never met."
    )
    with pytest.raises(Refused, match="after its last day, March 16"):
        appealed.set_hearing(200)


def test_withdrawing_voids_only_the_notice_of_the_hearing_to_come(appealed, to_hearing, people):
    to_hearing(appealed).hear(continued_to=date(2027, 4, 1))
    withdraw_appeal(appealed.appeal, people["applicant"])
    assert [letter.voided_on for letter in appealed.appeal.case.letters.filter(kind="hearing_notice")] == [
        None,
        today(),
    ]


def test_a_corrected_receipt_leaves_one_last_day_to_go_to_court(appealed, to_hearing, people, at):
    to_hearing(appealed).hear().vote("affirm").decide()
    at("2027-04-20")
    sweep()
    decisions.record_receipt(appealed.appeal, people["clerk"], on=date(2027, 4, 1))
    assert appealed.appeal.case.deadlines.exclude(state="stopped").get(clock="time_to_court").due_on == date(
        2027, 5, 1
    )
