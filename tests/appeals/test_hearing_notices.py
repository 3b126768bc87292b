"""The timing of appeals, meetings and hearings: notice, quorum, and entries that come too early or late."""

from datetime import date, datetime, time, timedelta

import pytest
from django.urls import reverse

from appeals.acts import hearings, scheduling
from appeals.filing_days import hours_before
from appeals.meetings import record_papers
from appeals.models import Procedure
from casework.exceptions import Refused
from casework.localtime import now, today
from somerset.demo.dispute_story import AppealStory, seat_commission
from tests.support import answers_on, owed, text_of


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
