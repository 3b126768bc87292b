"""The owner's reports and the Village's inspections, which recur for as long as the practices stand."""

from collections.abc import Iterator
from datetime import date

from dateutil.relativedelta import relativedelta

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.cases.kinds import subject_of
from casework.cases.models import Audience
from casework.deadlines.calendar import DAY
from casework.deadlines.clocks import Clock, register
from casework.deadlines.duties import duty
from casework.deadlines.models import Deadline
from casework.deadlines.reconciling import Due, derives
from casework.letters.issuing import write_notice
from casework.limits import Period
from casework.localtime import today
from casework.words import day
from permits.applications.models import Application
from permits.maintenance.reply_links import link_audience, report_link
from permits.maintenance.responsibility import (
    authority_over,
    practices_by_buyer,
    practices_not_taken_over,
    schedules_of,
    site_addressee,
    terms_of,
    who_owes,
)


def _ask_for_report(ctx: ActContext, deadline: Deadline, subject: str, body: str) -> None:
    """Ask the responsible party, and each buyer of single practices, for the report. It goes by letter, since
    an owner years on may have no e-mail address on file."""
    application = subject_of(ctx.case, Application)
    to, authority = site_addressee(application), authority_over(application)
    why = f". This report is owed under {authority}."
    if authority.is_the_chapters:
        why = (
            " (15-8-10(b)). If it is not maintained, the Village may do the work and charge the cost to the "
            "land."
        )
    sections: dict[str, str | list[str]] = {
        "Your practices": schedules_of(practices_not_taken_over(application)),
        "What to report": "Say what maintenance was done, what your monitoring showed, and whether each "
        f"practice is working as designed{why}",
    }
    title = (
        "Maintenance report overdue" if deadline.state == Deadline.State.OVERDUE else "Maintenance report due"
    )
    write_notice(
        ctx,
        "report_due",
        title,
        body,
        sections=sections,
        appealable=False,
        link=report_link(application),
        to=to,
        audience=link_audience(application),
        must_inform=bool(to and not to.email),
    )
    for buyer, practices in practices_by_buyer(application).items():
        write_notice(
            ctx,
            "report_due",
            f"{title}, for {buyer.name}",
            body,
            sections=sections | {"Your practices": schedules_of(practices)},
            appealable=False,
            to=buyer,
            audience=Audience.OFFICE,
            must_inform=not buyer.email,
        )


def _ask_again(ctx: ActContext, deadline: Deadline) -> None:
    if report := OWNERS_REPORT.open_on(ctx.case):
        _ask_for_report(ctx, report, "Overdue", f"{report.title}. This was due by {day(report.due_on)}.")


OWNERS_REPORT = duty(
    "owners_report",
    "Send the Village a maintenance and monitoring report",
    "15-8-10(b)",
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
        "15-8-10(b)",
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
    "15-8-10(c)(5)",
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
        report = application.maintenance_reports.last()
        since, why = (report.received_on, "the last report arrived") if report else (began_on, began)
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
