"""Forms for the pre-application meeting."""

from django import forms
from django.utils.timezone import localtime

from casework.acts.forms import ActForm
from casework.forms import ClockTimeField, DayField, PastDayField, PhoneField, ProseField
from permits.applications.models import Application


class MeetingRequestForm(ActForm[Application]):
    request = ProseField(
        "Where is the site, what do you plan, and when could you meet?",
        help_text="If you have already met with the Village, say when.",
    )
    phone = PhoneField()


class MeetingScheduleForm(ActForm[Application]):
    day = DayField(label="Day")
    at = ClockTimeField(label="Time")
    place = forms.CharField(max_length=200, initial="The Village office")

    def prepare(self) -> None:
        meeting = self.subject.meeting
        if meeting and meeting.scheduled_for:
            at = localtime(meeting.scheduled_for)
            self.initial = {"day": at.date(), "at": at.time(), "place": meeting.place}


class MeetingHeldForm(ActForm[Application]):
    held_on = PastDayField("Day of the meeting")
    attendees = ProseField("Who attended?", rows=2)
    notes = ProseField(
        "Approvals, permits and standards discussed", required=False, help_text="The applicant can read this."
    )
