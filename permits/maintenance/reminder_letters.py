"""The letters of the yearly reminder to maintain a site's practices."""

from casework.acts.context import ActContext
from casework.cases.models import Audience
from casework.letters.issuing import write_notice
from casework.letters.models import Letter, Telling
from casework.words import day
from permits.applications.models import Application
from permits.inspections.models import open_actions
from permits.maintenance.deadlines.upkeep import OWNERS_REPORT
from permits.maintenance.reply_links import link_audience, report_link
from permits.maintenance.responsibility import (
    authority_over,
    practices_by_buyer,
    practices_not_taken_over,
    schedules_of,
    site_addressee,
)

REMINDER_KIND = "upkeep_reminder"


def write_reminders(ctx: ActContext, application: Application, in_place_of: Telling | None = None) -> None:
    """Write to everyone who maintains the practices, or only to the addressee of a withdrawn reminder."""
    authority, report = authority_over(application), OWNERS_REPORT.open_on(ctx.case)
    lead = "Please look after the storm water practices below this year."
    if authority.binds:
        lead = f"This is your yearly reminder to maintain the storm water practices below, under {authority}."
    responsible = site_addressee(application) or application.addressee
    for to, practices in {
        responsible: practices_not_taken_over(application),
        **practices_by_buyer(application),
    }.items():
        if in_place_of and to.name != in_place_of.about:
            continue
        sections: dict[str, str | list[str]] = {"Your practices": schedules_of(practices)}
        if to == responsible:
            sections["Still to be seen to"] = [
                f"{action.text.rstrip('.')}. The Village asked for it by {day(action.due_on)}."
                for action in open_actions(application)
            ]
            sections["Your next report"] = f"It is due by {day(report.due_on)}." if report else ""
        sections["Why we are writing"] = "" if authority.binds else authority.if_not_corrected
        letter = write_notice(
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
        if isinstance(in_place_of, Letter):  # so that striking the reminder's entry voids this one too
            ctx.case.letters.filter(pk=letter.pk).update(copy_of=in_place_of.copy_of_id or in_place_of.pk)
