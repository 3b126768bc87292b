"""A member's home page, and the page that opens the packet."""

import io

from django.urls import reverse
from pypdf import PdfReader

from appeals.acts.decisions import decide_review
from appeals.acts.filing import withdraw_appeal
from appeals.contested import Contested
from appeals.models import VARIANCE_FINDINGS
from appeals.summary import summary_of
from casework.accounts.models import User
from enforcement.acts.bills import bill_costs
from enforcement.models import Violation
from somerset.demo.dispute_story import AppealStory, ViolationStory
from tests.support import body_of, squeeze, text_of


def first_pages(client, appeal):
    packet = PdfReader(io.BytesIO(body_of(client.get(reverse("packet", args=[appeal.case_id])))))
    return [squeeze(page.extract_text()) for page in packet.pages[:2]]


def test_a_members_home_is_the_next_meeting_and_its_packets(appealed, as_):
    member = as_("commission")
    assert "There is nothing for you to read" in text_of(member.get("/", follow=True))
    appealed.set_hearing()
    home = member.get("/", follow=True)
    assert f"Next meeting: {appealed.appeal.hearing.meeting}" in text_of(home)
    assert reverse("packet", args=[appealed.appeal.case_id]) in home.content.decode()
    assert "Hold the hearing" not in text_of(home)


def test_a_matter_that_was_heard_stays_until_the_vote(appealed, to_hearing, as_):
    to_hearing(appealed).hear()
    assert "Already heard, and needs your vote" in text_of(as_("commission").get(reverse("next_meeting")))
    appealed.vote("affirm")
    assert appealed.appeal.case.number not in text_of(as_("commission").get(reverse("next_meeting")))


def test_the_summary_gives_both_sides_and_is_closed_to_the_parties(appealed, as_):
    url = reverse("appeal_summary", args=[appealed.appeal.case_id])
    page = text_of(as_("commission").get(url))
    assert "The appellant says Bedrock lies two feet down" in page
    assert "The Village says The pond is too small." in page
    assert ("I move to affirm" in page, "I move to reverse" in page) == (True, True)
    assert "(15-8-8(c)(4))" in page
    assert as_("applicant").get(url).status_code == 403


def test_a_variances_packet_opens_with_one_page_however_much_was_written(new_draft, people, as_):
    story = new_draft().meet().fill_in({"infiltration_devices.0.separation_ft": 2}).file()
    wordy = "The bedrock is unusually shallow hereabouts. " * 200
    appeal = AppealStory(people, story.application.case, "variance", grounds=wordy, relief=wordy).appeal
    first, second = first_pages(as_("commission"), appeal)
    for words in (*VARIANCE_FINDINGS.values(), "15-8-7(c)(3)i.5", "Provided: 2 ft", "I move to deny"):
        assert words in first
    assert "The grounds in full" in second


def test_an_appeal_from_a_review_gives_the_reviewers_reasons_and_the_grounds_paragraphs(refused, people, as_):
    review = AppealStory(people, refused.application.case, "review").appeal
    decide_review(review, people["inspector"], outcome="affirm", reasons="I measured it again.")
    appeal = AppealStory(people, review.case, grounds="<b>One.\nTwo.").appeal
    page = as_("commission").get(reverse("appeal_summary", args=[appeal.case_id]))
    assert "The pond is too small. On review: I measured it again." in text_of(page)
    assert "&lt;b&gt;One.<br>Two." in page.text
    other = AppealStory(people, refused.application.case, contested=Contested("A phone call")).appeal
    assert summary_of(other).village_says == ""


def test_a_bill_speaks_for_the_village_and_the_chapter_is_not_cited_outside_it(permitted, people):
    story = ViolationStory(people, "Mud.", permit_number=permitted.application.case.number).village_work()
    bill_costs(story.violation, people["inspector"])
    appeal = AppealStory(people, story.violation.case).appeal
    assert "You owe the Village $2,400.00" in summary_of(appeal).village_says
    assert summary_of(appeal).citations == ["15-8-13(l)"]
    Violation.objects.update(authority="the nuisance ordinance")
    summary = summary_of(type(appeal).objects.get())
    assert (summary.citations, summary.is_outside_the_chapter) == ([], True)


def test_a_meeting_that_was_called_off_hides_no_later_matter(appealed, people, as_):
    source = appealed.set_hearing(12).appeal.source
    second, third = (
        AppealStory(people, source, contested=Contested(f"Call {days}")).set_hearing(days).appeal
        for days in (14, 15)
    )
    withdraw_appeal(appealed.appeal, people["applicant"])
    page = text_of(as_("commission").get(reverse("next_meeting")))
    assert "Next meeting: March 15, 2027" in page
    assert f"{second.case.number} · To be heard on March 15" in page
    assert f"{third.case.number} · To be heard on March 16" in page
    assert "next legal deadline is March 15, 2027" in page


def test_a_member_who_is_a_party_gets_no_papers_of_a_neighbors_appeal(refused, people, as_):
    User.objects.filter(pk=people["applicant"].pk).update(is_commission=True)
    appeal = AppealStory(people, refused.application.case, by="applicant2").set_hearing().appeal
    member = as_("applicant")
    page = text_of(member.get(reverse("next_meeting")))
    assert (appeal.case.number in page, "legal deadline" in page) == (False, False)
    for route in ("appeal_summary", "packet"):
        assert member.get(reverse(route, args=[appeal.case_id])).status_code == 404
