"""What the secretary records of a meeting: attendance, recusals and quorum."""

from collections.abc import Collection
from datetime import date, time

from django import forms
from django.db.models import Q

from appeals.acts.scheduling import call_hearing
from appeals.deadlines.clocks import SECRETARY
from appeals.models import PUBLIC_NOTICE_HOURS, Appeal, Hearing, Meeting, Member, Procedure
from appeals.state_machine import STATE_MACHINE
from casework.accounts.models import User
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.deadlines.calendar import DAY
from casework.forms import ClockTimeField, DayField, ProseField, set_choices, ticks
from casework.localtime import now, today
from casework.pages import Refused, not_before
from casework.words import searchable
from standards.findings import listed

NO_PUBLIC_NOTICE = (
    f"The meeting needs {PUBLIC_NOTICE_HOURS} hours' public notice of this matter (Wis. Stat. 19.84). Record "
    "it under Public notice, agenda and minutes, or set another meeting."
)
DECIDING_ACTS = (
    "approve",
    "disapprove",
    "issue_permit",
    "recommend",
    "overrule_finding",
    "record_determination",
    "determine",
    "dispose_of_complaint",
    "open_violation",
    "decide_review",
)


def barred_members(appeal: Appeal) -> dict[Member, str]:
    """Who may not vote, with the reason."""
    events = appeal.source.events.not_struck().filter(
        Q(name__in=DECIDING_ACTS) | Q(data__letter=appeal.letter_id or 0)
    )
    deciders = User.objects.filter(pk__in=events.values("actor"))
    took_part = {key for user in deciders for key in (user.email.lower(), searchable(user.name))}
    named = {
        *appeal.case.conflicts_of_interest.filter(cleared=False).values_list("identifier", flat=True),
        searchable(appeal.name),
    }
    recused = set(appeal.hearings.values_list("recused", flat=True))
    found = {}
    for member in Member.objects.filter(serving=True):
        keys = {member.email.lower(), searchable(member.name)}
        reasons = {
            "took part in the decision": keys & took_part,
            "is named on the case": keys & named,
            "is recused": member.pk in recused,
        }
        if reason := next((words for words, applies in reasons.items() if applies), ""):
            found[member] = reason
    return found


def serving_members() -> dict[str, Member]:
    if not (roster := {str(member.pk): member for member in Member.objects.filter(serving=True)}):
        raise Refused(
            "The Commission has no members on its roster. The clerk adds them under Office, Plan Commission."
        )
    return roster


def check_meeting(ctx: ActContext, appeal: Appeal, meeting: Meeting, taking_part: int) -> None:
    if meeting.starts_at > ctx.now:
        raise Refused(f"The meeting is not until {meeting}")
    if not meeting.noticed_for(appeal):
        raise Refused(NO_PUBLIC_NOTICE)
    if taking_part < (quorum := Procedure.current().quorum):
        raise Refused(
            f"There was no quorum. It takes {quorum} members who are present and not recused, and there "
            f"{'was' if taking_part == 1 else 'were'} {taking_part}."
        )


class HearingRecordForm(ActForm[Appeal]):
    button = "Record the hearing"
    present = ticks("Who was present?")
    recused = ticks("Who recused themselves?", required=False)
    waived = forms.BooleanField(label="The appellant waived the short notice, on the record", required=False)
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
        self.initial["recused"] = [str(member.pk) for member in barred]
        self.fields["recused"].help_text = " ".join(f"{member} {why}." for member, why in barred.items())
        if hearing := self.subject.hearing:
            if hearing.meeting.starts_at > now():
                raise Refused(f"Record the hearing after it is held. It is not until {hearing.meeting}")
            if not hearing.duly_noticed:
                raise Refused(NO_PUBLIC_NOTICE)
            self.about = f"The meeting of {hearing.meeting}"
            if not _short_notice(hearing):
                del self.fields["waived"]


def _short_notice(hearing: Hearing) -> bool:
    return bool(hearing.serve_by and (hearing.served_on or date.max) > hearing.serve_by)


@act(
    "Record the hearing",
    on=Appeal,
    by=SECRETARY,
    cites="Wis. Stat. 68.11",
    form=HearingRecordForm,
    place=lambda appeal: "next" if appeal.hearing and appeal.hearing.meeting.day <= today() else "more",
    tab="hearing",
    undo=struck(
        "state offered_until hearings", needed_by="record_vote", corrected_by="correct_meeting_record"
    ),
)
def record_hearing(
    ctx: ActContext,
    appeal: Appeal,
    *,
    present: Collection[str],
    summary: str,
    recused: Collection[str] = (),
    waived: bool = False,
    briefs_due_on: date | None = None,
    continued_to: date | None = None,
    at: time | None = None,
) -> None:
    """If it was closed, record the vote next; the time for the written decision runs from the hearing, or
    from the briefs. If it was continued, both sides get a new notice."""
    hearing, roster = appeal.hearings.get(state=Hearing.State.SET), serving_members()
    meeting, standing_aside = hearing.meeting, {*(roster[key] for key in recused), *barred_members(appeal)}
    attending = [roster[key] for key in present]
    check_meeting(ctx, appeal, meeting, len(set(attending) - standing_aside))
    if _short_notice(hearing) and not waived:
        raise Refused(
            "The notice of hearing is not recorded as served in time. Record its service, or the "
            "appellant's waiver.",
            "waived",
        )
    hearing.state = Hearing.State.CONTINUED if continued_to else Hearing.State.CLOSED
    hearing.summary = summary
    hearing.briefs_due_on = None if continued_to else briefs_due_on
    hearing.save()
    hearing.present.set(attending)
    hearing.recused.set(standing_aside)
    said = [
        f"The hearing was {hearing.get_state_display().lower()}.",
        f"Present: {listed(map(str, attending))}.",
    ]
    if standing_aside:
        said.append(f"Recused: {listed(sorted(map(str, standing_aside)))}.")
    if waived:
        said.append("The appellant waived the short notice.")
    ctx.record("\n".join([*said, summary]), on=meeting.day)
    appeal.offered_until = None  # it was a request to put off this hearing
    appeal.save(update_fields=["offered_until"])
    if continued_to:
        not_before(continued_to, meeting.day + DAY, "The first day after this hearing falls", "continued_to")
        call_hearing(
            ctx, appeal, continued_to, at or meeting.at, meeting.place, None, "Notice of continued hearing"
        )
        return
    not_before(briefs_due_on or meeting.day, meeting.day, "The hearing was held", "briefs_due_on")
    STATE_MACHINE.move(appeal, "close_hearing")
