"""What an appeal becomes when one of its entries is struck."""

import pytest

from appeals.acts.decisions import record_carried_out
from appeals.acts.scheduling import set_hearing
from appeals.models import Meeting
from casework.exceptions import Refused
from casework.localtime import now
from somerset.demo.dispute_story import AppealStory
from tests.support import owed, strike


def set_in_the_library(story):
    meeting = Meeting.objects.get()
    set_hearing(story.appeal, story.secretary, on=meeting.day, at=meeting.at, place="The library")


def test_a_struck_change_of_room_gives_the_meeting_back_its_place_and_its_notice(appealed):
    appealed.set_hearing()
    before = Meeting.objects.values().get()
    set_in_the_library(appealed)
    strike(appealed.appeal, appealed.secretary, "set_hearing")
    assert (appealed.appeal.hearings.get().state, Meeting.objects.values().get()) == ("set", before)


@pytest.mark.parametrize("since", ["another hearing", "public notice"])
def test_a_change_of_room_stands_once_others_have_been_told_of_it(appealed, refused, people, since):
    set_in_the_library(appealed.set_hearing())
    if since == "public notice":
        Meeting.objects.update(noticed_at=now())
    else:
        set_in_the_library(AppealStory(people, refused.application.case, confirmed=True))
    with pytest.raises(Refused, match="Set the hearing again"):
        strike(appealed.appeal, appealed.secretary, "set_hearing")


def test_a_decision_that_was_not_carried_out_is_owed_again(violated, people, to_hearing):
    violated.notice()
    story = (
        to_hearing(AppealStory(people, violated.violation.case))
        .hear()
        .vote("modify")
        .decide(conditions=["Sweep."])
    )
    appeal, before = story.appeal, owed(story.appeal.case)
    record_carried_out(appeal, people["inspector"], text="A new notice was issued.")
    assert owed(appeal.case) != before
    strike(appeal, people["inspector"], "record_carried_out")
    assert (appeal.to_carry_out, owed(appeal.case)) == (True, before)
