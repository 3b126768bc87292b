"""Forms for setting, putting off and recording a hearing, and for the vote."""

from datetime import date
from typing import Any

from django import forms
from django.utils.formats import time_format

from appeals.deadlines.clocks import extendable_deadline
from appeals.models import PUBLIC_NOTICE_HOURS, Appeal, Hearing, Meeting, Procedure
from appeals.queries import barred_members, hearing_window, is_notice_short, motions_for, serving_members
from casework.accounts.models import Role
from casework.acts.forms import ActForm, ReceivedForm
from casework.deadlines.calendar import DAY
from casework.deadlines.models import office_calendar
from casework.documents.uploads import UploadField
from casework.exceptions import Refused
from casework.forms import (
    ClockTimeField,
    DayField,
    PastDayField,
    ProseField,
    checkboxes,
    public,
    radios,
    set_choices,
)
from casework.localtime import now, today
from casework.words import day


def _now_due(appeal: Appeal) -> str:
    deadline = extendable_deadline(appeal.case)
    return f"{deadline.title}: now due by {day(deadline.due_on)}." if deadline else ""


class ExtensionOfferForm(ActForm[Appeal]):
    button = "Send the request"
    until = DayField(label="Until what day?")

    def prepare(self) -> None:
        self.about = _now_due(self.subject)
        self.initial["until"] = regular_meeting_too_late(self.subject)


class ExtensionAgreementForm(ReceivedForm[Appeal]):
    until = DayField(label="The Village may have until")
    document = UploadField("The signed agreement")

    def prepare(self) -> None:
        self.initial["until"] = self.subject.offered_until
        self.about = _now_due(self.subject)
        if Role.APPLICANT in self.roles:
            del self.fields["document"]
            self.about += " You do not have to agree. If you do nothing, that day stands."


NO_PUBLIC_NOTICE = (
    f"The meeting needs {PUBLIC_NOTICE_HOURS} hours' public notice of this matter (Wis. Stat. 19.84). Record "
    "it under Public notice, agenda and minutes, or set another meeting."
)


class HearingRecordForm(ActForm[Appeal]):
    button = "Record the hearing"
    present = checkboxes("Who was present?")
    recused = checkboxes("Who recused themselves?", required=False)
    waived = forms.BooleanField(label="The short notice was waived, on the record", required=False)
    summary = ProseField("Who appeared, and what was said?")
    briefs_due_on = DayField(label="If it was closed, the day any briefs are due", required=False)
    continued_to = DayField(label="Day", required=False)
    at = ClockTimeField(label="Time", required=False)
    sections = {"continued_to": "If it was continued"}

    def prepare(self) -> None:
        members = [(key, member.name) for key, member in serving_members().items()]
        barred = barred_members(self.subject)
        set_choices(self, "present", members)
        set_choices(self, "recused", members)
        self.fields["waived"].label = f"The {self.subject.party_noun} waived the short notice, on the record"
        self.initial["recused"] = [str(member.pk) for member in barred]
        self.fields["recused"].help_text = " ".join(f"{member} {why}." for member, why in barred.items())
        if hearing := self.subject.hearing:
            if hearing.meeting.starts_at > now():
                raise Refused(f"Record the hearing after it is held. It is not until {hearing.meeting}")
            if not hearing.duly_noticed:
                raise Refused(NO_PUBLIC_NOTICE)
            self.about = f"The meeting of {hearing.meeting}"
            if not is_notice_short(hearing):
                del self.fields["waived"]


VOTES = [("aye", "Aye"), ("no", "No"), ("abstain", "Abstained"), ("recused", "Recused"), ("absent", "Absent")]


class VoteForm(ActForm[Appeal]):
    button = "Record the vote"
    meeting = forms.ModelChoiceField(Meeting.objects.none(), label="At which meeting?", empty_label=None)
    outcome = radios("The motion", ())
    text = public(ProseField("Its words", rows=2))
    moved_by = forms.ChoiceField(label="Moved by")
    seconded_by = forms.ChoiceField(label="Seconded by")

    def prepare(self) -> None:
        roster, barred = serving_members(), barred_members(self.subject)
        set_choices(self, "outcome", [(key.value, words) for key, words in motions_for(self.subject).items()])
        members = [("", "Choose a member"), *((key, member.name) for key, member in roster.items())]
        set_choices(self, "moved_by", members)
        set_choices(self, "seconded_by", members)
        hearing = self.subject.hearings.filter(state=Hearing.State.CLOSED).latest("id")
        meeting_field = self.fields["meeting"]
        assert isinstance(meeting_field, forms.ModelChoiceField)
        meeting_field.queryset = Meeting.objects.filter(day__range=(hearing.meeting.day, today()))
        self.initial["meeting"], present = hearing.meeting, set(hearing.present.all())
        self.sections = {f"vote_{next(iter(roster))}": "Roll call"}
        for key, member in roster.items():
            why, vote = "", None if member in present else "absent"
            if member in barred:
                why, vote = f"{member} {barred[member]}, and cannot vote.", "recused"
            self.fields[f"vote_{key}"] = radios(member.name, VOTES, help_text=why, initial=vote)

    def clean(self) -> dict[str, Any]:
        votes = {
            name.removeprefix("vote_"): self.cleaned_data.pop(name, "")
            for name in self.fields
            if name.startswith("vote_")
        }
        return super().clean() | {"votes": votes}


class CorrectionForm(ActForm[Appeal]):
    button = "Strike it"
    what = radios(
        "What was recorded wrongly?",
        [("vote", "The vote"), ("hearing", "The hearing: who was present or recused, or how it ended")],
    )
    reason = ProseField("What was wrong?", rows=2)


MOST_DAYS_OFFERED = 14


def regular_meeting_too_late(appeal: Appeal) -> date | None:
    """Return the next regular meeting that allows enough notice, if it falls after the last day allowed."""
    first, last = hearing_window(appeal)
    regular = Procedure.current().regular_meeting(first)
    return regular if last and regular > last else None


class HearingForm(ActForm[Appeal]):
    template = "appeals/set_hearing.html"
    button = "Set it and write the notice"
    offered = radios("Days that meet both limits", (), required=False)
    on = DayField(label="Or another day", required=False)
    at = ClockTimeField(label="Time")
    place = forms.CharField(label="Place", max_length=200)
    waiver = UploadField("For a day with too little notice, a written waiver", required=False)
    needed_sometimes = ("offered", "on")

    def prepare(self) -> None:
        procedure, calendar = Procedure.current(), office_calendar()
        self.first, self.last = hearing_window(self.subject)
        self.too_late = regular_meeting_too_late(self.subject)
        party = self.subject.party_noun
        self.fields["waiver"].label = f"For a day with too little notice, the {party}'s written waiver"
        self.initial = {"at": procedure.at, "place": procedure.place}
        last = self.last or self.first + 45 * DAY
        days = [self.first + n * DAY for n in range((last - self.first).days + 1)]
        called = {
            meeting.day: f"the {time_format(meeting.at)} meeting that is already called"
            for meeting in Meeting.objects.filter(day__in=days, hearings__state=Hearing.State.SET)
        }
        called |= {on: "the regular meeting" for on in days if procedure.regular_meeting(on) == on}
        special = [on for on in days if not calendar.closed_for(on)][-MOST_DAYS_OFFERED:]

        def described(on: date) -> str:
            serve_by = on - procedure.days_of_notice * DAY
            when = "today" if serve_by == today() else f"by {day(serve_by)}"
            closed = ", when the office is closed" if calendar.closed_for(serve_by) else ""
            meeting = called.get(on, "a special meeting")
            return f"{on:%A}, {day(on)}: {meeting}. Notice must go out {when}{closed}."

        choices = [(on.isoformat(), described(on)) for on in sorted({*called, *special})]
        set_choices(self, "offered", choices)
        if not choices:
            del self.fields["offered"]
            self.fields["on"].label = "Day"

    def clean(self) -> dict[str, object]:
        offered = self.cleaned_data.pop("offered", "")
        on = self.cleaned_data.get("on") or (offered and date.fromisoformat(offered))
        if not on and "on" not in self.errors:
            self.add_error("on", "Choose a day.")
        return super().clean() | {"on": on}


class ServiceForm(ActForm[Appeal]):
    button = "Record it"
    how = radios("How did it go out?", [("mailed", "By mail"), ("handed over", "By hand")])
    on = PastDayField("Day it went out")
