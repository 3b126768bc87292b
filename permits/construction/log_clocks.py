"""Keeping the erosion log's deadlines in line with its entries, rains and shutdowns."""

from datetime import date, timedelta
from decimal import Decimal

from django.db.models import Q
from django.utils.formats import date_format
from django.utils.timezone import localtime

from permits.applications.models import Application
from permits.construction.models import Rain
from permits.construction.schedule import Owed, after_rain, weekly
from somerset.core.accounts.models import Role
from somerset.core.cases.record import Step
from somerset.core.clocks.duties import duty
from somerset.core.clocks.models import Deadline
from somerset.core.localtime import now, today
from somerset.core.notices.outbox import notify_parties
from somerset.core.words import day

CITES = "15-8-8(d)(14)"
INSPECTED_FROM_IN = Decimal("0.5")
SAME_RAIN = timedelta(hours=2)  # two gauges can differ this much on when one rain ended
EROSION_LOG = duty(
    "erosion_log",
    "Inspect the erosion controls and make the weekly log entry",
    CITES,
    owed_by=Role.APPLICANT,
    act="add_log_entry",
    days=7,
    reminders=(1,),
)


def _replaces(own: Rain, village: Rain) -> bool:
    """A site's reading says nothing of rain that fell after it."""
    return village.ended_at <= own.ended_at + (SAME_RAIN if own.pk > village.pk else timedelta())


def rains_at(application: Application) -> list[Rain]:
    """For each day, the site's own latest reading, and the Village's unless that replaces it."""
    permit = application.permit
    if permit is None or permit.started_on is None:
        return []
    readings = Rain.objects.filter(
        Q(application=application) | Q(application=None),
        withdrawn_on=None,
        ended_at__date__gte=permit.started_on,
    )
    own, village = dict[date, Rain](), dict[date, Rain]()
    for rain in readings.filter(ended_at__date__lte=permit.completed_on or today()).order_by("pk"):
        (own if rain.application_id else village)[localtime(rain.ended_at).date()] = rain
    standing = [rain for on, rain in village.items() if not (on in own and _replaces(own[on], rain))]
    return sorted([*own.values(), *standing], key=lambda rain: rain.ended_at)


def owed_entries(application: Application) -> list[Owed]:
    permit = application.permit
    if permit is None or permit.started_on is None:
        return []
    active = (
        permit.started_on,
        permit.completed_on or permit.ended_on or permit.renewed_on or permit.revoked_on or date.max,
    )
    entries = [localtime(each.inspected_at) for each in application.log_entries.filter(correction=None)]
    rains = [
        localtime(rain.ended_at)
        for rain in rains_at(application)
        if rain.runoff and rain.inches >= INSPECTED_FROM_IN
    ]
    # An objection ends a shutdown that day. The time before it stays excused.
    shutdowns = [
        (each.first_day, min(each.last_day, each.objected_on or date.max))
        for each in application.shutdowns.all()
    ]
    owed = [
        *weekly(active, [at.date() for at in entries], shutdowns, today()),
        *after_rain(active, entries, rains, shutdowns, now()),
    ]
    return sorted(owed, key=lambda each: each.due_on)


def set_log_clocks(step: Step, application: Application) -> None:
    permit, wanted = application.permit, dict[str, Owed]()
    if permit and permit.is_open and not permit.completed_on:
        for owed in (each for each in owed_entries(application) if each.open):
            # One entry settles every one before it.
            wanted.setdefault("rain" if owed.due_at else "week", owed)
    running = {each.key: each for each in step.case.deadlines.duties().filter(clock=EROSION_LOG.name)}
    for key in running.keys() - wanted.keys():
        EROSION_LOG.close(step.case, key=key)
    for key, owed in wanted.items():
        title = EROSION_LOG.title
        if owed.due_at:
            title = (
                f"Inspect the erosion controls after the rain of {day(owed.since)}, by "
                f"{date_format(owed.due_at, 'g:i a')} the next day"
            )
        if key in running and (running[key].due_on, running[key].title) == (owed.due_on, title):
            continue
        EROSION_LOG.close(step.case, Deadline.State.MET, key)
        why = "the rain ended" if owed.due_at else "the site was last inspected, or work started or resumed"
        EROSION_LOG.start(step.case, owed.since, why, key=key, title=title, due_on=owed.due_on)
        if owed.due_at and not (owed.missed or step.by_party):
            notify_parties(
                step.case,
                "Inspect your site after the rain",
                f"{title}, and make an entry in the erosion log.",
            )
