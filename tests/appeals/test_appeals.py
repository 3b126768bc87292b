"""Filing an appeal, and hearing it."""

import io
from datetime import date, time, timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from pypdf import PdfReader

from appeals.acts import exhibits, extensions, filing, motions, scheduling
from appeals.contested import decisions_on
from appeals.filing_days import last_day_to_file
from appeals.meetings import record_papers
from appeals.models import Appeal, Meeting, Member
from casework.documents.uploads import store
from casework.exceptions import Refused
from casework.letters.pdf import render_pdf
from casework.localtime import now
from somerset.demo.dispute_story import AppealStory, ViolationStory, complain
from somerset.demo.story import sample_file
from tests.support import (
    alerts_on,
    answers_on,
    body_of,
    deadlines,
    fresh,
    mail_to,
    on_case,
    owed,
    page_text,
    submit,
    text_of,
)

HALL = {"at": time(18), "place": "Village Hall"}


@pytest.mark.parametrize(
    ("lands_on", "last"),
    [
        ("2027-03-31", "2027-03-31"),
        ("2027-02-13", "2027-02-16"),  # a weekend, then the third Monday of February
        ("2027-07-04", "2027-07-06"),  # a Sunday holiday moves to Monday
        ("2027-10-11", "2027-10-12"),
        ("2027-12-24", "2027-12-24"),  # the offices are closed, but it is no legal holiday
        ("2028-08-08", "2028-08-09"),
        ("2028-11-07", "2028-11-08"),
        ("2027-11-02", "2027-11-02"),  # no general election in an odd year
    ],
)
def test_a_filing_rolls_past_weekends_and_legal_holidays(lands_on, last):
    assert last_day_to_file(date.fromisoformat(lands_on) - timedelta(days=30), 30).isoformat() == last


def test_a_late_appeal_is_flagged_and_not_refused(refused, people, at):
    at("2027-04-01")
    appeal = AppealStory(people, refused.application.case, learned_on=date(2027, 3, 1)).appeal
    appeal.case.refresh_from_db()
    assert "filed after the last day, March 31, 2027" in alerts_on(appeal.case)
    assert owed(appeal.case) == {"set_hearing": "2027-04-06", "hear": "2027-04-16"}


def test_a_paper_appeal_runs_from_its_true_date(refused, as_, at):
    at("2027-03-04")
    source = refused.application.case
    url = f"/appeals/new/?case={source.number}&letter={source.letters.get(kind='disapproval').pk}"
    clerk = as_("clerk")
    written = {
        "grounds": "Wrong.",
        "relief": "Approve.",
        "name": "N",
        "address": "A",
        "phone": "715-555-0100",
        "received_on": "3/2/2027",
    }
    clerk.post(url, answers_on(clerk.get(url)) | written)
    appeal = Appeal.objects.get()
    assert (appeal.case.parties.count(), owed(appeal.case)["hear"], appeal.decision) == (
        0,
        "2027-03-17",
        refused.application.decision,
    )


def test_a_neighbor_sees_their_appeal_and_the_public_record_alone(permitted, people, as_, to_hearing):
    source, neighbor = permitted.application.case, as_("applicant2")
    form = text_of(neighbor.get(f"/appeals/new/?case={source.number}"))
    assert ("Receipt" in form, "1 Sample Street Somerset" in form.partition("Who is filing")[2][:200]) == (
        False,
        False,
    )
    assert neighbor.get(f"/appeals/new/?case={source.number}&variance=1").status_code == 403
    story = to_hearing(AppealStory(people, source, by="applicant2"))
    assert "The public record of" in page_text(neighbor, story.appeal.case)
    for url in (source.get_absolute_url(), story.appeal.letter.get_absolute_url()):
        assert neighbor.get(url).status_code == 404
    assert neighbor.get(reverse("packet", args=[story.appeal.case_id])).status_code == 403
    assert mail_to("applicant", "Notice of hearing")
    submit(
        as_("applicant"),
        on_case(source, "answer_appeal", story.appeal.pk),
        description="Survey",
        document=SimpleUploadedFile("s.txt", b"S"),
    )
    assert "An exhibit was offered" in source.events.last().text
    with pytest.raises(Refused, match="permit are void"):
        story.hear().vote("reverse").decide()
    story.decide(confirmed=True)
    assert not [option for option in decisions_on(source, permitted.applicant).values() if option.decision]
    assert (fresh(permitted).state, permitted.application.permit, deadlines(permitted)) == (
        "disapproved",
        None,
        {},
    )


def test_an_outsider_cannot_find_a_complaint_or_an_unnoticed_violation(people, as_):
    cases = (
        complain("Here", "Mud.").case,
        ViolationStory(people, "Mud.", location="L", name="N", address="A").violation.case,
    )
    for case in cases:
        case.refresh_from_db()
        assert "No decision with that number" in text_of(
            as_("applicant").get(f"/appeals/new/?case={case.number}")
        )


def test_the_hearing_page_offers_only_days_that_meet_both_limits(appealed, as_):
    page = as_("commission").get(on_case(appealed.appeal.case, "set_hearing"))
    assert [day for day, _ in page.context["form"].fields["offered"].choices] == [
        "2027-03-11",
        "2027-03-12",
        "2027-03-15",
        "2027-03-16",
    ]
    assert "regular meeting with enough notice, April 1, 2027, is too late" in text_of(page)
    for on, why in ((date(2027, 3, 10), "first long enough"), (date(2027, 3, 17), "written agreement")):
        with pytest.raises(Refused, match=why):
            scheduling.set_hearing(appealed.appeal, appealed.secretary, on=on, **HALL)


def test_the_appellant_is_told_what_follows_from_not_agreeing_to_more_time(appealed, as_):
    extensions.offer_extension(appealed.appeal, appealed.secretary, until=date(2027, 4, 1))
    text = text_of(as_("applicant").get(appealed.appeal.case.get_absolute_url()))
    assert "If you do nothing, its last day stays March 16, 2027. By when Mar 16, 2027" in text


def test_an_extension_moves_nothing_until_the_appellant_agrees(appealed, as_):
    case = appealed.appeal.case
    for handle, act, due in (
        ("commission", "offer_extension", "2027-03-16"),
        ("applicant", "agree_to_extension", "2027-04-01"),
    ):
        as_(handle).post(on_case(case, act), answers_on(as_(handle).get(on_case(case, act))))
        assert owed(case)["hear"] == due
    scheduling.set_hearing(appealed.appeal, appealed.secretary, on=date(2027, 4, 1), **HALL)
    assert owed(case) == {
        "hearing_notice": "2027-03-22",
        "meeting_notice": "2027-03-31",
        "newspaper_notice": "2027-03-31",
        "hear": "2027-04-01",
    }


def test_a_hearing_needs_its_notices(appealed, people, at):
    scheduling.set_hearing(appealed.appeal, appealed.secretary, on=date(2027, 3, 12), **HALL)
    at("2027-03-11 18:01")
    record_papers(Meeting.objects.get(), people["clerk"], how="posted", at=now())
    at("2027-03-12 20:00")
    with pytest.raises(Refused, match="24 hours"):
        appealed.hear()
    record_papers(Meeting.objects.get(), people["clerk"], how="posted", at=now() - timedelta(hours=26))
    with pytest.raises(Refused, match="not recorded as served"):
        appealed.hear()
    assert appealed.hear(waived=True).appeal.state == "heard"


def test_a_continued_hearing_and_briefs_set_the_time_to_decide(appealed, to_hearing, people, at):
    to_hearing(appealed).hear(continued_to=date(2027, 4, 1))
    assert owed(appealed.appeal.case) == {
        "meeting_notice": "2027-03-31",
        "newspaper_notice": "2027-03-31",
        "hear": "2027-04-01",
    }
    record_papers(Meeting.objects.last(), people["clerk"], how="published", at=now())
    at("2027-04-01 20:00")
    appealed.hear(briefs_due_on=date(2027, 4, 8))
    assert owed(appealed.appeal.case) == {"written_decision": "2027-04-28"}


def test_quorum_recusal_and_ties(appealed, to_hearing):
    Member.objects.filter(pk=appealed.members[6]).update(email="inspector@example.org")
    to_hearing(appealed)
    with pytest.raises(Refused, match=r"no quorum.*there were 3"):
        appealed.hear(present=appealed.members[3:])
    appealed.hear(recused=[appealed.members[5]])
    for votes, why in (
        ("aye aye aye aye aye recused aye", "G took part in the decision, and cannot vote"),
        ("aye aye aye aye aye no recused", "F is recused, and cannot vote"),
        ("aye aye aye absent absent recused recused", "no quorum"),
    ):
        with pytest.raises(Refused, match=why):
            appealed.vote("reverse", votes)
    appealed.vote("reverse", "aye aye no no abstain recused recused")
    assert "failed on a tie, 2 to 2" in appealed.appeal.case.events.last().text
    with pytest.raises(Refused, match="cannot be done now"):
        appealed.decide()


def test_only_the_appellant_withdraws(appealed, people):
    with pytest.raises(Refused, match="Only the appellant"):
        filing.withdraw_appeal(appealed.set_hearing().appeal, people["clerk"])
    filing.withdraw_appeal(appealed.appeal, people["applicant"])
    assert (owed(appealed.appeal.case), appealed.appeal.hearing) == ({}, None)


def test_the_packet_has_bookmarks_and_lists_what_it_cannot_hold(appealed, people, as_):
    files = {
        "Survey": store(ContentFile(render_pdf("<p>Borings"), "a.pdf")),
        "Broken": store(ContentFile(b"%PDF-1.4", "b.pdf")),
        "Notes": sample_file("notes"),
    }
    for description, document in files.items():
        exhibits.add_exhibit(appealed.appeal, people["applicant"], description=description, document=document)
    packet = PdfReader(
        io.BytesIO(body_of(as_("commission").get(reverse("packet", args=[appealed.appeal.case_id]))))
    )
    pages = {
        bookmark.title: packet.pages[packet.get_destination_page_number(bookmark)].extract_text()
        for bookmark in packet.outline
        if not isinstance(bookmark, list)
    }
    assert "The pond is too small" in next(
        text for title, text in pages.items() if title.startswith("The decision")
    )
    assert "Borings" in pages["Exhibit 1: Survey"]
    assert "Exhibit 2: Broken (b.pdf)" in " ".join(page.extract_text() for page in packet.pages)


@pytest.mark.parametrize("what", ["vote", "hearing"])
def test_a_mistyped_meeting_is_struck_and_entered_again(appealed, to_hearing, what):
    to_hearing(appealed).hear(recused=[appealed.members[6]]).vote("reverse", "aye aye aye aye no no recused")
    motions.correct_meeting_record(appealed.appeal, appealed.secretary, what=what, reason="A slip.")
    last = "recused" if what == "vote" else appealed.hear() and "aye"
    assert appealed.vote("affirm", f"aye aye aye aye no no {last}").decide().appeal.outcome == "affirm"


def test_moving_a_hearing_voids_both_notices(permitted, people):
    story = AppealStory(people, permitted.application.case, by="applicant2").set_hearing()
    scheduling.set_hearing(
        story.appeal, story.secretary, on=date(2027, 3, 13), at=time(18), place="The library"
    )
    for case in (story.appeal.case, permitted.application.case):
        assert [bool(letter.voided_on) for letter in case.letters.filter(kind="hearing_notice")] == [
            True,
            False,
        ]
