"""The permittee's notices of start, of special steps of the work and of completion (15-8-8(d)(4))."""

from datetime import date

from django.utils.timezone import localtime

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.deadlines.models import office_calendar
from casework.exceptions import Refused, refuse_if_before
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_staff
from casework.words import day
from ordinance.edition import Period
from ordinance.names import section
from permits.applications.models import Application
from permits.construction.acts.misses import guard_missed_entries
from permits.construction.forms import (
    CompletionNoticeForm,
    GiveRequiredNoticeForm,
    RequireNoticeForm,
    StartNoticeForm,
)
from permits.construction.models import RequiredNotice, open_permit, permit_of

CITES = section("8(d)(4)")


def _record_notice(ctx: ActContext, subject: str, text: str, on: date, late: str) -> None:
    """Record a notice and tell the Building Inspector. `late` says why it is flagged, if it is."""
    text += f" Flagged as late: {late}." if late else ""
    ctx.record(text, on=on, late=bool(late))
    notify_staff(ctx.case, [Role.INSPECTOR], subject, text)


def _why_late(received_on: date, work_on: date, needed: Period) -> str:
    """Say how a notice fell short of the days that it needed, or return "" if it did not."""
    ahead = max((work_on - received_on).days, 0)
    if needed.business:
        ahead = office_calendar().business_days_between(received_on, work_on)
    if ahead >= needed.length:
        return ""
    return f"it came {Period(ahead, needed.business)} ahead, and {needed.length} are required"


def _where_start_is_offered(application: Application) -> str:
    permit = permit_of(application)
    if permit.started_on:
        return ""
    return "more" if permit.expired else "next"


@act(
    "Give notice that work starts",
    on=Application,
    recorded_as="Record their notice that work starts",
    by=(Role.APPLICANT, *COUNTER),
    cites=CITES,
    form=StartNoticeForm,
    when=lambda application: (
        (permit := open_permit(application)) and not (permit.completed_on or permit.restraint)
    ),
    place=_where_start_is_offered,
    tab="construction",
    undo=struck(
        "permits__started_on disputed_misses",
        needed_by="add_log_entry record_rain declare_shutdown notify_completion",
        corrected_by="notify_start",
    ),
)
def notify_start(
    ctx: ActContext, application: Application, *, start_on: date, received_on: date | None = None
) -> None:
    """The Village needs this {work_notice} ahead; a later notice is taken, and flagged. The erosion log
    is due {log_interval:often} from the day work starts. If the day changes, give notice again before it
    passes."""
    permit, received_on = permit_of(application), ctx.received(received_on)
    if ctx.by_party and permit.started_on and permit.started_on < ctx.today:
        raise Refused(
            f"Work was to start on {day(permit.started_on)}. That day has passed, so only the Village can "
            "change it. Send it a message.",
            "start_on",
        )
    refuse_if_before(start_on, permit.issued_on, "The permit was issued", "start_on")
    if start_on > permit.valid_through:
        raise Refused(
            f"The permit is valid only through {day(permit.valid_through)}. Ask for an extension or a "
            "renewal first.",
            "start_on",
        )
    first_entry = application.log_entries.filter(correction=None).first()
    logged_on = localtime(first_entry.inspected_at).date() if first_entry else date.max
    if logged_on < start_on:
        message = f"The erosion log has an entry for {day(logged_on)}. Work cannot have started after it."
        raise Refused(message, "start_on")
    earlier_start = permit.started_on
    text = f"Notice was given that work starts on {day(start_on)}" + (
        f", not {day(earlier_start)}." if earlier_start else "."
    )
    late = (
        ""
        if earlier_start and earlier_start <= start_on
        else _why_late(received_on, start_on, ctx.case.edition.work_notice)
    )
    with guard_missed_entries(ctx, application, "the later start of work"):
        permit.started_on = start_on
        permit.save(update_fields=["started_on"])
        _record_notice(ctx, "Work is starting", text, received_on, late)


@act(
    "Give notice of completion",
    on=Application,
    by=(Role.APPLICANT, *COUNTER),
    cites=CITES,
    form=CompletionNoticeForm,
    recorded_as="Record their notice of completion",
    when=lambda application: (permit := open_permit(application)) and permit.started_on,
    place="",
    tab="construction",
    undo=struck(
        "permits__completed_on disputed_misses",
        needed_by="give_final_notice",
        corrected_by="notify_completion",
    ),
)
def notify_completion(
    ctx: ActContext, application: Application, *, completed_on: date, received_on: date | None = None
) -> None:
    """The Village needs this within {completion_notice}; a later notice is taken, and flagged. The erosion
    log stops. Next come the as-built plans and the final inspection."""
    permit, received_on = permit_of(application), ctx.received(received_on)
    refuse_if_before(completed_on, permit.started_on, "Work started", "completed_on")
    refuse_if_before(received_on, completed_on, "The practices were finished", "received_on")
    earlier_completion = permit.completed_on
    allowed = ctx.case.edition.completion_notice
    in_time = received_on <= office_calendar().last_day(completed_on, allowed)
    late = "" if in_time else f"it came more than {allowed} afterward"
    instead = f", not {day(earlier_completion)}" if earlier_completion else ""
    text = f"Notice was given that the practices were finished on {day(completed_on)}{instead}."
    with guard_missed_entries(ctx, application, "the notice of completion"):
        permit.completed_on = completed_on
        permit.save(update_fields=["completed_on"])
        _record_notice(ctx, "Construction is complete", text, received_on, late)


@act(
    "Require notice of a step",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=CITES,
    form=RequireNoticeForm,
    when=open_permit,
    place="",
    tab="construction",
    undo=struck("required_notices"),
    writes=Writes.LETTER,
)
def require_notice(ctx: ActContext, application: Application, *, before: str, days_ahead: int) -> None:
    """Use this where a special condition calls for notices. The permittee gets a letter, and a button with
    which to give the notice."""
    condition = application.required_notices.create(before=before, days_ahead=days_ahead).condition
    ctx.record(f"A notice is required. {condition}")
    why = (
        f"So that the work can be inspected while it is open to view ({CITES}). Give the notice in the "
        "permit portal or to the Village office."
    )
    title = "Notice required during construction"
    write_notice(ctx, "required_notice", title, condition, sections={"Why": why})


@act(
    "Give this notice",
    on=Application,
    by=(Role.APPLICANT, *COUNTER),
    cites=CITES,
    form=GiveRequiredNoticeForm,
    recorded_as="Record their notice",
    when=open_permit,
    place="",
    tab="construction",
    undo=struck("required_notices"),
)
def give_required_notice(
    ctx: ActContext,
    application: Application,
    *,
    notice: RequiredNotice,
    work_on: date,
    received_on: date | None = None,
) -> None:
    """The {inspector} is told, and may come to see the work."""
    refuse_if_before(work_on, permit_of(application).issued_on, "The permit was issued", "work_on")
    notice.given_on, notice.work_on = ctx.received(received_on), work_on
    notice.save()
    text = f"Notice was given of work on {day(work_on)}: {notice.before.rstrip('.')}."
    late = _why_late(notice.given_on, work_on, Period(notice.days_ahead, business=True))
    _record_notice(ctx, "Notice of a step of the work", text, notice.given_on, late)
