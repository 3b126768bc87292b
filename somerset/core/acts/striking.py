"""Striking an entry that was made in error. It stays in the history, marked, and the case becomes what it
would have been without it."""

from collections import defaultdict

from django.db.models import QuerySet

from somerset.core.acts.linked import reaching
from somerset.core.acts.wrapper import ACTS
from somerset.core.cases.following import EVERY_KIND, Follower, registers
from somerset.core.cases.journal import Change, Key, RestsOnIt, put_back
from somerset.core.cases.kinds import KINDS, subject_of
from somerset.core.cases.models import Audience, Case, Document, Entry, Event
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import Undo
from somerset.core.clocks.outlook import Outlook
from somerset.core.clocks.sweep import catch_up
from somerset.core.notices.letters import Addressee, void_letters, write_notice
from somerset.core.notices.models import Letter
from somerset.core.notices.outbox import notify_parties
from somerset.core.pages import Refused
from somerset.core.words import day

AFTER_STRIKING: dict[str, list[Follower]] = defaultdict(list)
# Declare what a kind of case works out again, or refuses, once facts have been taken out of it.
after_striking = registers(AFTER_STRIKING)
SEALING = ("seal_file", "lift_seal")  # which name a file, and make no use of it
TOO_OLD = "It was recorded before the portal could strike entries."


def undo_of(event: Event) -> Undo:
    act = ACTS.get(event.name)
    if act is None or act.undo is None or not (event.actor_id or "by" in event.data):
        return Undo(
            why_final=(
                "It was not entered on this case. Correct it where it was entered, or correct the entry "
                "that it follows from."
            )
        )
    return act.undo


def in_words(event: Event) -> str:
    return f'"{event.text.partition(chr(10))[0]}"'


def letters_of(entry: Entry) -> QuerySet[Letter]:
    issued = [event.data["letter"] for event in entry.events.all() if "letter" in event.data]
    return Letter.objects.filter(pk__in=issued).defer("html")


def why_it_stands(event: Event) -> str:
    """Blank if it can be struck, as far as the entry itself goes."""
    undo, entry = undo_of(event), event.entry
    if undo.writes is None:
        return undo.why_final or "It is corrected by a new entry."
    if entry is None:
        return TOO_OLD
    if entry.struck_on:
        return f"It was struck on {day(entry.struck_on)}."
    if entry.case_id != event.case_id:
        return f"It was entered on {entry.case.number}. Strike it there."
    if undo.final_once_sent and any(letter.has_gone_out for letter in letters_of(entry)):
        return undo.final_once_sent
    return ""


def strike(step: Step, event: Event, reason: str) -> list[str]:
    """Returns what follows, in words."""
    event = step.case.events.get(pk=event.pk)
    if why := why_it_stands(event):
        raise Refused(why)
    entry, undo = Entry.objects.get(pk=event.entry_id or 0), undo_of(event)
    step.struck, first = entry, entry.events.filter(case=step.case).earliest("sequence")
    others = list(Case.objects.filter(pk__in=entry.reached).order_by("pk"))
    before = {case.pk: Outlook(case) for case in (step.case, *others)}
    _refuse_if_needed(first, undo)
    _take_out(step, entry, first, undo)
    sequences = list(entry.events.filter(case=step.case).values_list("sequence", flat=True))
    text = f"The entry of {day(first.happened_on)} was struck, as made in error: {in_words(first)}\n{reason}"
    step.record(text, audience=Audience(first.audience), strikes=sequences)
    _put_away_files(step, entry)
    answered = _follow(step, entry, first, reason)
    if not answered and first.audience in (Audience.RECORD, Audience.BOTH) and step.case.number:
        notify_parties(step.case, "An entry was struck", text)
    follows = list(answered)
    for other in others:
        with reaching(step, other) as (there, _):
            there.record(
                f"An entry in {step.case.number} was struck, and with it what it did here.\n{reason}"
            )
            follows += _follow(there, entry, first, reason)
    catch_up(step)
    for case in Case.objects.filter(pk__in=before).order_by("pk"):
        where = "" if case == step.case else f"In {case.number}: "
        follows += [where + change for change in Outlook(case).changes_from(before[case.pk])]
    return follows


def _later(first: Event) -> QuerySet[Event]:
    return first.case.events.standing().filter(sequence__gt=first.sequence).exclude(entry=first.entry_id)


def _rests_on_it(later: Event | None) -> Refused:
    if later is None:
        return Refused("Something that came later rests on it, so it cannot be struck. Correct it instead.")
    return Refused(
        f"A later entry rests on it, of {day(later.happened_on)}: {in_words(later)} If that is wrong too, "
        "strike it first."
    )


def _refuse_if_needed(first: Event, undo: Undo) -> None:
    if later := _later(first).filter(name__in=undo.needed_by.split()).first():
        twins = first.case.events.standing().filter(name=first.name, sequence__lt=later.sequence)
        if not twins.exclude(entry=first.entry_id).exists():
            raise _rests_on_it(later)


def _last_to_touch(first: Event, key: Key, changes: list[Change]) -> Event | None:
    """That row, or else one of the lists that the entry wrote to."""
    later = list(first.case.entries.filter(pk__gt=first.entry_id or 0, struck_on=None).reverse())
    touched = {entry: [Change(*each) for each in entry.changes] for entry in later}
    lists = {each.model for each in changes} - {Letter._meta.label}
    found = [entry for entry in later if key in {each.key for each in touched[entry]}]
    found += [entry for entry in later if lists & {each.model for each in touched[entry]}]
    return found[0].events.order_by("id").first() if found else None


def _is_a_fact(name: str) -> bool:
    """An act that adds to the case, and does not only correct it."""
    undo = ACTS[name].undo if name in ACTS else None
    return bool(undo and (undo.writes is not None or undo.why_final))


def _take_out(step: Step, entry: Entry, first: Event, undo: Undo) -> None:
    changes, state = [Change(*each) for each in entry.changes], subject_of(step.case).state
    # A letter that was issued is never taken out.
    facts = [each for each in changes if each.before is not None or each.model != Letter._meta.label]
    if undo.first:
        undo.first(step, subject_of(step.case))
    try:
        entry.changes = put_back(facts)
    except RestsOnIt as conflict:
        raise _rests_on_it(_last_to_touch(first, conflict.key, facts)) from None
    entry.struck_on = step.today
    entry.save()
    step.case.refresh_from_db()
    if undo.then:
        undo.then(step, subject_of(step.case))
    subject, life = subject_of(step.case), KINDS[step.case.kind].life
    if subject.state != state:
        barred = [name for name in life.table if _is_a_fact(name) and not life.allows(subject, name)]
        if later := _later(first).filter(name__in=barred).last():
            raise _rests_on_it(later)


def _put_away_files(step: Step, entry: Entry) -> None:
    """Those that came with it, and that no other entry uses."""
    own, others = (
        {pk for event in events for pk in event.data.get("documents", {})}
        for events in (entry.events.all(), step.case.events.standing().exclude(name__in=SEALING))
    )
    Document.objects.filter(pk__in=own - others).update(struck_on=step.today, audience=Audience.OFFICE)


def _follow(step: Step, entry: Entry, first: Event, reason: str) -> list[str]:
    for follow in (*AFTER_STRIKING[step.case.kind], *AFTER_STRIKING[EVERY_KIND]):
        follow(step, subject_of(step.case))
    letters = list(letters_of(entry).filter(case=step.case, voided_on=None))
    by_addressee: dict[tuple[Addressee | None, str], list[Letter]] = defaultdict(list)
    for letter in letters:
        if letter.has_gone_out:
            by_addressee[letter.addressed_to and Addressee(*letter.addressed_to), letter.audience].append(
                letter
            )
    void_letters(step, pk__in=[letter.pk for letter in letters])
    return [
        _answer(step, to, Audience(audience), gone, reason) for (to, audience), gone in by_addressee.items()
    ]


def _answer(step: Step, to: Addressee | None, audience: Audience, gone: list[Letter], reason: str) -> str:
    """A letter that has gone out is answered by another."""
    named = " and ".join(f'"{letter}" of {day(letter.dated)}' for letter in gone)

    def write() -> None:
        write_notice(
            step,
            "struck",
            "Notice of correction",
            f"The Village sent you {named} in error. Do not rely on it: it is void.",
            sections={
                "Reason": reason,
                "What happens next": "Call the Village office if you have acted on it.",
            },
            appealable=False,
            must_inform=any(letter.must_inform or letter.informed_on for letter in gone),
            to=to,
            audience=audience,
        )

    step.afterward(write)
    return f"{(to or subject_of(step.case).addressee).name} gets a notice of correction, about {named}."
