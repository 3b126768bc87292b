"""Invitations, messages and the applicant's home page."""

from django.urls import reverse

from casework.cases.acts.messages import send_message
from casework.cases.acts.parties import invite, remove_party
from permits.review.acts.requests import request_information
from tests.support import act_url, alerts_on, case_text, deadlines, fresh, mail_to, text_of


def test_an_invited_engineer_can_work_but_not_withdraw_and_can_be_removed(story, as_):
    case, guest = story.application.case, as_("applicant2")
    invite(story.application, story.applicant, email="Applicant2@Example.org", capacity="engineer")
    accept = reverse("answer_invitation", args=[case.invitations.get().pk])
    assert (len(mail_to("applicant2", "invited")), guest.get(case.get_absolute_url()).status_code) == (1, 404)
    assert as_("clerk").post(accept, {"accept": ""}).status_code == 404
    assert "invites you to work on" in text_of(guest.get("/mine/"))
    guest.post(accept, {"accept": ""})
    assert [
        guest.get(act_url(story, name)).status_code for name in ("send_revision", "withdraw", "invite")
    ] == [200, 403, 403]
    request_information(story.application, story.inspector, version=1, text="Borings")
    assert [
        notice.informs for handle in ("applicant", "applicant2") for notice in mail_to(handle, "Request for")
    ] == [True, False]
    remove_party(story.application, story.applicant, party=case.parties.last())
    assert guest.get(case.get_absolute_url()).status_code == 404


def test_a_message_answers_no_request_and_waits_in_the_queue_for_a_reply(story, as_):
    request_information(story.application, story.inspector, version=1, text="Borings")
    before = deadlines(story.post_letters())
    send_message(story.application, story.applicant, text="Here are the borings")
    assert (story.application.state, deadlines(story)) == ("awaiting_information", before)
    assert "A message is waiting" in text_of(as_("inspector").get("/work/"))
    assert "never a formal request" in case_text(as_("applicant"), story)
    assert "Here are the borings" not in case_text(as_("commission"), story)
    send_message(story.application, story.engineer, text="Send them as your answer")
    assert (alerts_on(fresh(story).case), len(mail_to("applicant", "Message from the Village"))) == ("", 1)


def test_the_home_page_says_what_to_do_and_by_when(story, as_):
    assert "What you need to do" not in text_of(as_("applicant").get("/mine/"))
    request_information(story.application, story.inspector, version=1, text="Borings")
    assert (
        "Answer the Village's request of March 1, 2027. Without an answer, it may decide on what it has. "
        "May 30, 2027 (the Village's target) 90 days left" in text_of(as_("applicant").get("/mine/"))
    )
