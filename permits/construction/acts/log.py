"""The permittee's erosion log: entries, rain readings and winter shutdowns."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from django.urls import reverse
from django.utils.timezone import make_aware

from casework.accounts.models import COUNTER, OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Document
from casework.exceptions import Refused, refuse_if_before
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_staff
from casework.localtime import now, today
from casework.words import day
from ordinance.names import NAMES
from ordinance.phrases import phrase
from permits.applications.models import Application
from permits.construction.acts.misses import guard_missed_entries
from permits.construction.deadlines.log import LOG_CITES
from permits.construction.forms import LogEntryForm, RainForm, ShutdownForm, ShutdownObjectionForm
from permits.construction.models import LogEntry, Shutdown, open_permit, permit_of

LONGEST_SHUTDOWN = timedelta(days=183)


def log_page(application: Application) -> str:
    return reverse("erosion_log", args=[application.case_id])


def has_a_log(application: Application) -> bool:
    """Return whether work has started. The log stays open once the permit is over, since an entry may arrive
    late from a phone or on paper."""
    permit = application.permit
    return bool(permit and permit.started_on and permit.started_on <= today())


def is_under_way(application: Application) -> bool:
    """Return whether work has started under a permit that is still open."""
    return has_a_log(application) and open_permit(application) is not None


def past_moment(on: date, at: time) -> datetime:
    """Combine a day and a time in the Village's time zone, and refuse one that has not come yet."""
    if (moment := make_aware(datetime.combine(on, at))) > now():
        raise Refused("That time has not come yet.", "at")
    return moment


@act(
    "Make an erosion log entry",
    on=Application,
    recorded_as="Record their log entry",
    by=(Role.APPLICANT, *COUNTER),
    cites=LOG_CITES,
    form=LogEntryForm,
    when=has_a_log,
    place="",
    tab="construction",
    then=log_page,
    undo=struck("log_entries", corrected_by="add_log_entry/{}"),
)
def add_log_entry(
    ctx: ActContext,
    application: Application,
    *,
    on: date,
    at: time,
    inspector: str,
    phase: str,
    findings: str = "",
    repairs: str = "",
    photographs: Sequence[Document] = (),
    report: Document | None = None,
    corrects: LogEntry | None = None,
) -> None:
    """Inspect at least {log_interval:often}, and within {log_rain_hours} after {log_rain_in} of rain that
    causes runoff."""
    permit = permit_of(application)
    refuse_if_before(on, permit.started_on, "Work started", "on")
    if permit.closed_on and on > permit.closed_on:
        raise Refused(
            f"This permit's log closed on {day(permit.closed_on)}. Enter that day or an earlier one.", "on"
        )
    if not (findings or report):
        raise Refused("Say what you found, or attach a report.", "findings")
    if corrects and application.log_entries.filter(corrects=corrects).exists():
        raise Refused("That entry has already been corrected.")
    moment = past_moment(on, at)
    twins = application.log_entries.filter(inspected_at=moment, correction=None, findings=findings)
    ctx.confirm_if_duplicate(twins.exists() and not corrects, "That entry")
    entry = application.log_entries.create(
        inspected_at=moment,
        inspector=inspector,
        phase=phase,
        findings=findings,
        repairs=repairs,
        report=report or (corrects.report if corrects else None),
        corrects=corrects,
    )
    entry.photographs.set([*photographs, *(corrects.photographs.all() if corrects else [])])
    for document in (report, *photographs):
        ctx.attach(document, f"Erosion log, {day(on)}")
    text = f"An erosion log entry was {'corrected' if corrects else 'made'} for {day(on)}."
    ctx.record(text, on=on, findings=findings, repairs=repairs)


@act(
    "Enter a rain reading",
    on=Application,
    by=(Role.APPLICANT, *COUNTER),
    cites=LOG_CITES,
    form=RainForm,
    when=is_under_way,
    place="",
    tab="construction",
    then=log_page,
    undo=struck("rains disputed_misses", corrected_by="record_rain"),
)
def record_rain(
    ctx: ActContext, application: Application, *, inches: Decimal, on: date, at: time, runoff: bool = True
) -> None:
    """Rain of {log_rain_in} or more with runoff makes an inspection due within {log_rain_hours}. The site's
    reading takes the place of the Village's, and of any earlier one, for that day, but not of a later
    storm."""
    refuse_if_before(on, permit_of(application).started_on, "Work started", "on")
    text = f"The site had {inches} inches of rain on {day(on)}, {'with' if runoff else 'without'} runoff."
    with guard_missed_entries(ctx, application, "the site's rain reading"):
        application.rains.create(ended_at=past_moment(on, at), inches=inches, runoff=runoff, by=ctx.by)
        ctx.record(text, on=on)


@act(
    "Declare a winter shutdown",
    on=Application,
    by=(Role.APPLICANT, *COUNTER),
    cites=LOG_CITES,
    form=ShutdownForm,
    when=is_under_way,
    place="",
    tab="construction",
    then=log_page,
    undo=struck("shutdowns disputed_misses", corrected_by="declare_shutdown"),
)
def declare_shutdown(
    ctx: ActContext, application: Application, *, first_day: date, last_day: date, stabilized: str
) -> None:
    """No log entries fall due during it, unless the Village objects. It does not extend the permit. To
    resume early or change the dates, declare it again."""
    earliest = ctx.today if ctx.by_party else permit_of(application).started_on
    running = application.shutdowns.filter(first_day=first_day, last_day__gte=ctx.today, objected_on=None)
    if earliest and first_day < earliest and not running.exists():
        raise Refused(
            f"A shutdown cannot excuse entries that were already due. Enter {day(earliest)} or later.",
            "first_day",
        )
    refuse_if_before(last_day, first_day, "It starts", "last_day")
    if last_day - first_day > LONGEST_SHUTDOWN:
        raise Refused("A winter shutdown lasts at most six months.", "last_day")
    objected_to = application.shutdowns.filter(objected_on__isnull=False, last_day__gte=first_day)
    if ctx.by_party and objected_to.exists():
        raise Refused(
            f"The Village objected to a shutdown for these days. Ask the {NAMES.inspector} to record a new "
            "one."
        )
    text = f"A winter shutdown was declared, from {day(first_day)} through {day(last_day)}.\n{stabilized}"
    with guard_missed_entries(ctx, application, "the winter shutdown"):
        application.shutdowns.filter(objected_on=None, last_day__gte=first_day).update(
            last_day=first_day - timedelta(days=1)
        )
        application.shutdowns.create(first_day=first_day, last_day=last_day, stabilized=stabilized)
        ctx.record(text)
    body = f"{text}\n\nIt pauses the erosion log unless you object."
    notify_staff(ctx.case, [Role.INSPECTOR], "Winter shutdown declared", body)


@act(
    "Object to the shutdown",
    on=Application,
    by=OFFICE,
    cites=LOG_CITES,
    form=ShutdownObjectionForm,
    when=open_permit,
    place="",
    tab="construction",
    then=log_page,
    undo=struck("shutdowns"),
    writes=Writes.LETTER,
)
def object_to_shutdown(
    ctx: ActContext, application: Application, *, shutdown: Shutdown, reasons: str
) -> None:
    """The permittee gets a letter, and log entries fall due again from today."""
    application.shutdowns.filter(pk=shutdown.pk).update(objected_on=ctx.today)
    ctx.record(f"The Village objected to the winter shutdown.\n{reasons}")
    lead = (
        "The Village objects to your winter shutdown. Go on inspecting "
        f"{phrase('log_interval:often', ctx.case.edition)} and after rain, and keep "
        "the erosion log."
    )
    write_notice(
        ctx, "shutdown_objection", "Objection to a winter shutdown", lead, sections={"Reasons": reasons}
    )
