"""Motions and roll-call votes, and striking a wrong record of a meeting."""

from collections.abc import Mapping

from appeals.acts.hearings import check_meeting
from appeals.acts.scheduling import call_off_hearing
from appeals.forms.hearings import CorrectionForm, VoteForm
from appeals.models import SECRETARY, Appeal, Hearing, Meeting, Outcome
from appeals.queries import barred_members, hearings_held, motions_for, serving_members
from appeals.state_machine import STATE_MACHINE
from casework.acts.context import ActContext
from casework.acts.undo import final, struck
from casework.acts.wrapper import act
from casework.exceptions import Refused
from ordinance.names import section
from standards.findings import listed


@act(
    "Record a motion and vote",
    on=Appeal,
    by=SECRETARY,
    cites=section("14(c)"),
    form=VoteForm,
    tab="hearing",
    undo=struck("state motions", corrected_by="correct_meeting_record"),
)
def record_vote(
    ctx: ActContext,
    appeal: Appeal,
    *,
    meeting: Meeting,
    outcome: str,
    text: str,
    moved_by: str,
    seconded_by: str,
    votes: Mapping[str, str],
) -> None:
    """A motion carries with more ayes than noes, and a tie fails. If it fails, record the next motion.
    Nothing takes effect until the written decision."""
    roster, barred = serving_members(), barred_members(appeal)
    if outcome not in motions_for(appeal):
        raise Refused("That motion does not fit this case.", "outcome")
    taking_part = [key for key in roster if votes.get(key) in ("aye", "no", "abstain")]
    for key in taking_part:
        if why := barred.get(roster[key]):
            raise Refused(f"{roster[key]} {why}, and cannot vote.", f"vote_{key}")
    check_meeting(ctx, appeal, meeting, len(taking_part))
    hearing = appeal.hearings.filter(meeting=meeting, state=Hearing.State.CLOSED).first()
    heard_it = set(hearing.present.all() if hearing else roster.values())
    if away := [roster[key].name for key in taking_part if roster[key] not in heard_it]:
        ctx.effects.append(
            f"The vote counts {listed(away)}, though absent from the hearing at the same meeting."
        )
    if moved_by == seconded_by or not {moved_by, seconded_by} <= set(taking_part):
        raise Refused(
            "One member moves and another seconds. Both must be present and not recused.", "seconded_by"
        )
    roll_call = [(member.name, votes.get(key, "absent")) for key, member in roster.items()]
    cast = [vote for _, vote in roll_call]
    ayes, noes = cast.count("aye"), cast.count("no")
    motion = appeal.motions.create(
        meeting=meeting,
        outcome=outcome,
        text=text,
        moved_by=roster[moved_by].name,
        seconded_by=roster[seconded_by].name,
        roll_call=roll_call,
        carried=ayes > noes,
    )
    result = "carried" if motion.carried else "failed"
    if ayes == noes:
        result = "failed on a tie"
    ctx.record(
        f"The motion {motions_for(appeal)[Outcome(outcome)].lower()} {result}, {motion.tally}.\n{text}",
        on=meeting.day,
        roll_call=[[name, vote] for name, vote in roll_call],
    )
    if motion.carried:
        STATE_MACHINE.move(appeal, "carry_motion")


@act(
    "Correct the record of the meeting",
    on=Appeal,
    by=SECRETARY,
    cites=section("8(c)(7)"),
    form=CorrectionForm,
    when=hearings_held,
    place="more",
    tab="hearing",
    undo=final(
        "It struck an earlier entry. Record the hearing or the vote again.", "record_hearing record_vote"
    ),
)
def correct_meeting_record(ctx: ActContext, appeal: Appeal, *, what: str, reason: str) -> None:
    """The wrong entry stays in the history, with your reason. Then record it again. Striking the hearing
    strikes its votes too, and calls off any day that it was continued to."""
    motions = appeal.motions.filter(struck=False)
    if what == "vote":
        if (last := motions.last()) is None:
            raise Refused("No vote has been recorded.", "what")
        STATE_MACHINE.move(appeal, "strike_vote")
        motions.filter(pk=last.pk).update(struck=True)
    else:
        hearing = hearings_held(appeal)[-1]
        STATE_MACHINE.move(appeal, "strike_hearing")
        motions.update(struck=True)
        call_off_hearing(ctx, appeal)
        hearing.state, hearing.summary = Hearing.State.SET, ""
        hearing.save()
        hearing.recused.clear()
    ctx.record(f"The record of the {what} was struck, to be entered again.\n{reason}")
