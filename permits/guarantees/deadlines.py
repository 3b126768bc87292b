"""The duties to post, renew and release a guarantee."""

from collections.abc import Iterator
from datetime import date

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.cases.kinds import subject_of
from casework.deadlines.calendar import DAY
from casework.deadlines.duties import duty
from casework.deadlines.models import Countdown, Deadline
from casework.deadlines.reconciling import Due, derives
from casework.letters.outbox import notify, notify_staff
from casework.localtime import today
from casework.words import day, money
from ordinance.names import section
from permits.applications.models import Application
from permits.applications.state_machine import REFUSED_OR_ENDED
from permits.guarantees.ledger import (
    ZERO,
    held,
    is_releasable,
    required_guarantee,
    shortfall,
    unfounded_release,
)
from permits.guarantees.models import Portion


def _warn_of_lapse(ctx: ActContext, deadline: Countdown, subject: str, body: str) -> None:
    """Tell the office and whoever posted an instrument that it is about to lapse, or has."""
    instrument = subject_of(ctx.case, Application).instruments.get(pk=deadline.key)
    last_day = day(deadline.due_on)
    if deadline.state == Deadline.State.OVERDUE:
        subject, text = "A guarantee has lapsed", f"{instrument}: its last day was {last_day}."
        advice = "It can no longer be drawn on."
    else:
        subject, text = f"A guarantee lapses after {last_day}", f"{instrument}: its last day is {last_day}."
        advice = "Have it renewed, or draw on it in time."
    notify_staff(ctx.case, COUNTER, subject, f"{text} {advice}")
    body = f"{text} Have it renewed, and send the Village proof."
    poster = instrument.posted_by
    notify([poster.email], f"{subject}: {ctx.case}", body, case=ctx.case, post_to=poster.on_envelope)


RENEW_INSTRUMENT = duty(
    "instrument",
    "Have the guarantee renewed before it lapses",
    section("11(a)"),
    owed_by=Role.INSPECTOR,
    act="renew_instrument",
    reminders=(90, 60, 30, 14, 7, 1),
    tell=_warn_of_lapse,
    consequence="After {last_day} the Village cannot draw on it.",
    for_the_party="Have the financial guarantee renewed before it lapses, and send the Village proof",
)
POST_GUARANTEE = duty(
    "post_guarantee",
    "Post the financial guarantee",
    section("11(a)"),
    owed_by=Role.APPLICANT,
    act="post_guarantee",
    days=30,
    reminders=(7,),
    target=True,
)
RELEASE_GUARANTEE = duty(
    "release_guarantee",
    "Release the guarantee",
    section("11(b)"),
    owed_by=Role.INSPECTOR,
    act="release_guarantee",
    days=30,
    reminders=(7,),
    target=True,
)
RESTORE_GUARANTEE = duty(
    "restore_guarantee",
    "See to a release that the record no longer supports",
    section("11(b)"),
    owed_by=Role.INSPECTOR,
    act="post_guarantee",
    days=7,
    target=True,
)


def _short_by_lapse_since(application: Application) -> date | None:
    """Return the day from which a lapsed instrument has left the guarantee short, or None if none has
    lapsed."""
    lapsed = application.instruments.filter(expires_on__lt=today()).order_by("expires_on").last()
    if lapsed is None or lapsed.expires_on is None:
        return None
    changes = application.case.events.of("set_guarantee", "renew_instrument", "reverse_guarantee_entry")
    return max([lapsed.expires_on + DAY, *(change.happened_on for change in changes)])


def releases_to_see_to(application: Application) -> dict[str, str]:
    """Return the task that names each release which the record no longer supports, by its portion."""
    return {
        portion: (
            "The record no longer supports the release of "
            f"{money(-sum((entry.amount for entry in release), ZERO))} for {portion} on "
            f"{day(release[0].on)}. Enter what it rested on, reverse it, or have the money posted again"
        )
        for portion in Portion.values
        if (release := unfounded_release(application, portion))
    }


@derives(RENEW_INSTRUMENT, POST_GUARANTEE, RELEASE_GUARANTEE, RESTORE_GUARANTEE)
def guarantee_duties(application: Application) -> Iterator[Due]:
    if required_guarantee(application) is None:
        return
    if application.state not in REFUSED_OR_ENDED:
        if shortfall(application):
            yield Due(POST_GUARANTEE, "it was required", arose_on=_short_by_lapse_since(application))
        for instrument in application.instruments.exclude(expires_on=None):
            if held(application, instrument=instrument) > 0:
                title = f"See that whoever posted this guarantee renews it: {instrument}"
                why = "its expiry was entered"
                yield Due(RENEW_INSTRUMENT, why, key=instrument.pk, title=title, due_on=instrument.expires_on)
    for portion in Portion.values:
        if is_releasable(application, portion):
            title = f"Release what is no longer needed of the guarantee for {portion}"
            yield Due(RELEASE_GUARANTEE, "it could be released", key=portion, title=title)
    for portion, title in releases_to_see_to(application).items():
        yield Due(RESTORE_GUARANTEE, "the record changed", key=portion, title=title)


def name_releases_under_renewed_permits(ctx: ActContext, renewal: Application) -> None:
    """Tell whoever strikes an entry on a renewal of an earlier permit's release that rested on it."""
    for renewed in renewal.with_those_it_renews[1:]:
        known = {task.item for task in renewed.case.tasks.filter(clock=RESTORE_GUARANTEE.name)}
        for portion, task in releases_to_see_to(renewed).items():
            if portion not in known:
                ctx.effects.append(f"In {renewed.case.number}: {task}.")
