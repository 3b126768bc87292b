"""A guarantee's balances, which are sums of its entries, and the one way of taking money out."""

from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from itertools import product
from typing import TYPE_CHECKING, NamedTuple, cast

from casework.acts.context import ActContext
from casework.cases.kinds import KINDS
from casework.cases.models import Case
from casework.exceptions import Refused
from casework.query_cache import cached
from casework.words import day, money, same_name
from permits.applications.models import KIND, Application
from permits.applications.state_machine import REFUSED_OR_ENDED
from permits.decisions.models import Prerequisite, unmet_prerequisites
from permits.guarantees.models import Guarantee, GuaranteeEntry, Instrument, Portion
from permits.maintenance.agreements import is_recorded

if TYPE_CHECKING:
    from permits.applications.hooks import ApplicationHooks

ZERO = Decimal("0.00")


def _total(entries: Iterable[GuaranteeEntry]) -> Decimal:
    return sum((entry.amount for entry in entries), ZERO)  # SQLite would add floats


@cached
def _entries(application: Application) -> list[GuaranteeEntry]:
    return list(application.guarantee_entries.select_related("instrument", "reversal"))


def held(application: Application, **filters: object) -> Decimal:
    """Return what the Village holds in all, or in one `portion` or `instrument`."""
    return _total(
        entry
        for entry in _entries(application)
        if all(getattr(entry, name) == value for name, value in filters.items())
    )


def instruments_holding(application: Application) -> list[Instrument]:
    return [
        instrument for instrument in application.instruments.all() if held(application, instrument=instrument)
    ]


@cached
def required_guarantee(application: Application) -> Guarantee | None:
    """Return the guarantee that the Village requires, or None if it has set no amount."""
    return Guarantee.objects.filter(application=application).first()


def amount_awaited(application: Application) -> bool:
    """Return whether a guarantee must come before the permit and the Village has not said how much."""
    is_unmet = any(
        prerequisite.kind == Prerequisite.Kind.GUARANTEE for prerequisite in unmet_prerequisites(application)
    )
    return is_unmet and required_guarantee(application) is None


def shortfall(application: Application, portions: Iterable[str] = Portion.values) -> Decimal:
    """Return what is required and not yet posted. An instrument that has lapsed secures nothing."""
    if (required := required_guarantee(application)) is None:
        return ZERO
    postings = [
        entry
        for entry in _entries(application)
        if entry.kind == GuaranteeEntry.Kind.POSTING and not hasattr(entry, "reversal")
    ]
    lacking = ZERO
    for portion in portions:
        good = drawable(application, portion)
        if application.permit:  # what is released or drawn afterward need not be posted again
            good = _total(entry for entry in postings if entry.portion == portion)
            lapsed = held(application, portion=portion) - drawable(application, portion)
            if lapsed and not has_served_its_purpose(application, portion):
                good -= lapsed
        lacking += max(getattr(required, portion) - good, ZERO)
    return lacking


def next_sequence(application: Application) -> int:
    """Return the number that the next group of entries, and their letter, will share."""
    last = application.guarantee_entries.last()
    return last.sequence + 1 if last else 1


def take_out(
    application: Application,
    kind: str,
    portion: str,
    amount: Decimal | None,
    on: date,
    reason: str,
    chosen: Instrument | None = None,
    drawn_for: Case | None = None,
) -> list[GuaranteeEntry]:
    """Enter a release or a draw against the chosen instrument, or else the oldest first, and return the
    entries. No amount means all that is left. Only an instrument in force can be drawn on."""
    instruments = application.instruments.filter(**{"pk": chosen.pk} if chosen else {})
    balances = {
        instrument: held(application, instrument=instrument, portion=portion) for instrument in instruments
    }
    holding = {instrument: balance for instrument, balance in balances.items() if balance > 0}
    available = {
        instrument: balance
        for instrument, balance in holding.items()
        if kind != GuaranteeEntry.Kind.DRAW or (instrument.expires_on or on) >= on
    }
    total = sum(available.values(), ZERO)
    if not total or (amount and amount > total):
        usable = " in instruments that have not lapsed" if available != holding else ""
        whose = "That instrument's" if chosen else "The"
        raise Refused(f"{whose} {portion} portion holds only {money(total)}{usable}.", "amount")
    unreversed = application.guarantee_entries.filter(portion=portion, reversal=None).exclude(
        kind=GuaranteeEntry.Kind.REVERSAL
    )
    last = unreversed.order_by("on").last()
    if last and on < last.on:
        raise Refused(
            f"This portion's last entry is dated {day(last.on)}. Enter that day or a later one.", "on"
        )
    left, entries, sequence = amount or total, [], next_sequence(application)
    for instrument, balance in available.items():
        if part := min(left, balance):
            left -= part
            entries.append(
                application.guarantee_entries.create(
                    instrument=instrument,
                    portion=portion,
                    kind=kind,
                    amount=-part,
                    on=on,
                    reason=reason,
                    sequence=sequence,
                    drawn_for=drawn_for,
                )
            )
    return entries


def drawable(application: Application, portion: str) -> Decimal:
    """Return what the portion holds in instruments that have not lapsed."""
    return _total(
        entry for entry in _entries(application) if entry.portion == portion and not entry.instrument.lapsed
    )


def is_covered(application: Application, portion: str) -> bool:
    """Return whether instruments in force hold all that the portion requires. Anything more is a surplus."""
    required: Decimal = getattr(required_guarantee(application), portion)
    return drawable(application, portion) >= required


def _another_party_was_always_responsible(application: Application) -> bool:
    """Return whether the permit has ended, with a recorded agreement that made someone other than the poster
    responsible from the first."""
    party = application.responsibilities.first()
    if party is None or not application.maintained_since:
        return False
    posters = (instrument.posted_by.name for instrument in application.instruments.all())
    return is_recorded(application) and not any(same_name(party.name, name) for name in posters)


@cached
def _live_renewals(application: Application) -> list[Application]:
    return list(application.renewals.exclude(state__in=REFUSED_OR_ENDED))


def has_served_its_purpose(application: Application, portion: str) -> bool:
    """Return whether the portion has nothing left to secure (15-8-11(b)). The work may have ended under a
    renewal."""
    if portion == Portion.CONSTRUCTION:
        done = application.has_as_built
    else:
        passed_on = application.responsibilities.filter(passed_on=True).exists()
        done = passed_on or _another_party_was_always_responsible(application)
    renewals = _live_renewals(application)
    return (
        done
        or application.state in REFUSED_OR_ENDED
        or any(has_served_its_purpose(renewal, portion) for renewal in renewals)
    )


def is_releasable(application: Application, portion: str) -> bool:
    """Return whether the portion holds money that it does not need, having served its purpose or having a
    surplus."""
    if not (balance := held(application, portion=portion)):
        return False
    surplus = balance > getattr(required_guarantee(application), portion)
    return has_served_its_purpose(application, portion) or (surplus and is_covered(application, portion))


def unfounded_release(application: Application, portion: str) -> list[GuaranteeEntry]:
    """Return the entries of the portion's last release, if the record no longer allows it (15-8-11(b)). What
    it rested on may have been struck, corrected or overruled."""
    standing = [
        entry
        for entry in _entries(application)
        if entry.portion == portion and not (entry.reverses_id or hasattr(entry, "reversal"))
    ]
    releases = [entry for entry in standing if entry.kind == GuaranteeEntry.Kind.RELEASE]
    # A later draw or lapse does not make a release wrong.
    kept = _total(entry for entry in standing if entry.kind != GuaranteeEntry.Kind.DRAW)
    if not releases or kept >= getattr(required_guarantee(application), portion):
        return []
    was_the_last = standing[-1] == releases[-1] and not _total(standing)
    for_a_stage = portion == Portion.CONSTRUCTION and application.permit and not was_the_last
    if for_a_stage or has_served_its_purpose(application, portion):
        return []
    return [entry for entry in releases if entry.sequence == releases[-1].sequence]


class Debt(NamedTuple):
    """What the Village has spent on a site in one case, and has yet to recover."""

    case: Case
    owed: Decimal
    paid_by: list[GuaranteeEntry]  # the draws that count toward it
    credit: Callable[[ActContext, GuaranteeEntry, Decimal], None]


def debts_of(application: Application) -> list[Debt]:
    """Return what the site owes in other cases, and its guarantee answers for."""
    hooks = cast("ApplicationHooks", KINDS[KIND].hooks)
    return [debt for debts in hooks.debts for debt in debts(application)]


def unpaid_debts(application: Application) -> list[Debt]:
    return [debt for debt in debts_of(application) if debt.owed > 0]


def refuse_if_guarantee_overdrawn(ctx: ActContext, application: Application) -> None:
    """Refuse a strike that would leave an instrument holding less than nothing in either portion."""
    for instrument, portion in product(application.instruments.all(), Portion.values):
        if held(application, instrument=instrument, portion=portion) < 0:
            raise Refused("Some of that money has since been released or drawn. Strike those entries first.")
