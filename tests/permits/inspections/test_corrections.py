"""Agreements, inspections, the erosion log, orders and hearings after a slip."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pytest
from django.test import Client
from django.urls import reverse

from appeals.acts import hearings, scheduling
from appeals.filing_days import hours_before
from appeals.models import Procedure
from appeals.views.meetings import record_papers
from casework.acts.forms import NeedsConfirmation
from casework.localtime import now, today
from casework.pages import Refused
from enforcement.acts import orders, service
from permits.construction.acts import log, notices
from permits.construction.acts.misses import rule_on_miss
from permits.construction.deadlines.log import owed_entries
from permits.maintenance.acts import drafting
from permits.maintenance.responsibility import reply_link
from somerset.demo.dispute_story import AppealStory, seat_commission
from somerset.demo.site_story import TERMS
from tests.support import answers_on, case_text, duties, owed, text_of


def test_an_amended_agreement_is_due_to_be_recorded_and_each_text_is_shown(permitted, at, as_):
    application = permitted.draft_agreement().record_agreement().application
    assert "recording" not in duties(permitted)
    at("2027-04-01")
    drafting.draft_agreement(application, permitted.inspector, **TERMS | {"report_months": 6})
    assert duties(permitted)["recording"] == "2027-05-31"
    assert "The amended text is not yet recorded" in case_text(as_("applicant"), permitted)
    permitted.record_agreement()
    recordings = application.recordings.filter(easement="")
    assert [(each.agreement.report_months, each.recorded_on.month) for each in recordings] == [
        (12, 3),
        (6, 4),
    ]
    page = as_("applicant").get(reverse("agreement", args=[application.case_id])).content.decode()
    assert all(each.agreement.document.get_absolute_url() in page for each in recordings)


def test_a_reworded_item_shows_as_replaced(permitted, as_):
    wrong = permitted.inspect("construction", "Reset the fense.")
    permitted.inspect("construction", "Reset the fence.", corrects=wrong)
    assert wrong.corrective_actions.get().replaced
    old_link = reply_link(permitted.application, "inspection", wrong.pk)
    text = text_of(Client().get(old_link))
    assert "Replaced" in text
    assert "Closed" not in text


@pytest.fixture
def missed(permitted, at):
    """The entry after a rain was due on March 3, and the weekly one on March 8."""
    permitted.begin_work()
    at("2027-03-02")
    log.record_rain(permitted.application, permitted.applicant, inches=Decimal(1), on=today(), at=time(6))
    at("2027-03-10")
    return permitted


def misses(story):
    return [each.due_on.day for each in owed_entries(story.application) if each.missed]


ERASERS = [
    (log.record_rain, {"inches": Decimal(0), "on": date(2027, 3, 2), "at": time(6)}, [8]),
    (notices.notify_completion, {"completed_on": date(2027, 3, 5)}, [3]),
]


@pytest.mark.parametrize(("act", "inputs", "left"), ERASERS)
def test_a_permittee_cannot_erase_a_miss_until_staff_confirm(missed, act, inputs, left):
    act(missed.application, missed.applicant, **inputs)
    assert (misses(missed), "disputed_miss" in duties(missed)) == ([3, 8], True)
    rule_on_miss(
        missed.application,
        missed.inspector,
        miss=missed.application.disputed_misses.get(),
        outcome="excused",
        reason="Seen.",
    )
    assert (misses(missed), "disputed_miss" in duties(missed)) == (left, False)


@pytest.mark.parametrize(("act", "inputs", "left"), ERASERS)
def test_staff_who_erase_a_miss_confirm_it_and_the_history_shows_it(missed, act, inputs, left):
    with pytest.raises(NeedsConfirmation, match="missed on March"):
        act(missed.application, missed.inspector, **inputs)
    act(missed.application, missed.inspector, confirmed=True, **inputs)
    assert misses(missed) == left
    assert missed.application.case.events.filter(text__contains="was not owed").exists()


def test_serving_a_notice_after_its_due_date_is_questioned(violated, at):
    order = orders.issue_notice(
        violated.violation, violated.inspector, remedy="Fence.", comply_by=date(2027, 3, 8)
    )
    at("2027-03-10")
    with pytest.raises(NeedsConfirmation, match="served after its own due date, March 8, 2027"):
        service.record_service(
            violated.violation, violated.inspector, order=order, served_how="hand", served_on=today()
        )


def test_a_second_notice_of_a_meeting_leaves_the_timely_one_standing(appealed, people, at):
    meeting = appealed.set_hearing().appeal.hearing.meeting
    at("2027-03-13 09:00")
    record_papers(meeting, people["clerk"], how="posted", at=now())
    assert appealed.appeal.hearing.duly_noticed
    assert meeting.duly_noticed
    record_papers(meeting, people["clerk"], how="posted", at=now(), corrects=True)
    assert not appealed.appeal.hearing.duly_noticed


def test_a_hearing_cannot_be_recorded_before_its_hour(appealed, at):
    appealed.set_hearing()
    at("2027-03-13 17:59")
    with pytest.raises(Refused, match=r"not until March 13, 2027 at 6 p.m."):
        hearings.record_hearing(
            appealed.appeal, appealed.secretary, present=appealed.members, summary="Heard."
        )


def test_a_quorum_cannot_exceed_the_members(people, as_):
    seat_commission()
    clerk, url = as_("clerk"), reverse("commission")
    assert "has 7 members" in text_of(clerk.post(url, answers_on(clerk.get(url)) | {"quorum": 8}))
    clerk.post(url, answers_on(clerk.get(url)) | {"quorum": 7})
    assert Procedure.current().quorum == 7


@pytest.mark.parametrize(
    ("meeting", "due"),
    [
        ("2027-03-04 18:00", "2027-03-03 18:00"),
        ("2027-03-08 18:00", "2027-03-06 18:00"),  # over a Sunday
        ("2027-09-07 18:00", "2027-09-04 18:00"),  # and Labor Day
        ("2027-11-12 09:00", "2027-11-10 09:00"),  # over Veterans Day
        ("2027-03-07 18:00", "2027-03-06 00:00"),  # on a Sunday
    ],
)
def test_24_hours_skip_sundays_and_holidays(meeting, due):
    assert hours_before(datetime.fromisoformat(meeting), timedelta(hours=24)) == datetime.fromisoformat(due)


def test_an_appeal_mailed_in_time_is_in_time(refused, people, at):
    at("2027-04-02")
    paper = {"on_paper": True, "learned_on": date(2027, 3, 1), "mailed_on": date(2027, 3, 31)}
    appeal = AppealStory(
        people, refused.application.case, by="clerk", name="A neighbor", email="", **paper
    ).appeal
    assert (appeal.late, owed(appeal.case)["hear"]) == (False, "2027-04-17")


def test_the_newspapers_copy_is_the_clerks_duty(appealed, people):
    scheduling.set_hearing(
        appealed.appeal, appealed.secretary, on=date(2027, 3, 12), at=time(18), place="Hall"
    )
    assert owed(appealed.appeal.case)["newspaper_notice"] == "2027-03-11"
    record_papers(appealed.appeal.hearing.meeting, people["clerk"], newspaper_told_on=today())
    assert "newspaper_notice" not in owed(appealed.appeal.case)
