"""A missed entry in the erosion log stays missed until staff confirm that it was never owed."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.exceptions import Refused
from casework.letters.facts import AN_EVENT
from casework.letters.outbox import notify_parties
from casework.words import day
from permits.applications.models import Application
from permits.construction.deadlines.log import LOG_CITES, owed_entries
from permits.construction.forms import MissRulingForm
from permits.construction.log_schedule import OwedEntry
from permits.construction.models import DisputedMiss
from permits.construction.queries import undecided_misses


def _missed_entries(application: Application) -> dict[tuple[date, date], OwedEntry]:
    return {(entry.since, entry.due_on): entry for entry in owed_entries(application) if entry.missed}


@contextmanager
def guard_missed_entries(ctx: ActContext, application: Application, ground: str) -> Iterator[None]:
    """Watch a change that could erase a missed log entry. A miss that the permittee's change would erase is
    kept as disputed, and staff are asked to confirm their own. `ground` names the change."""
    before = _missed_entries(application)
    yield
    after = _missed_entries(application)
    if len(after) >= len(before):  # the weeks may have moved, but none is gone
        return
    erased = [entry for days, entry in before.items() if days not in after][len(after) - len(before) :]
    missed = f"the erosion log entry missed on {day(erased[0].due_on)} was"
    if len(erased) > 1:
        missed = (
            f"the {len(erased)} erosion log entries missed from {day(erased[0].due_on)} to "
            f"{day(erased[-1].due_on)} were"
        )
    text = f"Going by {ground}, {missed} not owed."
    if ctx.by_party:
        for entry in erased:
            application.disputed_misses.create(
                since=entry.since, due_on=entry.due_on, due_at=entry.due_at, ground=ground
            )
        text += " That stays on the log until the Village confirms it."
    else:
        ctx.effects.append(text)
    ctx.record(text)


@act(
    "Confirm a missed log entry",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=LOG_CITES,
    form=MissRulingForm,
    when=lambda application: application.permit and undecided_misses(application),
    place="",
    tab="construction",
    undo=struck("disputed_misses"),
)
def rule_on_miss(
    ctx: ActContext, application: Application, *, miss: DisputedMiss, outcome: str, reason: str
) -> None:
    """The permittee is told, and the history shows the miss either way."""
    excused = outcome == "excused"
    if not undecided_misses(application).filter(pk=miss.pk).update(ruled_on=ctx.today, excused=excused):
        raise Refused("That has already been settled.")
    verdict = "not owed" if excused else "owed"
    text = f"The erosion log entry that was missed on {day(miss.due_on)} was {verdict}.\n{reason}"
    ctx.record(text)
    notify_parties(ctx.case, "A missed erosion log entry", text, tells=AN_EVENT)
