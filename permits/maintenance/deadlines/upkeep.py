"""The owner's reports and the Village's inspections, which recur for as long as the practices stand."""

from collections.abc import Iterator, Sequence
from datetime import date

from dateutil.relativedelta import relativedelta

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.cases.kinds import subject_of
from casework.cases.models import Audience
from casework.deadlines.calendar import DAY
from casework.deadlines.clocks import Clock, register
from casework.deadlines.duties import duty
from casework.deadlines.models import Countdown, Deadline
from casework.deadlines.reconciling import Due, derives
from casework.letters.issuing import write_notice
from casework.localtime import today
from casework.words import day
from ordinance.edition import Period
from ordinance.names import section
from permits.applications.models import Application
from permits.maintenance.answering import answerers, practices_of
from permits.maintenance.models import Practice
from permits.maintenance.reply_links import link_audience, report_link
from permits.maintenance.responsibility import (
    authority_over,
    schedules_of,
    site_addressee,
    terms_of,
    who_owes,
)


def _last_report(application: Application, practices: Sequence[Practice]) -> date | None:
    """Return the day by which every one of these practices had last been reported on, if each has been."""
    reports = list(application.maintenance_reports.values_list("received_on", "practices"))
    wanted: list[int | None] = [practice.pk for practice in practices]
    days = [
        max((on for on, covered in reports if covered in (None, pk)), default=date.min)
        for pk in wanted or [None]
    ]
    return None if min(days) == date.min else min(days)


def report_due_on(application: Application, practices: Sequence[Practice]) -> date | None:
    """Return when the next report on these practices is due, if any is owed."""
    months, began_on = terms_of(application).report_months, application.maintained_since
    if not (months and began_on):
        return None
    return (_last_report(application, practices) or began_on) + relativedelta(months=months)


def _ask_for_report(ctx: ActContext, deadline: Countdown, subject: str, body: str) -> None:
    """Ask for the report from everyone whose practices it is due for. It goes by letter, since an
    owner years on may have no e-mail address on file."""
    application = subject_of(ctx.case, Application)
    authority, people = authority_over(application), answerers(application)
    why = f". This report is owed under {authority}."
    if authority.is_the_chapters:
        why = (
            f" ({section('10(b)')}). If it is not maintained, the Village may do the work and charge the "
            "cost to the land."
        )
    what = (
        "Say what maintenance was done, what your monitoring showed, and whether each practice is working as "
        f"designed{why}"
    )
    title = (
        "Maintenance report overdue" if deadline.state == Deadline.State.OVERDUE else "Maintenance report due"
    )
    for practices in list(people.values()) or [practices_of(application)]:
        if len(people) > 1 and (
            not practices or (report_due_on(application, practices) or date.max) > deadline.due_on
        ):
            continue
        practice = practices[0] if practices else None
        to = site_addressee(application, practice)
        write_notice(
            ctx,
            "report_due",
            title if to is None or to == site_addressee(application) else f"{title}, for {to.name}",
            body,
            sections={"Your practices": schedules_of(practices), "What to report": what},
            appealable=False,
            link=report_link(application, practice),
            to=to,
            audience=link_audience(application, practice),
            must_inform=bool(to and not to.email),
        )


def _ask_again(ctx: ActContext, deadline: Countdown) -> None:
    if report := OWNERS_REPORT.open_on(ctx.case):
        _ask_for_report(ctx, report, "Overdue", f"{report.title}. This was due by {day(report.due_on)}.")


OWNERS_REPORT = duty(
    "owners_report",
    "Send the Village a maintenance and monitoring report",
    section("10(b)"),
    owed_by=Role.OWNER,
    act="submit_maintenance_report",
    reminders=(30,),
    tell=_ask_for_report,
    consequence="A missed report breaks the maintenance agreement.",
)
# A clock of its own, since an overdue duty never wakes again and must keep the date that was missed.
ASK_AGAIN = register(
    Clock(
        "ask_again",
        "Last day before the overdue report is asked for again",
        section("10(b)"),
        Period(0, business=False),
        run_out=_ask_again,
        remind=lambda ctx, deadline, left: None,
        reminders=(),
        audience=Audience.OFFICE,
        target=True,
    )
)
VILLAGE_INSPECTION = duty(
    "maintenance_inspection",
    "Make the Village's maintenance inspection",
    section("10(c)(5)"),
    owed_by=Role.INSPECTOR,
    act="record_inspection",
    reminders=(30, 7),
    target=True,
)


FIRST_LOOK_MONTHS = 12  # for a listed site, which has had no final inspection


def _asking_again(application: Application, overdue_after: date, months: int) -> Due:
    """Return the deadline for asking again for an overdue report, one period after it was last asked for."""
    asked = application.case.letters.filter(kind="report_due", dated__gt=overdue_after).defer("html").last()
    since = asked.dated if asked else today()  # no letter has gone out on an imported case
    last_day = since + relativedelta(months=months) - DAY
    why = "the overdue report was asked for"
    if asked:
        return Due(ASK_AGAIN, why, since, due_on=last_day)
    return Due(ASK_AGAIN, why, days=(last_day - since).days)


@derives(OWNERS_REPORT, ASK_AGAIN, VILLAGE_INSPECTION)
def recurring_duties(application: Application) -> Iterator[Due]:
    if (began_on := application.maintained_since) is None:
        return
    if application.is_listed and not application.current_practices.exists():
        return  # every practice is retired, as when a pond is filled in
    began = "its record was imported" if application.imported else "the permit ended"
    if application.is_listed:
        began = "it was listed"
    terms = terms_of(application)

    if terms.report_months:
        reported_on = _last_report(application, practices_of(application))
        since, why = (reported_on, "the last report arrived") if reported_on else (began_on, began)
        due_on = since + relativedelta(months=terms.report_months)
        yield Due(OWNERS_REPORT, why, since, due_on=due_on, owed_by=who_owes(application))
        if due_on < today():
            yield _asking_again(application, due_on, terms.report_months)

    inspection = application.inspections.filter(
        kind="maintenance", result__in=["pass", "fail"], correction=None
    ).last()
    since, why = (
        (inspection.done_on, "the Village last inspected")
        if inspection and inspection.done_on
        else (began_on, began)
    )
    months = terms.inspection_months
    if application.is_listed and not inspection:
        months = min(months, FIRST_LOOK_MONTHS)
    yield Due(VILLAGE_INSPECTION, why, since, due_on=since + relativedelta(months=months))
