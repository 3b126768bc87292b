"""The legal clocks, with the time moved. The story is complete on March 1, 2027, and day 90 is July 7."""

import io
from datetime import date, timedelta

import pytest
from django.core.management import CommandError, call_command

from casework.deadlines.models import Deadline
from casework.deadlines.sweep import sweep
from casework.exceptions import Refused
from casework.letters.models import OutboxMessage
from casework.village.models import Village
from permits.decisions.acts.decisions import (
    approve,
    disapprove,
    issue_permit,
    meet_prerequisite,
    require_before_issue,
)
from permits.review.acts.requests import accept_revision, answer_request, request_information, send_revision
from tests.support import (
    case_text,
    deadlines,
    fresh,
    mail_to,
    pdf_text,
    text_of,
)


def ask(story):
    request_information(story.application, story.inspector, version=story.version, text="Send the borings.")
    story.post_letters()


def answer(story):
    answer_request(story.application, story.applicant, note="Here they are.")


def test_a_decision_at_2359_on_day_90_stands(story, at):
    at("2027-07-07 23:59:59")
    disapprove(story.application, story.inspector, version=1, reasons="The pond is too small.")
    at("2027-07-08 00:00")
    sweep()
    assert (fresh(story).state, story.application.permit) == ("disapproved", None)
    assert story.application.case.deadlines.get().state == "unsent"


@pytest.mark.parametrize(("act", "words"), [(disapprove, "reasons"), (request_information, "text")])
def test_on_day_91_it_is_too_late_though_no_sweep_ran_and_the_deemed_approval_stays(story, at, act, words):
    at("2027-07-08 00:00")
    with pytest.raises(Refused, match="deemed approved"):
        act(story.application, story.inspector, version=1, **{words: "Too small."})
    permit = fresh(story).permit
    assert (story.application.state, permit.issued_on, permit.valid_through) == (
        "deemed_approved",
        date(2027, 7, 8),
        date(2028, 1, 4),
    )
    assert len(mail_to("applicant", "deemed approval")) == 1


def test_a_page_is_true_with_no_sweep(story, at, as_):
    at("2027-07-08 00:00")
    assert "Deemed approved" in text_of(as_("applicant").get("/mine/"))


def test_a_sweep_after_a_30_day_outage_dates_everything_rightly_and_a_second_sends_nothing(story, at):
    at("2027-08-06")
    sweep()
    event = story.application.case.events.get(name="deemed_approval", text__startswith="The application")
    assert (event.happened_on, event.actor, fresh(story).decision.decided_on) == (
        date(2027, 7, 8),
        None,
        date(2027, 7, 8),
    )
    assert deadlines(story) == {"permit_expiry": "2028-01-04"}
    assert not mail_to("inspector", "left to decide")
    assert "deemed approved from July 8, 2027" in pdf_text(story, "deemed_approval")
    written = (OutboxMessage.objects.count(), story.application.case.events.count())
    assert sweep() == (0, 0)
    assert (OutboxMessage.objects.count(), story.application.case.events.count()) == written


def test_one_sweep_after_a_year_finds_both_the_approval_and_its_expiry(story, at):
    at("2028-07-01")
    sweep()
    assert story.application.case.events.get(name="permit_expiry").happened_on == date(2028, 1, 5)
    assert fresh(story).case.status == "Permit expired"


def test_a_permit_is_valid_at_2330_on_day_180_and_page_mail_and_pdf_agree(story, at, as_):
    at("2027-05-11 23:30")  # already May 12 in UTC, and day 180 is the day that daylight time ends
    approve(story.application, story.inspector, version=1)
    story.post_letters()
    at("2027-11-07 23:30")
    page = case_text(as_("applicant"), story)
    assert not fresh(story).permit.expired
    assert "Permit expired" not in page
    for text in (page, mail_to("applicant", "management permit")[0].body, pdf_text(story, "permit")):
        assert "valid through November 7, 2027" in text
    at("2027-11-08 00:00")
    assert "Permit expired" in case_text(as_("applicant"), story)


def test_reminders_come_ahead_and_reach_the_clerk_when_the_inspector_has_not_acted(story, at):
    for step in range(129):
        at(str(date(2027, 3, 1) + timedelta(step)))
        sweep()
        sweep()

    def left(handle):
        return [notice.subject.split()[0] for notice in mail_to(handle) if "ecide" in notice.subject]

    assert left("inspector") == ["30", "15", "10", "5", "2", "1", "Decide"]
    assert left("clerk") == ["10", "5", "2", "1", "Decide"]


def test_after_an_outage_one_reminder_gives_the_days_really_left(story, at):
    at("2027-07-01")
    sweep()
    assert [notice.subject.split(":")[0] for notice in mail_to("inspector", "left")] == [
        "3 business days left to decide"
    ]


def test_the_holder_is_reminded_before_expiry(story, at):
    approve(story.application, story.inspector, version=1)
    at("2027-07-29")
    sweep()
    assert len(mail_to("applicant", "Permit expires in 30 days")) == 1


def test_an_open_request_holds_off_deemed_approval_and_staff_still_see_the_first_date(story, at, as_):
    at("2027-04-01")
    ask(story)
    assert deadlines(story) == {"first_period": "2027-07-07", "answer_awaited": "2027-06-30"}
    work = text_of(as_("inspector").get("/work/")).partition("Overdue")[0]
    assert "Decide the application by this day, to avoid a dispute." in work
    assert "Jul 7, 2027" in work
    at("2027-05-01")
    sweep()
    assert mail_to("applicant", "waiting for your answer")
    at("2027-12-01")
    sweep()
    assert (fresh(story).state, story.application.case.waiting_on) == ("awaiting_information", "inspector")
    assert mail_to("inspector", "time to decide")
    assert mail_to("clerk", "first 90 business days have ended")


def test_an_answer_makes_the_decision_due_in_30_and_missing_that_is_only_overdue(story, at):
    ask(story)
    at("2027-03-06")
    answer(story)
    assert deadlines(story) == {
        "decision_after_answer": "2027-04-16",
        "deemed_approval": "2027-07-13",
        "first_period": "2027-07-07",
    }
    at("2027-07-13")
    sweep()
    assert (fresh(story).state, story.application.case.due_on) == ("under_review", date(2027, 4, 16))
    assert mail_to("clerk", "overdue")
    at("2027-07-14")
    sweep()
    assert fresh(story).permit.issued_on == date(2027, 7, 14)


def test_a_second_request_amends_the_first_and_one_answer_closes_both(story):
    ask(story)
    ask(story)
    assert story.application.case.letters.last().title == "Amended request for information"
    answer(story)
    assert story.application.open_request is None


def test_under_the_strict_reading_the_first_90_days_never_stop_and_a_filed_case_keeps_its_reading(
    story, new_draft, at
):
    Village.objects.update(strict_deemed_approval=True)
    strict = new_draft().meet().fill_in().file().pay()
    ask(story)
    ask(strict)
    at("2027-07-08")
    sweep()
    assert (fresh(story).state, fresh(strict).state) == ("awaiting_information", "deemed_approved")


def test_a_revision_moves_no_clock_until_it_is_accepted(story, at):
    at("2027-03-06")
    send_revision(story.upload({"site.disturbed_acres": 5}).application, story.applicant)
    assert deadlines(story) == {"deemed_approval": "2027-07-07"}
    at("2027-03-20")
    accept_revision(story.application, story.inspector)
    assert deadlines(story)["decision_after_answer"] == "2027-04-16"


def test_an_approval_that_waits_stops_the_clock_and_the_180_days_start_at_issue(story, at):
    approve(story.application, story.inspector, version=1, before_issue=["neighbors"])
    assert "do not start work yet" in pdf_text(story, "approval")
    at("2027-09-01")
    with pytest.raises(Refused):
        issue_permit(story.application, story.inspector)
    assert (story.application.state, deadlines(story)) == ("approved", {})
    meet_prerequisite(
        story.application,
        story.clerk,
        prerequisite=story.application.prerequisites.get(),
        note="Letter on file",
        met_on=date(2027, 8, 30),
    )
    issue_permit(story.application, story.inspector)
    assert deadlines(story) == {"permit_expiry": "2028-02-28"}


def test_deemed_approval_waits_for_nothing_and_makes_it_overdue(story, at):
    require_before_issue(story.application, story.inspector, before_issue=["guarantee"])
    at("2027-07-08")
    sweep()
    assert fresh(story).case.next_step.startswith("Overdue conditions: Post a financial guarantee")


def test_one_failing_case_does_not_stop_the_rest(story, new_draft, at):
    other = new_draft().meet().fill_in().file().pay()
    Deadline.objects.filter(case=story.application.case).update(clock="unheard_of")
    OutboxMessage.objects.update(try_at=None)
    at("2027-07-08")
    with pytest.raises(CommandError, match="1 case could not"):
        call_command("run_clocks", stdout=io.StringIO())
    assert fresh(other).state == "deemed_approved"


def test_a_deadline_shows_its_counting(story, as_):
    page = text_of(as_("applicant").get(story.application.case.deadlines.get().get_absolute_url()))
    assert "Monday, May 31, 2027: Memorial Day" in page
    assert "Jul 7 Day 90" in page


@pytest.mark.parametrize(("mailed", "state"), [("2027-07-07", "met"), ("2027-07-08", "late")])
def test_a_deadline_is_met_only_when_the_letter_goes(story, at, as_, mailed, state):
    disapprove(story.application, story.inspector, version=1, reasons="Too small.")
    assert "Not met until the letter goes out" in case_text(as_("inspector"), story)
    at(mailed)
    assert story.post_letters().application.case.deadlines.get().state == state
