"""The permittee's duty to keep the erosion log, derived from its entries, rains and shutdowns."""

from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial

from django.db.models import Q
from django.utils.formats import date_format
from django.utils.timezone import localtime

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.deadlines.calendar import DAY
from casework.deadlines.duties import duty
from casework.deadlines.models import office_calendar
from casework.deadlines.reconciling import Due, derives
from casework.deadlines.reminders import TO_DO
from casework.letters.outbox import notify_parties
from casework.localtime import now, today
from casework.query_cache import cached
from casework.words import day
from ordinance.names import section
from ordinance.phrases import WEEK
from permits.applications.models import Application
from permits.construction.log_schedule import OwedEntry, owed_after_rain, owed_regularly
from permits.construction.models import LogEntry, Rain, Shutdown

LOG_CITES = section("8(d)(14)")
SAME_RAIN = timedelta(hours=2)  # two gauges can differ this much on when one rain ended
EROSION_LOG = duty(
    "erosion_log",
    "Inspect the erosion controls and make the {log_interval:regular} log entry",
    LOG_CITES,
    owed_by=Role.APPLICANT,
    act="add_log_entry",
    figure="log_interval",
    reminders=(1,),
    consequence="A missed entry breaks a condition of the permit.",
)


def _replaces(site_rain: Rain, village_rain: Rain) -> bool:
    """Return whether the site's reading replaces the Village's. It says nothing of rain that fell after
    it."""
    return village_rain.ended_at <= site_rain.ended_at + (
        SAME_RAIN if site_rain.pk > village_rain.pk else timedelta()
    )


def rains_at(application: Application) -> list[Rain]:
    """Return the rain readings that count for this site, oldest first. For each day those are the site's
    latest reading, and the Village's unless the site's replaces it."""
    permit = application.permit
    if permit is None or permit.started_on is None:
        return []
    readings = Rain.objects.filter(
        Q(application=application) | Q(application=None),
        withdrawn_on=None,
        ended_at__date__gte=permit.started_on,
    )
    site_rains, village_rains = dict[date, Rain](), dict[date, Rain]()
    for rain in readings.filter(ended_at__date__lte=permit.completed_on or today()).order_by("pk"):
        (site_rains if rain.application_id else village_rains)[localtime(rain.ended_at).date()] = rain
    not_replaced = [
        rain
        for on, rain in village_rains.items()
        if not (on in site_rains and _replaces(site_rains[on], rain))
    ]
    return sorted([*site_rains.values(), *not_replaced], key=lambda rain: rain.ended_at)


@cached
def entries_of(application: Application) -> list[LogEntry]:
    """Return the log's entries, without those that were corrected. Only their times are loaded."""
    return list(application.log_entries.filter(correction=None).only("application", "inspected_at"))


@cached
def shutdowns_of(application: Application) -> list[Shutdown]:
    return list(application.shutdowns.all())


@cached
def owed_entries(application: Application) -> list[OwedEntry]:
    """Return the log entries that were missed or are coming due, by due date. A disputed miss is among them
    until staff excuse it."""
    permit = application.permit
    if permit is None or permit.started_on is None:
        return []
    edition = application.case.edition
    last_active = permit.completed_on or permit.closed_on
    active = (permit.started_on, last_active or date.max)
    entries = [localtime(entry.inspected_at) for entry in entries_of(application)]
    rains = [
        localtime(rain.ended_at)
        for rain in rains_at(application)
        if rain.runoff and rain.inches >= edition.log_rain_in
    ]
    # An objection ends a shutdown that day. The time before it stays excused.
    shutdowns = [
        (shutdown.first_day, min(shutdown.last_day, shutdown.objected_on or date.max))
        for shutdown in shutdowns_of(application)
    ]
    interval = edition.log_interval

    def next_due(since: date) -> date:
        # Most intervals need no calendar, which would cost every site's page a query.
        return (
            office_calendar().last_day(since, interval)
            if interval.business
            else since + interval.length * DAY
        )

    owed = [
        *owed_regularly(active, [at.date() for at in entries], shutdowns, today(), next_due),
        *owed_after_rain(active, entries, rains, shutdowns, now(), timedelta(hours=edition.log_rain_hours)),
    ]
    days = {(entry.since, entry.due_on) for entry in owed}
    for miss in application.disputed_misses.filter(excused=False):
        if (miss.since, miss.due_on) not in days:
            owed.append(OwedEntry(miss.since, miss.due_on, missed=True, open=False, due_at=miss.due_at))
    return sorted(owed, key=lambda entry: entry.due_on)


def _notify_of_rain(title: str, ctx: ActContext) -> None:
    if not ctx.by_party:
        notify_parties(
            ctx.case,
            "Inspect your site after the rain",
            f"{title}, and make an entry in the erosion log.",
            tells=TO_DO(title),
        )


@derives(EROSION_LOG)
def log_duties(application: Application) -> Iterator[Due]:
    """Yield the first regular entry and the first entry after rain that are still open. One entry settles
    every one before it, so the others need no deadline."""
    permit = application.permit
    if not (permit and permit.is_open) or permit.completed_on:
        return
    owed = [entry for entry in owed_entries(application) if entry.open]
    if week := next((entry for entry in owed if not entry.due_at), None):
        why = "the site was last inspected, or work started or resumed"
        title = EROSION_LOG.title_on(application.case)
        if week.since > today():
            span = "week of work" if application.case.edition.log_interval == WEEK else "work"
            title += f", for the {span} that begins on {day(week.since)}"
        yield Due(EROSION_LOG, why, week.since, key="week", title=title, due_on=week.due_on)
    rain = next((entry for entry in owed if entry.due_at), None)
    if rain and rain.due_at:
        due_day = "the next day" if rain.due_on == rain.since + DAY else f"on {day(rain.due_on)}"
        title = (
            f"Inspect the erosion controls after the rain of {day(rain.since)}, by "
            f"{date_format(rain.due_at, 'g:i a')} {due_day}"
        )
        tell = None if rain.missed else partial(_notify_of_rain, title)
        why = "the rain ended"
        yield Due(EROSION_LOG, why, rain.since, key="rain", title=title, due_on=rain.due_on, on_start=tell)
