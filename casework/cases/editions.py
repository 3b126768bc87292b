"""Which edition of the Chapter a case keeps, and telling those who have none yet when the rules change."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.db.models import Q

from casework.acts.context import ActContext
from casework.cases.kinds import KINDS
from casework.cases.models import Audience, Case, Event
from casework.editions.history import coming, differences, edition_named, key_of, key_on, todays_edition
from casework.letters.facts import AN_EVENT
from casework.letters.outbox import notify_parties
from casework.localtime import today
from casework.words import day
from ordinance.edition import FIGURES, Edition

# A plan takes months to draw, so a change this near may well come before the application is complete.
LIKELY_COMPLETE_WITHIN = timedelta(days=120)
FORETOLD = "rules_will_change"
FOLLOWS = "follows_edition"  # in the data of an entry that told the parties of other rules


class Change(NamedTuple):
    """A figure that differs between two editions, in words."""

    description: str
    citation: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.description}: {self.after}, in place of {self.before} ({self.citation})."


def changes_between(key: str, later_key: str) -> list[Change]:
    """Return each figure in which two editions would treat a case differently."""
    before, after = edition_named(key), edition_named(later_key)
    figures = (FIGURES[name] for name in differences(key, later_key))
    return [
        Change(row.description, row.citation, before.in_words(row.name), after.in_words(row.name))
        for row in figures
    ]


def changes_on(effective_on: date) -> list[Change]:
    """Return what the amendments that take effect on this day change."""
    return changes_between(key_on(effective_on - timedelta(days=1)), key_on(effective_on))


def edition_for(case: Case | None) -> Edition:
    """Return the case's edition, or today's where there is no case."""
    return case.edition if case else todays_edition()


def keep_edition(ctx: ActContext, deciding_day: date | None) -> None:
    """Give the case the edition of the day that decides it, or with no such day let it follow today's.

    Only a day on the other side of an amendment moves a case. So one that is entered late moves none."""
    case = ctx.case
    was_day, was_key, in_use = case.edition_day, case.edition_key, case.key_in_use
    key = key_on(deciding_day or today())
    if was_day and deciding_day and key_on(was_day) == key:
        key = was_key
    if (deciding_day, key) == (was_day, was_key):
        return
    case.edition_day, case.edition_key = deciding_day, key
    case.save(update_fields=["edition_day", "edition_key"])
    if was_day or deciding_day:
        # One who was told of new rules must hear that they do not apply after all.
        was_told = not was_day and key != was_key and case.events.filter(data__has_key=FOLLOWS).exists()
        changes = changes_between(was_key if was_told else in_use, key)
        _record_move(ctx, changes, confirms=was_day is not None, tells=was_told or was_day is not None)
    elif changes := changes_between(was_key, key):
        opening = "The Chapter's figures have changed. This application now follows:"
        _tell(ctx, "The rules have changed", opening, changes, **{FOLLOWS: key})


def _record_move(ctx: ActContext, changes: list[Change], *, confirms: bool, tells: bool) -> None:
    """Record that the case's dates put it under another edition. The actor may have to confirm the move, and
    the parties may hear what it changes."""
    if not changes:
        return
    deciding_day = ctx.case.edition_day
    stood = f"as it stood on {day(deciding_day)}" if deciding_day else "as it stands today"
    text = f"This application is now judged and timed by the Chapter {stood}."
    if confirms:
        ctx.effects.append(" ".join([text, *map(str, changes)]))
    if tells:
        _tell(ctx, "Other rules apply to your application", text, changes, **{FOLLOWS: ctx.case.edition_key})
    else:
        ctx.record(text)


def _tell(ctx: ActContext, subject: str, opening: str, changes: Iterable[Change], **data: Any) -> None:
    text = "\n".join([opening, *map(str, changes)])
    ctx.record(text, audience=Audience.RECORD if ctx.case.number else Audience.PARTIES, **data)
    notify_parties(ctx.case, subject, text, tells=AN_EVENT)


def awaits_its_edition(case: Case) -> bool:
    return case.edition_day is None and case.state in KINDS[case.kind].before_its_edition


def days_of_change() -> list[date]:
    """Return the days on which the rules will change before a draft of today is likely to be complete."""
    days = {amendment.effective_on for amendment in coming(today() + LIKELY_COMPLETE_WITHIN)}
    return sorted(filter(changes_on, days))


def _key_of_changes(effective_on: date) -> str:
    """Return the codes of the amendments that a warning of this day is about."""
    return key_of(row for row in coming(effective_on) if row.effective_on == effective_on)


def what_it_means(effective_on: date) -> str:
    return (
        f"The Chapter changes on {day(effective_on)}. Unless this application is complete before that day, "
        "it will be judged by the new rules."
    )


def cases_to_tell() -> list[int]:
    """Return the ids of the cases that await their edition, and have yet to hear of a change in the rules."""
    awaiting = Q(pk__in=[])
    for kind in KINDS.values():
        awaiting |= Q(kind=kind.name, state__in=kind.before_its_edition)
    has_not_heard = ~Q(edition_key=key_on(today()))
    for on in days_of_change():
        told = Event.objects.filter(case__edition_day=None, name=FORETOLD, data__edition=_key_of_changes(on))
        has_not_heard |= ~Q(pk__in=told.values("case"))
    return list(Case.objects.filter(awaiting, has_not_heard, edition_day=None).values_list("pk", flat=True))


def tell_of_changes(case: Case) -> None:
    """Tell the parties to a locked case that awaits its edition what has changed, and what soon will."""
    if not awaits_its_edition(case):
        return
    keep_edition(ActContext(case, "rules_changed"), None)
    for on in days_of_change():
        if not case.events.filter(name=FORETOLD, data__edition=_key_of_changes(on)).exists():
            ctx = ActContext(case, FORETOLD)
            _tell(
                ctx, "The rules will change", what_it_means(on), changes_on(on), edition=_key_of_changes(on)
            )
