"""The small map of one site. The server draws it, so it needs no script and prints, and it names no owner."""

import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from string import capwords
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef
from django.template.loader import render_to_string

from casework.cases.models import Case, Site
from maps.frames import HEIGHT, WIDTH, Corners, Frame
from permits.applications.models import Application, State
from permits.land.models import Feature, Layer, Location, features_in_use, touching
from permits.maintenance.models import Practice

Kind = Layer.Kind
MOST_SHAPES = 400  # of one layer. With more, it is left off, since only some of them would mislead
STREET_FT, DOT = 40, 9


class Mark(NamedTuple):
    """A practice, or a site that is known only as a point."""

    name: str
    corners: Corners  # its outline, or its one point
    is_estimate: bool = False


def has_place(site: Site) -> bool:
    """Say, in one query, whether a site has anything to draw."""
    parcels = features_in_use(Kind.PARCELS).filter(name=OuterRef("parcels__number"))
    places = Location.objects.filter(application__case__site=site, practice__retired_on=None)
    return Site.objects.filter(Exists(places) | Exists(parcels), pk=site.pk).exists()


def _point(place: Location) -> Corners:
    return [(float(place.longitude), float(place.latitude))]


def _marks(application: Application, practices: Sequence[Practice], has_outline: bool) -> list[Mark]:
    """Return the practices that are placed, or else the site's own point if no outline shows it."""
    places = {location.practice_id: location for location in application.locations.all()}
    marks = []
    for practice in practices:
        if practice.outline:
            marks.append(Mark(practice.name, practice.outline))
        elif place := places.get(practice.pk):
            marks.append(Mark(practice.name, _point(place), place.is_estimate))
    if not (marks or has_outline) and (place := places.get(None)):
        return [Mark("The site", _point(place), is_estimate=True)]
    return marks


def _draw(frame: Frame, own: Sequence[Feature], marks: Sequence[Mark]) -> dict[str, Any]:
    """Return the paths and labels of all that is in the frame."""
    from maps.drawing import Lettering, areas, in_pixels, lines  # imported late, with Shapely

    def layer(kind: str) -> list[tuple[Feature, Any]]:
        near = features_in_use(kind).filter(touching(*frame.box)).only("name", "address", "house", "shape")
        found = list(near[: MOST_SHAPES + 1])
        return [(row, in_pixels(frame, row.shape)) for row in found if len(found) <= MOST_SHAPES]

    lettering, dots, ponds = Lettering(), [], []
    for mark in marks:
        xs, ys = zip(*map(frame.pixel, mark.corners), strict=True)
        dots.append((round((min(xs) + max(xs)) / 2), round((min(ys) + max(ys)) / 2)))
        lettering.keep_clear(*dots[-1], DOT)
        if len(mark.corners) > 2:
            ring = [*mark.corners, mark.corners[0]]
            ponds.append(in_pixels(frame, json.dumps({"type": "Polygon", "coordinates": [ring]})))
    names = [lettering.beside(mark.name, *dot, 2 * DOT) for mark, dot in zip(marks, dots, strict=True)]
    lots, streets, waters = layer(Kind.PARCELS), layer(Kind.STREETS), layer(Kind.STREAMS)
    by_name = defaultdict(list)
    for row, shape in (*streets, *waters):
        by_name[capwords(row.name)].append(shape)
    ways = [lettering.along(name, shapes) for name, shapes in by_name.items()]
    site = [in_pixels(frame, parcel.shape) for parcel in own]
    names += [lettering.inside([lot.address, lot.house], shape) for lot, shape in zip(own, site, strict=True)]
    houses = [lettering.inside([lot.house], shape) for lot, shape in lots if lot not in own]
    street_width = round(max(STREET_FT / frame.feet_a_pixel, 3))
    return {
        "lots": areas(shape for _, shape in lots),
        "site": areas(site),
        "wetlands": areas(shape for _, shape in layer(Kind.WETLANDS)),
        "waters": areas(shape for _, shape in waters),
        "streams": lines(shape for _, shape in waters),
        "streets": lines(shape for _, shape in streets),
        "street_widths": (street_width + 2, street_width),
        "ponds": areas(ponds),
        "dots": dots,
        "names": list(filter(None, names)),
        "ways": list(filter(None, ways)),
        "houses": list(filter(None, houses)),
    }


def map_of(
    site: Site, application: Application | None, practices: Sequence[Practice], *, closely: bool = False
) -> dict[str, Any] | None:
    """Return the `map` of `site_map.svg`, or None if nothing says where the site is.

    It frames the whole site, or with `closely` only these practices."""
    own = list(features_in_use(Kind.PARCELS).filter(name__in=site.parcels.values("number")))
    marks = _marks(application, practices, has_outline=bool(own) and not closely) if application else []
    corners = [corner for mark in marks for corner in mark.corners]
    if not (closely and corners):
        corners += [corner for lot in own for corner in ((lot.west, lot.south), (lot.east, lot.north))]
    if not corners:
        return None
    frame = Frame.around(corners)
    return _draw(frame, own, marks) | {
        "frame": frame,
        "marks": marks,
        "place": site.place,
        "is_rough": any(mark.is_estimate for mark in marks),
        "middle": frame.place(WIDTH / 2, HEIGHT / 2),
    }


def map_of_case(case: Case) -> dict[str, Any] | None:
    """Return the map of any kind of case. One that is no application shows its site's latest."""
    filed = Application.objects.filter(case__site=case.site, case__before_village=True)
    application = (
        Application.objects.filter(case=case).first()
        or filed.exclude(state=State.STRUCK).order_by("pk").last()
    )
    return map_of(case.site, application, list(application.current_practices) if application else [])


def as_svg(drawn: dict[str, Any] | None) -> str:
    """Return a map as a file of its own, which asks for nothing else."""
    return render_to_string("permits/land/site_map.svg", {"map": drawn, "is_a_file": True})


def map_for_print(case: Case) -> str:
    """Return a case's map as a data address for a PDF's `<img>`, or nothing if it has no place."""
    drawn = map_of_case(case)
    return f"data:image/svg+xml;base64,{b64encode(as_svg(drawn).encode()).decode()}" if drawn else ""
