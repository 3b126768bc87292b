"""Keeping the inventory of a site's practices."""

from typing import Any

from django.urls import reverse

from casework.accounts.models import OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Audience
from casework.exceptions import Refused
from casework.people.entering import Chosen, named_only
from casework.people.models import same_person
from ordinance.names import section
from permits.applications.models import Application
from permits.maintenance.agreements import check_may_change_agreement
from permits.maintenance.forms.practices import AgreementChangeForm, PracticeForm
from permits.maintenance.from_plan import follow_plan
from permits.maintenance.models import Practice
from permits.maintenance.planned import kinds_in, listed_kind, plan_to_cover
from permits.maintenance.schedules import change_kind

CITES = section("10(c)(1)")


def agreement_page(application: Application) -> str:
    """Return the address of the agreement's page, or of the case page for a listed site, which has none."""
    if application.is_listed:
        return application.case.get_absolute_url()
    return reverse("agreement", args=[application.case_id])


def audience_of(application: Application) -> Audience:
    """Return who may read an event about the practices: only the parties, until the application is filed."""
    return Audience.RECORD if application.is_filed else Audience.PARTIES


@act(
    "List the plan's practices",
    on=Application,
    by=(Role.APPLICANT, *OFFICE),
    cites=CITES,
    form=AgreementChangeForm,
    place="",
    tab="upkeep",
    then=agreement_page,
    undo=struck("practices"),
)
def start_inventory(ctx: ActContext, application: Application) -> None:
    """The list is brought up to date with the plan. Each new practice gets its drainage area and the usual
    schedule for its kind. Check each against your maintenance plan."""
    check_may_change_agreement(application, ctx.case.roles_of(ctx.by))
    plan_data = plan_to_cover(application, for_applicant=ctx.by_party)
    changes = follow_plan(ctx, application, plan_data)
    if not (changes or kinds_in(plan_data)):
        raise Refused("The plan data has no practice yet. Enter them there first, or add each one by hand.")
    text = "\n".join(["The list of practices is up to date with the plan data.", *changes])
    ctx.record(text, audience=audience_of(application))


def _refuse_if_planned(application: Application, practice: Practice) -> None:
    if practice.source in (kinds_in(plan_to_cover(application, for_applicant=True)) or {}):
        raise Refused(
            "It is part of the plan, so the agreement must cover it. Take it out of the plan data first.",
            "retired",
        )


def _name_maintainer(ctx: ActContext, practice: Practice, chosen: Chosen, name: str) -> None:
    """Give a practice a maintainer of its own or, with none named, give it back to the site's party."""
    earlier = practice.maintainer
    person = named_only(ctx, chosen, name, earlier)
    if same_person(person, earlier):
        return
    if ctx.by_party and practice.takeovers.exclude(since=None).exists():
        raise Refused("The Village has recorded who maintains it. Ask them to change that.", "maintained_by")
    is_under_way = practice.application.maintained_since or practice.takeovers.exclude(since=None).exists()
    practice.takeovers.create(person=person, since=ctx.today if is_under_way else None)


@act(
    "Storm water practice",
    on=Application,
    by=(Role.APPLICANT, *OFFICE),
    cites=CITES,
    form=PracticeForm,
    place="",
    tab="upkeep",
    then=agreement_page,
    undo=struck("practices practices__takeovers", corrected_by="save_practice/{}"),
)
def save_practice(
    ctx: ActContext,
    application: Application,
    *,
    practice: Practice | None = None,
    retired: bool = False,
    maintainer: Chosen = None,
    maintained_by: str | None = None,
    **details: Any,
) -> None:
    """The agreement, the guarantee and each inspection's checklist are made from this list."""
    check_may_change_agreement(application, ctx.case.roles_of(ctx.by))
    practice = practice or Practice(application=application)
    is_renamed = practice.pk and not retired and details.get("name", practice.name) != practice.name
    # Old inspections know it by its former name.
    former: dict[str, Any] = {"renamed": [practice.pk, practice.name]} if is_renamed else {}
    if retired and ctx.by_party:
        _refuse_if_planned(application, practice)
    kind = details.pop("kind", "") or practice.kind or listed_kind(details.get("name", ""))
    vars(practice).update({"retired_on": ctx.today} if retired else details)
    if not retired:
        change_kind(practice, kind)
    practice.save()
    if not retired and (maintainer or maintained_by is not None):
        _name_maintainer(ctx, practice, maintainer, maintained_by or "")
        details["maintained_by"] = practice.maintainer
    values = {name: str(value) for name, value in details.items() if value is not None}
    text = f'The practice "{practice}" was {"taken off the list" if retired else "saved"}.'
    ctx.record(text, audience=audience_of(application), practice=values, **former)
