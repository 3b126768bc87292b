"""One recomputed pond, arranged for its page and for the review memorandum."""

from typing import Any

from permits.plans.hydrology.charts import Mark, Span, pond_chart, rating_chart
from standards.comparison import entries
from standards.drainage import Pond
from standards.findings import figure
from standards.hydrology.network import title_of
from standards.hydrology.results import Hydrology
from standards.outlets import Outlet
from standards.storage import Volume

UNDRAINED_ACFT = 0.01
IN_THE_LABEL = {"type", "invert_ft", "diameter_in", "points"}


def pond_report(pond: Pond, hydrology: Hydrology, storms: tuple[str, ...]) -> dict[str, Any]:
    assert pond.stage is not None
    results = hydrology.in_storms(storms, pond.name, pond.stage)
    rating = hydrology.rating_of(pond.name, pond.stage)
    levels = [Mark(result.storm, result.peak_elevation_ft or 0) for result in results]
    fixtures, top_ft = _fixtures(pond), pond.top_ft
    floors = [float(volume.elevations[0]) for volume in pond.storage]
    bottom_ft = min(floors or [mark.elevation_ft for mark in (*fixtures, *levels)])
    volumes = pond.volumes or []
    spans = [
        Span(str(number), float(volume.elevations[0]), float(volume.elevations[-1]))
        for number, volume in enumerate(volumes, 1)
    ]
    held = max(results, key=lambda result: result.held_acft or 0)
    return {
        "title": title_of(pond),
        "noun": pond.noun.capitalize(),
        "is_catch_basin": pond.is_catch_basin,
        "fixtures": fixtures,
        "outlets": list(filter(None, map(_settings, pond.outlets or []))),
        "rows": [
            {
                "result": result,
                "below_top": None if top_ft is None else round(float(top_ft) - level.elevation_ft, 3),
            }
            for result, level in zip(results, levels, strict=True)
        ],
        "volumes": [
            {"span": span, "words": _described(volume), "whole_cf": volume.whole_cf}
            for span, volume in zip(spans, volumes, strict=True)
        ],
        "undrained": held if (held.held_acft or 0) > UNDRAINED_ACFT else None,
        "chart": pond_chart(bottom_ft, fixtures, levels, spans),
        "rating": rating,
        "rating_chart": rating_chart(rating, levels) if rating and rating.controls else None,
    }


def _fixtures(pond: Pond) -> list[Mark]:
    """Return a mark for the top, the tailwater and each outlet.

    The top comes first, so that a chart with too little room still has it."""
    levels = [
        ("Tailwater", pond.tailwater_ft),
        *((outlet.description, outlet.invert_ft) for outlet in pond.outlets or []),
    ]
    marks = [Mark(label, float(level)) for label, level in levels if level is not None]
    marks.sort(key=lambda mark: -mark.elevation_ft)
    if pond.top_ft is None:
        return marks
    return [Mark("Rim" if pond.is_catch_basin else "Top stage", float(pond.top_ft), is_top=True), *marks]


def _described(volume: Volume) -> str:
    words = [volume.type.label.lower()]
    if volume.count != 1:
        words.append(f"{volume.count:,} of them")
    if volume.voids_pct != 100:
        words.append(f"{figure(volume.voids_pct)}% voids")
    if volume.inside:
        words.append(f"inside {volume.inside}")
    return f"{volume.name or 'Unnamed'}: {', '.join(words)}"


def _settings(outlet: Outlet) -> str:
    """Describe the outlet's settings that the chart's label does not give."""
    rest = outlet.model_dump(mode="json", exclude_unset=True, exclude=IN_THE_LABEL)
    said = [f"{place[-1]}: {value}" for place, value in entries(rest)]
    return f"{outlet.description}. {'. '.join(said)}" if said else ""
