"""A plan's recomputed pipes and channels, arranged for its page and for the review memorandum."""

from typing import Any

from standards.drainage import Junction, Reach
from standards.findings import figure
from standards.hydrology.network import title_of
from standards.hydrology.results import Hydrology


def reach_report(link: Junction, hydrology: Hydrology, storms: tuple[str, ...]) -> dict[str, Any]:
    assert link.stage is not None
    assert link.reach is not None
    results = hydrology.in_storms(storms, link.name, link.stage)
    return {
        "noun": link.noun.capitalize(),
        "title": title_of(link),
        "words": _described(link.reach),
        "capacity_cfs": results[0].capacity_cfs,
        "is_channel": link.reach.is_channel,
        "results": results,
    }


def _described(reach: Reach) -> str:
    section = f"{figure(reach.diameter_in, 'in')} across"
    if reach.is_channel:
        section = (
            f"{figure(reach.bottom_width_ft, 'ft')} wide at the bottom and {figure(reach.depth_ft, 'ft')} "
            f"deep, with sides of {figure(reach.side_slope)} to 1"
        )
    return (
        f"It is {figure(reach.length_ft, 'ft')} long, {section}. Its slope is "
        f"{figure(100 * (reach.slope or 0), '%')}, and its Manning's n is {figure(reach.n)}."
    )
