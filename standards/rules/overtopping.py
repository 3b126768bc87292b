"""Whether the recomputed water stays within its ponds and reaches."""

from collections.abc import Iterable, Iterator

from standards.drainage import Junction, Pond
from standards.findings import Finding, Status, figure, listed
from standards.hydrology.network import title_of
from standards.hydrology.results import Hydrology
from standards.rules.peak_and_volume import point_and_storm


def _in_storms(storms: list[str]) -> str:
    return f"in the {listed(f'{storm}-year' for storm in storms)} storm{'s' * (len(storms) > 1)}"


def pond_level(
    pond: Pond, hydrology: Hydrology, storms: Iterable[str], below: Iterable[str]
) -> Iterator[Finding]:
    """Yield the finding on whether the pond overtops, which bears on the discharge points below it."""
    results = hydrology.in_storms(storms, pond.name, pond.stage) if pond.stage else []
    levels = {
        result.storm: result.peak_elevation_ft for result in results if result.peak_elevation_ft is not None
    }
    if not levels or (top := pond.top_ft) is None:
        return
    highest = max(levels.values())
    limit, remedy = ("top stage", "Add the higher stages and the spillway, or enlarge the pond.")
    if pond.is_catch_basin:
        limit, remedy = ("flood elevation", "Add the way that it overflows, or enlarge its outlet.")
    figures = (f"a level of at most {figure(top, 'ft')}, its {limit}", f"{highest:,.2f} ft", title_of(pond))
    if over := [storm for storm, level in levels.items() if level > round(float(top), 3)]:
        message = (
            f"The water rises above the {limit} {_in_storms(over)}, by up to {highest - float(top):,.2f} ft. "
            f"{remedy}"
        )
        flows = tuple(point_and_storm(point, storm) for point in below for storm in over)
        yield Finding(Status.REVIEW, message, *figures, bears_on=flows)
    else:
        yield Finding(Status.PASS, f"The water stays below the {limit}.", *figures)


def reach_capacity(
    link: Junction, hydrology: Hydrology, storms: Iterable[str], below: Iterable[str]
) -> Iterator[Finding]:
    """Yield the finding on whether the reach overflows, which bears on the discharge points below it."""
    results = hydrology.in_storms(storms, link.name, link.stage) if link.stage else []
    if not (results and link.reach) or results[0].capacity_cfs is None:
        return
    if link.reach.is_channel:
        fault, remedy = "The channel overflows its banks", "Enlarge it, or show where the overflow goes."
    else:
        fault = "The pipe runs over its capacity"
        remedy = "Enlarge it, or model it as a pond with a culvert, to show how high the water backs up."
    peak_cfs = max(result.peak_cfs for result in results)
    figures = (
        f"at most {results[0].capacity_cfs:,.2f} cfs, its capacity",
        f"{peak_cfs:,.2f} cfs",
        title_of(link),
    )
    if over := [result.storm for result in results if result.overflows]:
        flows = tuple(point_and_storm(point, storm) for point in below for storm in over)
        yield Finding(Status.REVIEW, f"{fault} {_in_storms(over)}. {remedy}", *figures, bears_on=flows)
    else:
        yield Finding(Status.PASS, "It carries every storm.", *figures)
