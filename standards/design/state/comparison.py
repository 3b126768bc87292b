"""All of NR 151's tests on one plan."""

from dataclasses import dataclass

from ordinance.edition import Edition
from standards.design.limits import LIMITS, Limit, Limits
from standards.design.shapes import Site
from standards.design.state import runoff, setbacks
from standards.design.state.base import StateTest
from standards.hydrology.results import Hydrology
from standards.plan import Plan


@dataclass(frozen=True)
class StateComparison:
    applies_from: Limit
    tests: list[StateTest]
    note: str = ""


def compare_with_the_state(
    plan: Plan, hydrology: Hydrology | None, edition: Edition, limits: Limits = LIMITS
) -> StateComparison:
    """Return NR 151's tests beside the Chapter's, or none and the reason."""
    threshold, disturbed = limits["state_from"], plan.site.disturbed_acres
    if disturbed is None:
        return StateComparison(threshold, [], "The plan data does not say how much land is disturbed.")
    if disturbed < threshold.figure:
        return StateComparison(threshold, [], "This plan disturbs less than that.")
    site = Site(plan, hydrology)
    tests = [
        runoff.solids(site, edition, limits),
        runoff.peak_flow(site, edition, limits),
        runoff.curve_numbers(site, edition, limits),
        runoff.infiltration(site, edition, limits),
        setbacks.wells(plan, edition, limits),
        *(setbacks.protective_area(area, edition, limits) for area in plan.protective_areas or []),
    ]
    note, share, acres = "", limits["state_exempt_share"], limits["state_exempt_acres"]
    if (impervious := runoff.imperviousness(plan)) and impervious[0] < acres.figure:
        note = (
            f"With under {acres} of impervious area, this site may be exempt if less than {share} of it is "
            "connected impervious area. Ask the DNR."
        )
    return StateComparison(threshold, [test for test in tests if test], note)
