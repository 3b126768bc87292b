"""A member's home page, and the page that opens the packet."""

import io

from django.urls import reverse
from pypdf import PdfReader

from appeals.models import VARIANCE_FINDINGS
from somerset.demo.dispute_story import AppealStory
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
