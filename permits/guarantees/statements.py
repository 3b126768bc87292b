"""The letter that follows each entry, and the watch on instruments that could lapse."""

from collections.abc import Sequence

from permits.applications.models import Application
from permits.guarantees.ledger import held
from permits.guarantees.models import GuaranteeEntry, Instrument, Portion
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.cases.kinds import subject_of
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


def set_lapse_clocks(step: Step, application: Application) -> None:
    running = {each.key: each.due_on for each in step.case.deadlines.duties().filter(clock=LAPSE.name)}
    for instrument in application.instruments.all():
        due_on = instrument.expires_on if held(application, instrument=instrument) > 0 else None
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
    first = entries[0]
    facts = {
        "Instrument": "\n".join(dict.fromkeys(str(entry.instrument) for entry in entries)),
        "Date": day(first.on),
    }
    facts |= {f"Held for {portion}": money(held(application, portion=portion)) for portion in Portion.values}
    facts["Held in all"] = money(held(application))
    step.record(f"{lead}\n{first.reason}".strip(), on=first.on)
    decided = first.kind in (GuaranteeEntry.Kind.RELEASE, GuaranteeEntry.Kind.DRAW)
    named = {heading.capitalize(): text for heading, text in sections.items()}
    write_notice(
        step,
        f"guarantee_{first.sequence}",
        title,
        lead,
        facts=facts,
        sections=named,
        appealable=decided,
        to=poster_of(application, first.instrument),
    )
    set_lapse_clocks(step, application)
