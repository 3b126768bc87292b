"""The yearly reminder to maintain a site's practices."""

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Audience
from casework.letters.issuing import write_notice
from casework.localtime import today
from casework.words import day
from permits.applications.models import Application
from permits.inspections.models import open_actions
from permits.maintenance.deadlines.upkeep import OWNERS_REPORT
from permits.maintenance.models import Authority
from permits.maintenance.reply_links import link_audience, report_link
from permits.maintenance.responsibility import (
    authority_over,
    practices_by_buyer,
    practices_not_taken_over,
    schedules_of,
    site_addressee,
)

REMINDER_KIND = "upkeep_reminder"


def awaits_reminder(application: Application, year: int) -> bool:
    """Return whether the site has someone to write to, other than the Village, who has had no reminder this
    year."""
    to = site_addressee(application)
    if not (to and (to.address or to.email)) or authority_over(application).basis == Authority.Basis.VILLAGE:
        return False
    return not application.case.letters.filter(kind=REMINDER_KIND, dated__year=year, voided_on=None).exists()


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
    authority, report = authority_over(application), OWNERS_REPORT.open_on(ctx.case)
    ctx.record(f"The reminder for {ctx.today.year} was written.")
    lead = "Please look after the storm water practices below this year."
    if authority.binds:
        lead = f"This is your yearly reminder to maintain the storm water practices below, under {authority}."
    responsible = site_addressee(application) or application.addressee
    for to, practices in {
        responsible: practices_not_taken_over(application),
        **practices_by_buyer(application),
    }.items():
        sections: dict[str, str | list[str]] = {"Your practices": schedules_of(practices)}
        if to == responsible:
            sections["Still to be seen to"] = [
                f"{action.text.rstrip('.')}. The Village asked for it by {day(action.due_on)}."
                for action in open_actions(application)
            ]
            sections["Your next report"] = f"It is due by {day(report.due_on)}." if report else ""
        sections["Why we are writing"] = "" if authority.binds else authority.if_not_corrected
        write_notice(
            ctx,
            REMINDER_KIND,
            f"Maintenance reminder for {ctx.today.year}",
            lead,
            sections=sections,
            appealable=False,
            link=report_link(application) if to == responsible else "",
            to=to,
            audience=link_audience(application) if to == responsible else Audience.OFFICE,
            must_inform=not to.email,
        )
