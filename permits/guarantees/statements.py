"""The letter that follows each entry, and the duties to post, renew and release."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from itertools import product

from permits.applications.life import REFUSED_OR_ENDED
from permits.applications.models import KIND, Application
from permits.guarantees.ledger import ZERO, held, releasable, required_of, shortfall
from permits.guarantees.models import GuaranteeEntry, Instrument, Portion
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.acts.striking import after_striking
from somerset.core.cases.kinds import subject_of
from somerset.core.cases.record import Step
from somerset.core.clocks.calendar import DAY
from somerset.core.clocks.duties import duty
from somerset.core.clocks.models import Deadline
from somerset.core.clocks.reconciling import Due, derives, reconcile
from somerset.core.localtime import today
from somerset.core.notices.letters import Addressee, write_notice
from somerset.core.notices.outbox import notify, notify_staff
from somerset.core.pages import Refused
from somerset.core.words import day, money

CITES = "15-8-11"


def _warn(step: Step, deadline: Deadline, subject: str, body: str) -> None:
    instrument = subject_of(step.case).instruments.get(pk=deadline.key)
    last_day = day(deadline.due_on)
    if deadline.state == Deadline.State.OVERDUE:
        subject, text = "A guarantee has lapsed", f"{instrument}: its last day was {last_day}."
        advice = "It can no longer be drawn on."
    else:
        subject, text = f"A guarantee lapses after {last_day}", f"{instrument}: its last day is {last_day}."
        advice = "Have it renewed, or draw on it in time."
    notify_staff(step.case, COUNTER, subject, f"{text} {advice}")
    body = f"{text} Have it renewed, and send the Village proof."
    poster = instrument.posted_by
    notify([poster.email], f"{subject}: {step.case}", body, case=step.case, post_to=poster.on_envelope)


LAPSE = duty(
    "instrument",
    "Have the guarantee renewed before it lapses",
    "15-8-11(a)",
    owed_by=Role.INSPECTOR,
    act="renew_instrument",
    reminders=(90, 60, 30, 14, 7, 1),
    tell=_warn,
    consequence="After {last_day} the Village cannot draw on it.",
    for_the_party="Have the financial guarantee renewed before it lapses, and send the Village proof",
)
POST = duty(
    "post_guarantee",
    "Post the financial guarantee",
    "15-8-11(a)",
    owed_by=Role.APPLICANT,
    act="post_guarantee",
    days=30,
    reminders=(7,),
    target=True,
)
RELEASE = duty(
    "release_guarantee",
    "Release the guarantee",
    "15-8-11(b)",
    owed_by=Role.INSPECTOR,
    act="release_guarantee",
    days=30,
    reminders=(7,),
    target=True,
)


def _short_by_lapse_since(application: Application) -> date | None:
    lapsed = application.instruments.filter(expires_on__lt=today()).order_by("expires_on").last()
    if lapsed is None or lapsed.expires_on is None:
        return None
    changes = application.case.events.of("set_guarantee", "renew_instrument", "reverse_guarantee_entry")
    return max([lapsed.expires_on + DAY, *(each.happened_on for each in changes)])


@derives(KIND, LAPSE, POST, RELEASE)
def guarantee_duties(application: Application) -> Iterator[Due]:
    if required_of(application) is None:
        return
    if application.state not in REFUSED_OR_ENDED:
        if shortfall(application):
            yield Due(POST, "it was required", arose_on=_short_by_lapse_since(application))
        for instrument in application.instruments.exclude(expires_on=None):
            if held(application, instrument=instrument) > 0:
                title = f"See that whoever posted this guarantee renews it: {instrument}"
                why = "its expiry was entered"
                yield Due(LAPSE, why, key=instrument.pk, title=title, due_on=instrument.expires_on)
    for portion in Portion.values:
        if releasable(application, portion):
            title = f"Release what is no longer needed of the guarantee for {portion}"
            yield Due(RELEASE, "it could be released", key=portion, title=title)


def set_guarantee_clocks(step: Step, application: Application) -> None:
    reconcile(step)


@after_striking(KIND)
def _holds_what_was_taken_out(step: Step, application: Application) -> None:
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
    step: Step,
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
    step.record(f"{said(entries)}\n{first.reason}".strip(), on=first.on)
    by_poster: dict[Addressee | None, list[GuaranteeEntry]] = {}
    for entry in entries:
        by_poster.setdefault(poster_of(application, entry.instrument), []).append(entry)
    for poster, theirs in by_poster.items():
        instruments = _each_instrument(application, theirs)
        write_notice(
            step,
            f"guarantee_{first.sequence}",
            title,
            said(theirs),
            facts={"Instrument": instruments, "Date": day(first.on)} | balances,
            sections={heading.capitalize(): text for heading, text in sections.items()},
            appealable=first.kind in (GuaranteeEntry.Kind.RELEASE, GuaranteeEntry.Kind.DRAW),
            to=poster,
        )
