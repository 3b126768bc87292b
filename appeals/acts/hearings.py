"""What the secretary records of a meeting: attendance, recusals and quorum."""

from collections.abc import Collection
from datetime import date, time

from appeals.acts.scheduling import call_hearing
from appeals.forms.hearings import NO_PUBLIC_NOTICE, HearingRecordForm
from appeals.models import SECRETARY, Appeal, Hearing, Meeting, Procedure
from appeals.queries import barred_members, is_notice_short, serving_members
from appeals.state_machine import STATE_MACHINE
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.deadlines.calendar import DAY
from casework.exceptions import Refused, refuse_if_before
from casework.localtime import today
from standards.findings import listed


def check_meeting(ctx: ActContext, appeal: Appeal, meeting: Meeting, taking_part: int) -> None:
    """Refuse to record a meeting that has not begun, had no public notice of this matter, or had no
    quorum."""
    if meeting.starts_at > ctx.now:
        raise Refused(f"The meeting is not until {meeting}")
    if not meeting.noticed_for(appeal):
        raise Refused(NO_PUBLIC_NOTICE)
    if taking_part < (quorum := Procedure.current().quorum):
        raise Refused(
            f"There was no quorum. It takes {quorum} members who are present and not recused, and there "
            f"{'was' if taking_part == 1 else 'were'} {taking_part}."
        )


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
    meeting, not_voting = hearing.meeting, {*(roster[key] for key in recused), *barred_members(appeal)}
    attending = [roster[key] for key in present]
    check_meeting(ctx, appeal, meeting, len(set(attending) - not_voting))
    if is_notice_short(hearing) and not waived:
        raise Refused(
            "The notice of hearing is not recorded as served in time. Record its service, or the "
            f"{appeal.party_noun}'s waiver.",
            "waived",
        )
    hearing.state = Hearing.State.CONTINUED if continued_to else Hearing.State.CLOSED
    hearing.summary = summary
    hearing.briefs_due_on = None if continued_to else briefs_due_on
    hearing.save()
    hearing.present.set(attending)
    hearing.recused.set(not_voting)
    lines = [
        f"The hearing was {hearing.get_state_display().lower()}.",
        f"Present: {listed(map(str, attending))}.",
    ]
    if not_voting:
        lines.append(f"Recused: {listed(sorted(map(str, not_voting)))}.")
    if waived:
        lines.append(f"The {appeal.party_noun} waived the short notice.")
    ctx.record("\n".join([*lines, summary]), on=meeting.day)
    appeal.offered_until = None  # it was a request to put off this hearing
    appeal.save(update_fields=["offered_until"])
    if continued_to:
        refuse_if_before(
            continued_to, meeting.day + DAY, "The first day after this hearing falls", "continued_to"
        )
        call_hearing(
            ctx, appeal, continued_to, at or meeting.at, meeting.place, None, "Notice of continued hearing"
        )
        return
    refuse_if_before(briefs_due_on or meeting.day, meeting.day, "The hearing was held", "briefs_due_on")
    STATE_MACHINE.move(appeal, "close_hearing")
