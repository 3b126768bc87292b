"""A reach's pipe or channel, from its summary or from a project file."""

from collections.abc import Collection
from decimal import Decimal
from typing import Any

from standards.importers.hydrocad.lines import Row, page_of, quoted, report_pattern
from standards.importers.hydrocad.project_text import Section
from standards.importers.hydrocad.results import FLOW, is_result
from standards.importers.notes import Notes

Reach = dict[str, Decimal]
UNROUTED = "The portal passes this reach's inflow on unchanged"
OTHER_METHOD = report_pattern(r"Routing by (?!Stor-Ind\+Trans )(.*) method")
FULL_AREA = report_pattern(r"Bank-Full Depth={x}',? Flow Area={x} sf")
SECTION = report_pattern(r"""{x}(?:'|").*(?:channel|pipe)|Custom """)
MATERIAL = r"(?: [^\x3d\0]*)?"  # it only says where n came from
MOST_LINES = 20


def read_reach(lines: list[str], notes: Notes) -> dict[str, Any]:
    """Return a reach's plan data. One of a shape that plan data lacks is a plain junction, with a note."""
    described: list[str] = []
    for line in (line for line in lines if not is_result(line)):
        if FLOW.match(line):
            notes.gap(f"the line {quoted(line)}, which changes its flow")
        elif described or SECTION.match(line) or "=" in line:
            described.append(line)
        else:
            notes.skip(f"its note {quoted(line)}")
    if not described:
        return {}
    row = Row(described[0], " ".join(described[:MOST_LINES]))
    reach = _section(row) | _profile(row) | row.figures(r"\bn={x}" + MATERIAL, "n")
    if row.left_over() or not (_is_whole(reach) and _has_its_printed_area(reach, lines)):
        words = "; ".join(f'"{line}"' for line in described[:MOST_LINES])
        notes.skip(f"its routing{page_of(described[0])}: {words}. {UNROUTED}")
        return {}
    if method := next(filter(None, map(OTHER_METHOD.match, lines)), None):
        notes.assume(f"it is routed by storage and travel time, though the model uses {method[1]}")
    return {"reach": reach}


def _section(row: Row) -> Reach:
    if pipe := row.figures(r"""^{x}"~(?:Round|Diameter) Pipe""", "diameter_in"):
        return pipe
    channel = row.figures(r"^{x}'~x~{x}'~deep channel", "bottom_width_ft", "depth_ft")
    sides = row.figures(r"Side Slope Z-value={x}(?: {x})?~'/'", "left", "right")
    row.take(r"Top Width={x}'")
    return channel | {"side_slope": _mean(sides.values())}


def _mean(side_slopes: Collection[Decimal]) -> Decimal:
    """Return the one slope that gives a channel the same area. With none given, its sides are upright."""
    return sum(side_slopes, Decimal(0)) / max(len(side_slopes), 1)


def _profile(row: Row) -> Reach:
    row.take(r"Inlet Invert={x}',?~Outlet Invert={x}'")
    return row.figures(r"Length={x}'", "length_ft") | row.figures(r"Slope={x}~'/'", "slope")


def _is_whole(reach: Reach) -> bool:
    has_a_size = reach.get("diameter_in") or (
        reach.get("depth_ft") and (reach.get("bottom_width_ft") or reach.get("side_slope"))
    )
    return bool(has_a_size) and all(reach.get(name, 0) > 0 for name in ("length_ft", "slope", "n"))


def _has_its_printed_area(reach: Reach, lines: list[str]) -> bool:
    """Say whether a channel holds what the report says it does. If not, a line of it was lost."""
    printed = next(filter(None, map(FULL_AREA.match, lines)), None)
    if printed is None or "diameter_in" in reach:
        return True
    area_sf = float(reach["depth_ft"] * (reach["bottom_width_ft"] + reach["side_slope"] * reach["depth_ft"]))
    return abs(area_sf - float(printed[2].replace(",", ""))) <= area_sf / 20 + 0.1


def read_project_reach(node: Section, notes: Notes) -> dict[str, Any]:
    """Return a reach's plan data from a project file. With any key that is not known, it is not routed."""
    given = [setting for part in (node, *node.parts) for setting in part.left_over()]
    reach = node.numbers(length_ft="Length", n="n")
    inverts = node.numbers(inlet="InletInvert", outlet="OutletInvert")
    if len(inverts) == 2 and reach.get("length_ft"):
        reach["slope"] = round((inverts["inlet"] - inverts["outlet"]) / reach["length_ft"], 6)
    if diameter_in := node.number("Diam", 12):
        reach["diameter_in"] = round(diameter_in, 3)
    else:
        reach |= {"bottom_width_ft": Decimal(0), "side_slope": _mean(node.several("SideZ"))}
        reach |= node.numbers(bottom_width_ft="BotWidth", depth_ft="Depth")
    unread = [setting for part in (node, *node.parts) for setting in part.left_over()]
    node.values.clear()
    node.parts.clear()
    if not unread and _is_whole(reach):
        return {"reach": reach}
    if given:
        notes.skip(f"its routing, from {(unread or given)[0]} on. {UNROUTED}")
    return {}
