"""Each step between approval and the permit has someone who owes it, a day and a button."""

from decimal import Decimal

import pytest
from django.test import Client
from django.urls import reverse

from casework.acts.forms import NeedsConfirmation
from casework.deadlines.sweep import sweep
from casework.localtime import today
from ordinance.edition import FIRST_EDITION
from permits.decisions.acts.decisions import approve
from permits.decisions.conditions import standard_conditions
from permits.guarantees.acts.posting import set_guarantee
from permits.maintenance.acts.recording import (
    check_agreement,
    record_recording,
    record_signing,
    report_recording,
    send_agreement,
)
from permits.maintenance.agreements import PROVISIONS, filed_text
from somerset.demo.story import sample_file
from tests.support import (
    box,
    duties,
    fresh,
    letter_text,
    mail_to,
    on_case,
    strike,
    text_of,
)


def checked(story, has=PROVISIONS, **more):
    months = {"report_months": 12, "inspection_months": 36}
    check_agreement(story.application, story.inspector, has=has, **months, **more)
    return story


def test_a_guarantee_with_no_amount_is_the_inspectors_step(story, as_):
    checked(story)
    approve(story.application, story.inspector, version=1, before_issue=["guarantee"])
    story.post_letters()
    assert fresh(story).case.waiting_on == "inspector"
    assert box(as_("inspector"), story)[1] == ["Set the guarantee's amount"]
    assert "Set the guarantee's amount" in text_of(as_("inspector").get("/work/"))


def test_a_guarantee_to_post_is_said_once_with_its_amount(story, as_):
    approve(story.application, story.inspector, version=1, before_issue=["guarantee"])
    set_guarantee(story.application, story.inspector, construction=Decimal(8000), yearly=Decimal(0), years=0)
    page = as_("applicant").get(story.application.case.get_absolute_url())
    assert "No work may start yet. Your next step Post the guarantee of $8,000.00" in text_of(page)
    assert (page.context["tasks"], page.context["ways"][0].tab) == ([], "money")
    assert page.context["pressing"] == []


def test_nobody_is_told_to_sign_an_agreement_that_the_village_has_not_checked(story, as_):
    approve(story.application, story.inspector, version=1, before_issue=["agreement_recorded"])
    story.post_letters()
    text = box(as_("applicant"), story)[0]
    assert "The next step is the Village's." in text
    assert "cannot be signed until the Village has checked it" in text
    text, buttons = box(as_("inspector"), story)
    assert "Check the maintenance agreement, so that it can be signed. By when Mar 15, 2027" in text
    assert buttons == ["Check the agreement"]

    checked(story, has="1234567")
    with pytest.raises(NeedsConfirmation, match="same check of this text is already on the record"):
        checked(story, has="1234567")
    checked(story, has="1234567", confirmed=True)
    assert len(mail_to("applicant", "needs changes")) == 1
    text = box(as_("applicant"), story)[0]
    assert "Your next step Add what the maintenance agreement lacks" in text
    assert "The maintenance agreement lacks 1 of the eight provisions." in text


def test_the_overviews_lead_from_a_faulty_agreement_to_the_permit(story, as_):
    def awaited():
        step = as_("engineer").get(case.get_absolute_url()).context["next_step"]
        return step.role, step.text.removeprefix("Before the permit is issued: ")[:30]

    application, case = story.application, story.application.case
    approve(application, story.inspector, version=1, before_issue=["agreement_recorded"])
    checked(story.post_letters(), has="1234567")
    assert "Send a corrected agreement" in text_of(as_("applicant").get(f"/cases/{case.pk}/agreement/"))
    send_agreement(application, story.applicant, document=(corrected := sample_file("corrected agreement")))
    assert awaited() == ("inspector", "Check the maintenance agreemen")
    checked(story)
    assert awaited() == ("applicant", "Sign the maintenance agreement")
    assert "agreement can be signed" in case.outbox_messages.last().subject
    assert "Open the maintenance agreement" in box(as_("clerk"), story)[0]
    record_signing(application, story.clerk, signed_on=today())
    assert awaited() == ("applicant", "Record the signed maintenance ")
    stamp = {"recording": application.recordings.get(), "document_number": "1234567", "recorded_on": today()}
    assert stamp["recording"].agreement.document == corrected
    report_recording(application, story.applicant, **stamp)
    assert awaited() == ("clerk", "Check the recording that was r")
    record_recording(application, story.clerk, **stamp)
    assert awaited() == ("inspector", "Issue the permit. No work may ")


def test_a_corrected_agreement_that_is_struck_leaves_the_earlier_text(story):
    approve(story.application, story.inspector, version=1, before_issue=["agreement_signed"])
    earlier = filed_text(checked(story.post_letters()).application)
    send_agreement(story.application, story.clerk, document=sample_file("wrong file"))
    assert "check_agreement" in duties(story)
    strike(story.application, story.clerk, "send_agreement")
    assert (filed_text(story.application), duties(story)) == (earlier, {})


def test_the_guarantee_that_is_awaited_says_how_it_is_posted_and_recorded(story, as_):
    approve(checked(story).application, story.inspector, version=1, before_issue=["guarantee"])
    set_guarantee(story.application, story.inspector, construction=Decimal(8000), yearly=Decimal(0), years=1)
    assert box(as_("clerk"), story.post_letters())[1] == ["Record a guarantee as posted"]
    money = as_("applicant").get(f"/cases/{story.application.case_id}/tab/money/")
    assert "Bring the Village a letter of credit" in text_of(money)


def test_a_text_that_comes_after_signing_is_checked_and_signed_in_its_turn(story):
    approve(story.application, story.inspector, version=1, before_issue=["agreement_recorded"])
    record_signing(checked(story.post_letters()).application, story.clerk, signed_on=today())
    send_agreement(story.application, story.clerk, document=sample_file("amended agreement"))
    assert "Sign the maintenance agreement" in fresh(checked(story)).case.tasks.get(role="applicant").text


def test_a_text_that_comes_after_recording_is_checked(recorded):
    assert "check_agreement" not in duties(recorded)
    send_agreement(recorded.application, recorded.clerk, document=sample_file("amended agreement"))
    assert "check_agreement" in duties(recorded)


def test_each_step_between_approval_and_permit_has_a_target(story, at, as_):
    approve(checked(story).application, story.inspector, version=1, before_issue=["guarantee"])
    assert "post it. By when Mar 8, 2027 (target)" in box(as_("inspector"), story.post_letters())[0]
    at("2027-03-10")
    story.guarantee().post_letters()
    assert "until then. By when Mar 17, 2027 (target)" in box(as_("inspector"), story)[0]
    assert fresh(story).case.due_on is None  # which programs read as a day that binds


def test_a_permittee_whose_agreement_lacks_a_provision_is_led_to_correct_it(permitted, as_):
    checked(permitted, has="1234567")
    assert duties(permitted)["correct_agreement"] == "2027-03-31"
    assert box(as_("applicant"), permitted)[1][0] == "Send a corrected agreement"
    form = as_("applicant").get(on_case(permitted.application.case, "send_agreement"))
    assert PROVISIONS["8"] in text_of(form)
    send_agreement(permitted.application, permitted.applicant, document=sample_file("corrected agreement"))
    assert duties(permitted).keys() & {"correct_agreement", "check_agreement"} == {"check_agreement"}


def test_letter_and_mail_say_when_the_agreement_must_not_be_signed(story):
    approve(story.application, story.inspector, version=1, before_issue=["agreement_signed"])
    assert "Do not sign the maintenance agreement" in letter_text(story.application.case, "approval")
    checked(story)
    assert not mail_to("applicant", "Do not sign")
    strike(story.application, story.inspector, "check_agreement")
    assert len(mail_to("applicant", "Do not sign")) == 1


def test_an_approval_does_not_warn_against_signing_a_text_that_has_passed(story):
    approve(checked(story).application, story.inspector, version=1, before_issue=["agreement_signed"])
    assert "Do not sign" not in letter_text(story.application.case, "approval")


def test_a_signed_agreement_that_proves_faulty_is_the_clerks_to_replace(story, as_):
    approve(checked(story).application, story.inspector, version=1, before_issue=["agreement_recorded"])
    record_signing(story.post_letters().application, story.clerk, signed_on=today())
    checked(story, has="1234567")
    assert box(as_("clerk"), story)[1] == ["Record a corrected agreement"]
    assert box(as_("applicant"), story)[1] == []
    form = as_("applicant").get(on_case(story.application.case, "send_agreement"), follow=True)
    assert "only the Village can change this" in text_of(form)


@pytest.mark.parametrize("letter", ["permit", "deemed_approval"])
def test_every_standard_condition_is_printed_whole(story, at, letter):
    if letter == "permit":
        story.permit()
    else:
        at("2027-07-08")
        sweep()
    text = letter_text(story.application.case, letter)
    assert [number for number in range(1, 18) if standard_conditions(FIRST_EDITION)[number] not in text] == []


def test_the_public_page_allows_work_only_once_there_is_a_permit(story):
    url = reverse("permit_status", args=[story.application.case.number])
    assert "no land may be disturbed" in text_of(Client().get(url))
    story.permit()
    assert "Work may go on under this permit" in text_of(Client().get(url))
