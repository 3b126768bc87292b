"""Whether the land that a model counts as the site's own is the site's. It never fails a plan."""

from collections.abc import Iterator
from decimal import Decimal

from ordinance.names import section
from standards.choices import Stage
from standards.findings import Finding, Status, figure, listed
from standards.off_site_land import AREA_TOLERANCE, excess_acres, likely_off_site, own_land
from standards.plan import Plan
from standards.rules.base import rule
from standards.rules.land import subcatchments_of
from standards.rules.unknowns import missing

MOST_NAMED = 8


@rule("The site's own land", cites=section("9(a)(4)d"), cross_check=True)
def site_land(plan: Plan) -> Iterator[Finding]:
    site = plan.site
    before, after = (sum((land.acres for land in own_land(plan, stage)), Decimal(0)) for stage in Stage)
    required = f"at most the site's {figure(site.acres, 'acres')}" if site.acres else ""
    provided = f"before: {figure(before)}; after: {figure(after)}"
    is_known = all(subcatchments_of(plan, stage) is not None for stage in Stage)
    is_marked = any(land.off_site for land in plan.subcatchments or [])
    if excess := max(excess_acres(plan, stage) for stage in Stage):
        message = (
            f"The model counts {figure(excess, 'acres')} more than the site has. A neighbor's land is "
            f"routed, but earns the site no infiltration or removal. {_advice(plan)}"
        )
        yield Finding(Status.REVIEW, message, required, provided)
    elif not is_known:
        yield missing("the acres of every cover, before and after development")
    elif is_marked and after < (site.disturbed_acres or 0) * (1 - AREA_TOLERANCE):
        message = "What is not marked as off site is less than the land disturbed. Check what is marked."
        yield Finding(Status.REVIEW, message, f"at least {figure(site.disturbed_acres, 'acres')}", provided)
    elif not site.acres:
        message = "The plan does not give the acres of the whole site, so the model was not held to them."
        yield Finding(Status.NOT_APPLICABLE, message, provided=provided)
    else:
        yield Finding(Status.PASS, "The model counts no more land than the site has.", required, provided)


def _advice(plan: Plan) -> str:
    if names := list(dict.fromkeys(f'"{land.name}"' for land in likely_off_site(plan))):
        return f"It is likely to be {listed(names[:MOST_NAMED])}. Mark it as off site, or correct the acres."
    return "Give it subcatchments of its own and mark them as off site, or correct the acres."
