"""The letter that follows each entry, and the duties to post, renew and release."""

from collections.abc import Sequence

from permits.applications.life import REFUSED_OR_ENDED
from permits.applications.models import Application
from permits.guarantees.ledger import ZERO, held, releasable, shortfall
from permits.guarantees.models import GuaranteeEntry, Instrument, Portion
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.cases.kinds import subject_of
from somerset.core.cases.linked import reaching
from somerset.core.cases.record import Step
from somerset.core.clocks.duties import duty
from somerset.core.clocks.models import Deadline
from somerset.core.notices.letters import Addressee, write_notice
from somerset.core.notices.outbox import notify, notify_staff
from somerset.core.words import day, money

CITES = "15-8-11"


def _warn(step: Step, deadline: Deadline, subject: str, body: str) -> None:
    instrument = subject_of(step.case).instruments.get(pk=deadline.key)
    lapsed = deadline.state == Deadline.State.OVERDUE
    subject = "A guarantee has lapsed" if lapsed else f"A guarantee lapses after {day(deadline.due_on)}"
    text = f"{instrument}: its last day {'was' if lapsed else 'is'} {day(deadline.due_on)}."
    advice = "It can no longer be drawn on." if lapsed else "Have it renewed, or draw on it in time."
    notify_staff(
        step.case,
        COUNTER,
        subject,
        f"{text} {advice}",
    )
    notify(
        [Addressee(*instrument.poster).email],
        f"{subject}: {step.case}",
        f"{text} Have it renewed, and send the Village proof.",
        case=step.case,
    )


LAPSE = duty(
    "instrument",
    "Have the guarantee renewed before it lapses",
    "15-8-11(a)",
    owed_by=Role.INSPECTOR,
    act="renew_instrument",
    reminders=(90, 60, 30, 14, 7, 1),
    tell=_warn,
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


def set_guarantee_clocks(step: Step, application: Application) -> None:
    _set_lapse_clocks(step, application)
    if application.state in REFUSED_OR_ENDED:
        POST.close(step.case, Deadline.State.STOPPED)
    elif not shortfall(application):
        POST.close(step.case)
    elif not POST.open_on(step.case):
        POST.start(step.case, step.today, "it was required")
    for portion in Portion.values:
        if not releasable(application, portion):
            RELEASE.close(step.case, key=portion)
        elif not step.case.deadlines.duties().filter(clock=RELEASE.name, key=portion).exists():
            title = f"Release what is no longer needed of the guarantee for {portion}"
            RELEASE.start(step.case, step.today, "it could be released", key=portion, title=title)
    if application.renews:  # the earlier case keeps its guarantee
        with reaching(step, application.renews.case) as (there, earlier):
            set_guarantee_clocks(there, earlier)


def _set_lapse_clocks(step: Step, application: Application) -> None:
    running = {each.key: each.due_on for each in step.case.deadlines.duties().filter(clock=LAPSE.name)}
    for instrument in application.instruments.all():
        needed = application.state not in REFUSED_OR_ENDED and held(application, instrument=instrument) > 0
        due_on = instrument.expires_on if needed else None
        if running.get(str(instrument.pk)) != due_on:
            LAPSE.close(step.case, key=instrument.pk)
            if due_on:
                LAPSE.start(
                    step.case,
                    step.today,
                    "its expiry was entered",
                    key=instrument.pk,
                    title=f"Have this guarantee renewed before it lapses: {instrument}",
                    due_on=due_on,
                )


def poster_of(application: Application, instrument: Instrument) -> Addressee | None:
    """None while it is still the case's own applicant."""
    poster = Addressee(*instrument.poster)
    return None if poster.name == application.applicant_name else poster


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
        instruments = "\n".join(dict.fromkeys(str(entry.instrument) for entry in theirs))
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
    set_guarantee_clocks(step, application)
