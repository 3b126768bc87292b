"""The plan data that a person is working on, which does not count until it becomes a plan version."""

from collections.abc import Collection, Mapping
from typing import Any

from casework.accounts.models import Role
from casework.acts.context import ActContext
from permits.applications.models import Application, plan_to_rule_on
from permits.applications.state_machine import PENDING
from permits.plans.models import EnteredData
from standards.plan import Plan

Data = dict[str, Any]
REVIEWERS = (Role.ENGINEER, Role.INSPECTOR)
EDITORS = (Role.APPLICANT, *REVIEWERS)


def is_under_review(application: Application) -> bool:
    """Say whether the latest version still awaits the Village's word."""
    return application.state in PENDING or bool(plan_to_rule_on(application))


def unrecorded_data(application: Application) -> Data | None:
    """Return what staff have entered since the latest figures, if that is any different."""
    entered, plan = EnteredData.objects.filter(application=application).first(), application.plan
    if entered is None or plan is None or entered.started_from != plan.digest:
        return None
    return None if entered.data == plan.data else entered.data


def working_data(application: Application, roles: Collection[str]) -> Data | None:
    """Return the working copy of someone with these roles. The applicant and the Village each have their
    own."""
    if Role.APPLICANT in roles:
        return application.working_data
    return unrecorded_data(application) or (application.plan.data if application.plan else None)


def data_of(ctx: ActContext, application: Application) -> Data | None:
    """Return the working copy of whoever is doing this act."""
    return working_data(application, ctx.case.roles_of(ctx.by))


def save_working_data(ctx: ActContext, application: Application, plan: Plan) -> None:
    """Save the plan as the working copy of whoever is doing this act."""
    if ctx.by_party:
        application.working_data = plan.as_data()
        application.save(update_fields=["working_data"])
        return
    entered = {"data": plan.as_data(), "started_from": application.versions.latest("number").digest}
    EnteredData.objects.update_or_create(application=application, defaults=entered)


def note_source(application: Application, sha256: str, pages: Mapping[str, tuple[str, int]]) -> None:
    """Keep the page of a file from which each figure was read."""
    if pages:
        application.figure_sources.create(sha256=sha256, pages=dict(pages))
