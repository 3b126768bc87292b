"""Protective areas, 15-8-7(c)(4)."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial

from ordinance.edition import Edition
from ordinance.names import section
from standards.choices import WaterKind
from standards.findings import Finding, Status, figure, yes_no
from standards.measures import measured
from standards.plan import Plan, ProtectiveArea
from standards.rules.base import rule
from standards.rules.unknowns import ZERO, Fact, amount, judge, missing

ENCLOSABLE = {WaterKind.STREAM, WaterKind.CHANNEL, WaterKind.OUTSTANDING_OR_EXCEPTIONAL}
WETLANDS = {kind for kind in WaterKind if kind.endswith("wetland")}
NO_AREA = Finding(Status.NOT_APPLICABLE, "This water has no protective area.")


@rule("Protective area width", cites=f"{section('7(c)(4)a')}, c.1", needs=("edition",))
def protective_width(plan: Plan, edition: Edition) -> Iterator[Finding]:
    yield from _each_area(plan, partial(_width, edition))


@rule("Cover in a protective area", cites=f"{section('7(c)(4)c.1')}, c.2", needs=("edition",))
def protective_cover(plan: Plan, edition: Edition) -> Iterator[Finding]:
    yield from _each_area(plan, partial(_cover, edition))


def _each_area(plan: Plan, check: Callable[[ProtectiveArea], Finding]) -> Iterator[Finding]:
    if plan.protective_areas is None:
        yield missing("the lakes, streams, wetlands and channels near the site (or say that there are none)")
    elif not plan.protective_areas:
        yield Finding(Status.NOT_APPLICABLE, "No lake, stream, wetland or channel is near the site.")
    for area in plan.protective_areas or []:
        yield replace(check(area), subject=area.name)


def _water(area: ProtectiveArea) -> tuple[Fact, Fact]:
    return (
        Fact(area.kinds, "what kind of water it is", [[kind] for kind in WaterKind]),
        amount(area.drainage_acres, "the acres that the channel drains"),
    )


def protected_kinds(
    edition: Edition, area: ProtectiveArea, kinds: list[WaterKind], drainage_acres: Decimal
) -> set[WaterKind]:
    """Return those of the water's kinds that have a protective area."""
    left = set(kinds) - (ENCLOSABLE if area.enclosed else set()) - (WETLANDS if area.filled else set())
    return left if drainage_acres > edition.channel_over_acres else left - {WaterKind.CHANNEL}


def widths_ft(edition: Edition, wetland_width_ft: Decimal) -> dict[WaterKind, Decimal]:
    share_ft = wetland_width_ft * edition.less_susceptible_pct / 100
    return {
        WaterKind.OUTSTANDING_OR_EXCEPTIONAL: edition.outstanding_water_ft,
        WaterKind.SPECIAL_INTEREST_WETLAND: edition.outstanding_water_ft,
        WaterKind.STREAM: edition.stream_ft,
        WaterKind.LAKE: edition.lake_ft,
        WaterKind.HIGHLY_SUSCEPTIBLE_WETLAND: edition.highly_susceptible_ft,
        WaterKind.LESS_SUSCEPTIBLE_WETLAND: min(
            max(share_ft, edition.less_susceptible_least_ft), edition.less_susceptible_most_ft
        ),
        WaterKind.OTHER_WETLAND: ZERO,
        WaterKind.CHANNEL: edition.channel_ft,
    }


def _width(edition: Edition, area: ProtectiveArea) -> Finding:
    # The Chapter gives an unclassified wetland no width. This one would satisfy either class.
    other_wetland_ft = max(edition.highly_susceptible_ft, edition.less_susceptible_most_ft)

    def clause(kinds: list[WaterKind], acres: Decimal, average_ft: Decimal, setback_ft: Decimal) -> Finding:
        protected = protected_kinds(edition, area, kinds, acres)
        if not protected:
            return NO_AREA
        widths = widths_ft(edition, average_ft)
        width = max(widths[kind] for kind in protected)
        required = f"at least {figure(width or other_wetland_ft, 'ft')}"
        if setback_ft < width and area.explanation:
            message = "The Village must judge whether impervious surface is kept out as far as practicable."
            return Finding(Status.REVIEW, message, required)
        if setback_ft < width:
            message = "Move the impervious surface back, or explain in writing why this site cannot."
            return Finding(Status.FAIL, message, required)
        if WaterKind.OTHER_WETLAND in protected and setback_ft < other_wetland_ft:
            message = "The Village must judge how susceptible this wetland is, and so how wide its area is."
            return Finding(Status.REVIEW, message, required)
        return Finding(Status.PASS, "Impervious surfaces stay outside the protective area.", required)

    finding = judge(
        clause,
        *_water(area),
        amount(area.average_width_ft, "the wetland's average width"),
        amount(area.impervious_setback_ft, "the distance to the closest impervious surface"),
        provided=figure(area.impervious_setback_ft, "ft"),
    )
    finding = replace(finding, measures=measured("ft", area.impervious_setback_ft if area.kinds else None))
    return replace(finding, required="") if area.kinds is None else finding


def _cover(edition: Edition, area: ProtectiveArea) -> Finding:
    def clause(kinds: list[WaterKind], acres: Decimal, disturbed: bool, vegetated: bool) -> Finding:
        required = "a written explanation, and lasting vegetation"
        if not protected_kinds(edition, area, kinds, acres):
            return NO_AREA
        if not disturbed:
            return Finding(Status.NOT_APPLICABLE, "The protective area is not disturbed.")
        if not area.explanation:
            return Finding(Status.FAIL, "Explain in writing why the area must be disturbed.", required)
        if not vegetated:
            return Finding(Status.FAIL, "Establish sod or self-sustaining vegetation there.", required)
        if area.riprap:
            return Finding(Status.REVIEW, "The Village must judge whether the riprap is needed.", required)
        return Finding(Status.PASS, "The disturbance is explained and will be vegetated.", required)

    answers = {"explained": bool(area.explanation), "vegetated": area.vegetated, "riprap": area.riprap}
    return judge(
        clause,
        *_water(area),
        Fact(area.disturbed, "whether the protective area is disturbed"),
        Fact(area.vegetated, "whether the disturbed ground will be vegetated"),
        provided="; ".join(f"{name}: {yes_no(answer)}" for name, answer in answers.items())
        if area.disturbed
        else "",
    )
