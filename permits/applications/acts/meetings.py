"""The pre-application meeting (15-8-7(c)(1)a): requesting, scheduling and recording it."""

from datetime import date, datetime, time

from django.utils.formats import date_format
from django.utils.timezone import localdate, make_aware

from casework import words
from casework.accounts.models import OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.undo import corrected, final, struck
from casework.acts.wrapper import act
from casework.exceptions import Refused
from casework.letters.outbox import notify_parties, notify_staff
from casework.localtime import today
from ordinance.names import section
from permits.applications.facts import MEETING, READY_TO_FILE
from permits.applications.forms.meetings import MeetingHeldForm, MeetingRequestForm, MeetingScheduleForm
from permits.applications.models import Application, Meeting

CITES = section("7(c)(1)a")


@act(
    "Request a pre-application meeting",
    on=Application,
    by=(Role.APPLICANT,),
    cites=CITES,
    form=MeetingRequestForm,
    when=lambda application: not application.meeting,
    place="",
    tab="application",
    undo=final("It is the applicant's own request.", "schedule_meeting"),
)
def request_meeting(ctx: ActContext, application: Application, *, request: str, phone: str) -> None:
    """You must meet with the Village before you file. The meeting covers the approvals you need and the
    standards that apply. The {inspector} will give you a time. Your draft plan stays private."""
    application.meetings.create(requested_on=ctx.today, request=request, phone=phone)
    ctx.case.before_village = True
    ctx.case.save(update_fields=["before_village"])
    ctx.record(f"A pre-application meeting was requested.\n{request}")
    body = f"{ctx.by} asks for a pre-application meeting. Schedule it on the case page.\n\n{request}"
    notify_staff(ctx.case, [Role.INSPECTOR], "Meeting requested", body)


@act(
    "Schedule or move the meeting",
    on=Application,
    by=OFFICE,
    cites=CITES,
    form=MeetingScheduleForm,
    when=lambda application: application.meeting and not application.has_met,
    tab="application",
    undo=corrected("schedule_meeting"),
)
def schedule_meeting(ctx: ActContext, application: Application, *, day: date, at: time, place: str) -> None:
    """The case shows the time and place. If e-mail cannot carry them to the applicant, they join today's
    mail. To move the meeting, schedule it again."""
    if day < ctx.today:
        raise Refused(
            "Choose today or a later day. If you have already met, record the meeting as held.", "day"
        )
    moment = make_aware(datetime.combine(day, at))
    application.meetings.update(scheduled_for=moment, place=place)
    text = f"The pre-application meeting is set for {date_format(moment, 'DATETIME_FORMAT')}\nPlace: {place}"
    ctx.record(text)
    notify_parties(ctx.case, "Your pre-application meeting", text, tells=MEETING())
    notify_staff(ctx.case, [Role.ENGINEER], "Pre-application meeting", text)


def _where_held_is_offered(application: Application) -> str:
    """Return the place of the act's button: under "More" before the meeting's day and after filing."""
    meeting = application.meeting
    is_to_come = meeting and meeting.scheduled_for and localdate(meeting.scheduled_for) > today()
    return "more" if application.is_filed or is_to_come else "next"


@act(
    "Record the meeting as held",
    on=Application,
    by=OFFICE,
    cites=CITES,
    form=MeetingHeldForm,
    when=lambda application: not application.has_met,
    place=_where_held_is_offered,
    tab="application",
    undo=struck("meetings", needed_by="file_application"),
)
def record_meeting(
    ctx: ActContext, application: Application, *, held_on: date, attendees: str, notes: str = ""
) -> None:
    """The applicant can read what you record. If they have not yet filed, they can then file online."""
    meeting = application.meeting or Meeting(application=application)
    meeting.held_on, meeting.attendees, meeting.notes = held_on, attendees, notes
    meeting.save()
    text = f"The pre-application meeting was held on {words.day(held_on)}."
    ctx.record(f"{text}\nAttended: {attendees}\n{notes}".strip(), on=held_on)
    if not application.is_filed:
        notify_parties(
            ctx.case,
            "You can now file",
            f"{text} File your application when it is ready.",
            tells=READY_TO_FILE(),
        )
