"""The letter that follows each entry, and the duties to post, renew and release."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import product

from casework.acts.context import ActContext
from casework.letters.issuing import Addressee, write_notice
from casework.pages import Refused
from casework.words import day, money
from permits.applications.models import Application
from permits.guarantees.ledger import ZERO, held
from permits.guarantees.models import GuaranteeEntry, Instrument, Portion

CITES = "15-8-11"


def refuse_if_guarantee_overdrawn(ctx: ActContext, application: Application) -> None:
    for instrument, portion in product(application.instruments.all(), Portion.values):
        if held(application, instrument=instrument, portion=portion) < 0:
            raise Refused("Some of that money has since been released or drawn. Strike those entries first.")


def poster_of(application: Application, instrument: Instrument) -> Addressee | None:
    """None while it is still the case's own applicant."""
    return None if instrument.posted_by.name == application.applicant_name else instrument.posted_by


def _each_instrument(application: Application, entries: Sequence[GuaranteeEntry]) -> str:
    """An issuer reads only its own line, so each has its own amount."""
    amounts: dict[Instrument, Decimal] = defaultdict(Decimal)
    for entry in entries:
        amounts[entry.instrument] += entry.amount
    return "\n".join(
        f"{each}: {money(abs(amount))}. It now holds {money(held(application, instrument=each))}."
        for each, amount in amounts.items()
    )


def send_statement(
    ctx: ActContext,
    application: Application,
    entries: Sequence[GuaranteeEntry],
    title: str,
    lead: str,
    **sections: str,
) -> None:
    """One letter for each poster, with their own share as the lead's `{amount}`."""

    def said(some: Sequence[GuaranteeEntry]) -> str:
        return lead.format(amount=money(abs(sum((entry.amount for entry in some), ZERO))))

    first = entries[0]
    balances = {f"Held for {each}": money(held(application, portion=each)) for each in Portion.values}
    balances["Held in all"] = money(held(application))
    ctx.record(f"{said(entries)}\n{first.reason}".strip(), on=first.on)
    by_poster: dict[Addressee | None, list[GuaranteeEntry]] = {}
    for entry in entries:
        by_poster.setdefault(poster_of(application, entry.instrument), []).append(entry)
    for poster, theirs in by_poster.items():
        instruments = _each_instrument(application, theirs)
        write_notice(
            ctx,
            f"guarantee_{first.sequence}",
            title,
            said(theirs),
            facts={"Instrument": instruments, "Date": day(first.on)} | balances,
            sections={heading.capitalize(): text for heading, text in sections.items()},
            appealable=first.kind in (GuaranteeEntry.Kind.RELEASE, GuaranteeEntry.Kind.DRAW),
            to=poster,
        )
