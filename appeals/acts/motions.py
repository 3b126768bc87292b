"""Motions and roll-call votes, and striking a wrong record of a meeting."""

from collections.abc import Mapping
from typing import Any

from django import forms

from appeals.acts.hearings import barred_members, check_meeting, serving_members
from appeals.acts.scheduling import call_off
from appeals.deadlines.clocks import SECRETARY
from appeals.deadlines.derivers import hearings_held
from appeals.models import Appeal, Hearing, Meeting, Outcome
from appeals.state_machine import STATE_MACHINE
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.undo import final, struck
from casework.acts.wrapper import act
from casework.forms import ProseField, public, radios, set_choices
from casework.localtime import today
from casework.pages import Refused
from standards.findings import listed

VOTES = [("aye", "Aye"), ("no", "No"), ("abstain", "Abstained"), ("recused", "Recused"), ("absent", "Absent")]
MOTIONS = {
    Outcome.AFFIRM: "To affirm the decision",
    Outcome.REVERSE: "To reverse it",
    Outcome.MODIFY: "To modify it",
    Outcome.REMAND: "To send it back to be decided again",
}
VARIANCE_MOTIONS = {Outcome.GRANT: "To grant the variance", Outcome.DENY: "To deny it"}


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
        self.fields["meeting"].queryset = Meeting.objects.filter(day__range=(hearing.meeting.day, today()))  # type: ignore[attr-defined]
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


def motions_for(appeal: Appeal) -> dict[Outcome, str]:
    return VARIANCE_MOTIONS if appeal.kind == Appeal.Kind.VARIANCE else MOTIONS


@act(
    "Record a motion and vote",
    on=Appeal,
    by=SECRETARY,
    cites="15-8-14(c)",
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
        roll_call=[list(each) for each in roll_call],
    )
    if motion.carried:
        STATE_MACHINE.move(appeal, "carry_motion")


class CorrectionForm(ActForm[Appeal]):
    button = "Strike it"
    what = radios(
        "What was recorded wrongly?",
        [("vote", "The vote"), ("hearing", "The hearing: who was present or recused, or how it ended")],
    )
    reason = ProseField("What was wrong?", rows=2)


@act(
    "Correct the record of the meeting",
    on=Appeal,
    by=SECRETARY,
    cites="15-8-8(c)(7)",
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
        call_off(ctx, appeal)
        hearing.state, hearing.summary = Hearing.State.SET, ""
        hearing.save()
        hearing.recused.clear()
    ctx.record(f"The record of the {what} was struck, to be entered again.\n{reason}")
