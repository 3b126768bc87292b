"""The yearly reminder to maintain a site's practices."""

from collections.abc import Iterator

from django.db import transaction

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.locks import lock_case
from casework.cases.models import Audience
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from casework.deadlines.sweep import catch_up
from casework.localtime import today
from ordinance.names import section
from permits.applications.models import Application
from permits.maintenance.models import Authority
from permits.maintenance.reminder_letters import REMINDER_KIND, write_reminders
from permits.maintenance.responsibility import authority_over, site_addressee

NOT_WRITTEN = "reminder_not_written"  # the name of an event
SEND_REMINDER = duty(
    "send_reminder",
    "Send the year's maintenance reminder, which could not be written",
    section("10(a)"),
    owed_by=Role.CLERK,
    act="remind_of_upkeep",
    days=14,
    target=True,
)


def is_owed_reminder(application: Application, year: int) -> bool:
    """Return whether someone other than the Village maintains the site, and has had no reminder since the
    year began."""
    if not site_addressee(application) or authority_over(application).basis == Authority.Basis.VILLAGE:
        return False
    reminders = application.case.letters.filter(kind=REMINDER_KIND, voided_on=None)
    return not reminders.filter(dated__year__gte=year).exists()


def has_address(application: Application) -> bool:
    to = site_addressee(application)
    return bool(to and (to.address or to.email))


def awaits_reminder(application: Application, year: int) -> bool:
    return has_address(application) and is_owed_reminder(application, year)


@transaction.atomic
def record_not_written(application: Application, why: str) -> None:
    """Record why this year's reminder could not be written, which makes it the clerk's task."""
    ctx = ActContext(lock_case(application.case_id), NOT_WRITTEN)
    text = f"The reminder for {ctx.today.year} could not be written. {why}"
    if not ctx.case.events.of(NOT_WRITTEN).filter(text=text).exists():
        ctx.record(text, audience=Audience.OFFICE)
        catch_up(ctx)


@derives(SEND_REMINDER)
def duty_to_send_missed_reminder(application: Application) -> Iterator[Due]:
    missed = application.case.events.of(NOT_WRITTEN).last() if application.maintained_since else None
    if missed and is_owed_reminder(application, missed.happened_on.year):
        title = SEND_REMINDER.title
        if not has_address(application):
            title = "Find an address for whoever maintains the practices, and send the year's reminder"
        yield Due(SEND_REMINDER, "it could not be written", missed.happened_on, title=title)


@act(
    "Send this year's reminder",
    on=Application,
    by=COUNTER,
    when=lambda application: awaits_reminder(application, today().year),
    place="more",
    tab="upkeep",
    undo=struck(),
    writes=Writes.LETTER,
)
def remind_of_upkeep(ctx: ActContext, application: Application) -> None:
    """Whoever maintains the practices gets a letter with their schedule and anything that is still owed."""
    ctx.record(f"The reminder for {ctx.today.year} was written.")
    write_reminders(ctx, application)
