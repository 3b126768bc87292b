"""Setting a hearing in time, and on enough notice."""

from collections.abc import Mapping
from datetime import date, time
from typing import Any

from django.db.models import QuerySet

from appeals.forms.hearings import HearingForm, ServiceForm
from appeals.models import SECRETARY, Appeal, Hearing, Meeting
from appeals.notifications import write_to_both_sides
from appeals.queries import hearing_window
from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.journal import Change
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Document
from casework.exceptions import Refused, refuse_if_before
from casework.letters.issuing import void_letters
from casework.words import day
from ordinance.names import NAMES

RIGHTS_AT_HEARING = (
    "You may come with an attorney, present evidence, call witnesses and question the Village's. "
    "Witnesses are sworn. The Commission can issue subpoenas. The meeting is open to the public (Wis. "
    "Stat. 68.11(2))."
)


def _void_last_notice(ctx: ActContext, **which: object) -> None:
    """Void the latest notice of hearing. Any before it is of a hearing that was held."""
    if letter := ctx.case.letters.filter(kind="hearing_notice", **which).defer("html").last():
        void_letters(ctx, pk=letter.pk)


def call_off_hearing(ctx: ActContext, appeal: Appeal) -> None:
    """Call off the hearing that is set, if any, and void its notice to both sides."""
    if appeal.hearings.filter(state=Hearing.State.SET).update(state=Hearing.State.MOVED):
        _void_last_notice(ctx)
        with lock_related_case(ctx, appeal.source) as (source_ctx, _):
            _void_last_notice(source_ctx, html__contains=ctx.case.number)


def call_hearing(
    ctx: ActContext, appeal: Appeal, on: date, at: time, place: str, serve_by: date | None, title: str
) -> None:
    """Put the matter on the meeting at that time, calling one if need be, and write the notice to both
    sides."""
    meeting = Meeting.objects.get_or_create(day=on, at=at, defaults={"place": place})[0]
    if meeting.place != place and not meeting.hearings.exclude(state=Hearing.State.MOVED).exists():
        meeting.place, meeting.noticed_at = place, None  # the public must be told of the new place
        meeting.save()
    if meeting.place != place:
        raise Refused(
            f"A meeting is already called for that time, at {meeting.place}. Enter that place, or another "
            "time.",
            "place",
        )
    appeal.hearings.create(meeting=meeting, set_on=ctx.today, serve_by=serve_by)
    lead = f"The {NAMES.commission} will hear this matter on {meeting}, at {place}."
    ctx.record(lead)
    write_to_both_sides(
        ctx,
        appeal,
        "hearing_notice",
        title,
        lead,
        sections={"Your rights": RIGHTS_AT_HEARING},
        appealable=False,
        must_inform=serve_by is None,
    )


def _its_meeting(appeal: Appeal, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """Return the meeting that is already called for that time, since `call_hearing` may change its place."""
    meetings = Meeting.objects.filter(day=inputs["on"], at=inputs["at"])
    return [Meeting.objects.filter(pk__in=list(meetings.values_list("pk", flat=True)))]


def _refuse_if_new_place_is_known(ctx: ActContext, appeal: Appeal) -> None:
    """Refuse to move a meeting back once the public, or another appeal's parties, have its new place."""
    assert ctx.struck is not None
    changes = (Change(*stored) for stored in ctx.struck.changes)
    moved = [change.pk for change in changes if change.model == Meeting._meta.label]
    for meeting in Meeting.objects.filter(pk__in=moved):
        others = meeting.hearings.exclude(appeal=appeal).exclude(state=Hearing.State.MOVED)
        if meeting.noticed_at or others.exists():
            raise Refused("Others have since been told of the meeting's new place. Set the hearing again.")


@act(
    "Set the hearing",
    on=Appeal,
    by=SECRETARY,
    cites="Wis. Stat. 68.11(1)",
    form=HearingForm,
    place=lambda appeal: "more" if appeal.hearing else "next",
    tab="hearing",
    undo=struck(
        "state hearings", also=_its_meeting, first=_refuse_if_new_place_is_known, corrected_by="set_hearing"
    ),
    writes=Writes.LETTER,
)
def set_hearing(
    ctx: ActContext, appeal: Appeal, *, on: date, at: time, place: str, waiver: Document | None = None
) -> None:
    """This writes the notice of hearing, in place of any earlier one. Then mail it or hand it over, and
    record that. E-mail is not service."""
    first, last = hearing_window(appeal)
    if waiver:
        refuse_if_before(on, ctx.today, "You are setting it", "on")
    else:
        refuse_if_before(on, first, "Notice sent today is first long enough for a hearing", "on")
    if last and on > last:
        if first <= last:
            raise Refused(
                f"The hearing is due by {day(last)}. A later day needs the {appeal.party_noun}'s written "
                "agreement first.",
                "on",
            )
        ctx.effects.append(f"The hearing will be after its last day, {day(last)}, with no extension agreed.")
    call_off_hearing(ctx, appeal)
    ctx.attach(waiver, "Waiver of notice")
    serve_by = None if waiver else on - (first - ctx.today)
    call_hearing(ctx, appeal, on, at, place, serve_by, "Notice of hearing")


@act(
    "Record that the notice was served",
    on=Appeal,
    by=(*COUNTER, Role.COMMISSION),
    cites="Wis. Stat. 68.11(1)",
    form=ServiceForm,
    when=lambda appeal: (hearing := appeal.hearing) and hearing.serve_by,
    place=lambda appeal: "more" if appeal.hearing and appeal.hearing.served_on else "next",
    tab="hearing",
    undo=struck("hearings", corrected_by="serve_hearing_notice"),
)
def serve_hearing_notice(ctx: ActContext, appeal: Appeal, *, how: str, on: date) -> None:
    """Print the notice of hearing from the case page. If it went out late, the hearing must be set again
    unless whoever filed it waives the notice."""
    hearing = appeal.hearings.get(state=Hearing.State.SET)
    refuse_if_before(on, hearing.set_on, "The notice was written", "on")
    hearing.served_on = on
    hearing.save()
    text = f"The notice of hearing was {how}."
    if hearing.serve_by and on > hearing.serve_by:
        text += f" That is later than {day(hearing.serve_by)}, so the notice is short."
    ctx.record(text, on=on)
