"""A pond's outlets, from the rows of its table of devices."""

from decimal import Decimal
from typing import Any

import numpy as np

from standards.drainage import MOST_VOLUMES
from standards.hydrology.ponds import MOST_OUTLETS
from standards.hydrology.weirs import SHARP_CREST, broad_crested_coefficient
from standards.importers.hydrocad.lines import NUMBER, Row, decimal, quoted, report_pattern
from standards.importers.notes import Notes

Outlet = dict[str, Any]
DEVICE = report_pattern(r"#(\d+) (Primary|Secondary|Tertiary|Discarded|Device \d+) {x}'~(.*)")
NUMBERS = rf"((?: {NUMBER})+)"
SIZE = r"""^{x}"(?:~W)?(?: x {x}"(?:~H)?)?~"""
MATERIAL = (
    r"(?: (?:concrete|corrugated|pvc|pe|hdpe|cast iron|steel|clay|brickwork|smooth|metal|pipe|interior|sewer|"
    r"straight|clean|finished|bends|connections|manholes|inlets|coated|riveted|spiral|tile|w/|&),?)*"
)
TOO_MANY = f"it has over {MOST_OUTLETS} outlets or {MOST_VOLUMES} volumes"
PI = Decimal("3.14159")
SHAPE_WORDS = {"box": "Box", "arch": "(?:Pipe )?Arch", "ellipse": r"Ellip\w+"}
SPAN = r"""^{x}"~W x {x}"~H(?:,? R=(?:[\d./]|")+)?,?~"""  # with the radii of a standard size
# The least and most of its width times its height that each shape fills, over the makers' standard sizes.
FILLED = {"round": (0.77, 0.801), "box": (0.98, 1.02), "arch": (0.65, 0.85), "ellipse": (0.75, 0.85)}
MOST_ROWS = 20  # of openings, one above another
COEFFICIENT_ROUNDING = 0.021


class DeviceRow(Row):
    """A row of a pond's table of outlet devices."""

    def __init__(self, line: str, number: str, routing: str, invert: str, words: str) -> None:
        super().__init__(line, words)
        self.number, self.routing, self.invert_ft = number, routing.lower(), decimal(invert)


def read_outlets(devices: list[DeviceRow], notes: Notes) -> list[Outlet]:
    """Return the devices as outlets in plan data.

    Each also has a `routing`, such as "primary", for the caller to turn into a destination.
    """
    fed = {device.routing for device in devices}
    outlets = []
    for device in devices:
        is_fed = f"device {device.number}" in fed
        words = device.words
        read = _read(device, notes.on(f"{notes.about.removesuffix(': ')}, outlet {device.number}"))
        if read and device.typed_name:
            notes.assume(f'"{device.typed_name}" is only the name of outlet {device.number}')
        if not read or (is_fed and len(read) > 1):
            notes.gap(
                f"outlet {device.number}, {quoted(device.lines[0], words)}, is not a kind that the portal "
                "routes"
            )
            # It keeps the report's words as its name, so that it can be found and filled in.
            read = [{"name": f"{device.number}: {words}"[:200]}]
        else:
            for piece in device.left_over():
                notes.gap(f"{piece}, of outlet {device.number}")
        outlets += [routed(outlet, device.number, device.routing, notes, is_fed=is_fed) for outlet in read]
    return outlets


def routed(outlet: Outlet, number: str, routing: str, notes: Notes, *, is_fed: bool) -> Outlet:
    """Return the outlet with where its water goes: `through` another outlet, or else by a `routing`."""
    outlet = outlet | ({"name": f"Outlet {number}"} if is_fed else {})
    if routing.startswith("device"):
        return outlet | {"through": f"Outlet {routing.split()[-1]}"}
    if outlet.get("type") == "exfiltration" and routing != "discarded":
        outlet["filtered"] = True
    elif outlet.get("type") not in ("exfiltration", None) and routing == "discarded":
        notes.gap(f"outlet {number} is discarded, and only exfiltration can soak away")
    return outlet | {"routing": routing}


def _read(device: DeviceRow, notes: Notes) -> list[Outlet]:
    """Return the outlets that one device stands for, or none if it is not understood."""
    if device.has(SIZE + r"(?:Vert|Horiz)\."):
        return _openings(device, notes)
    if device.has(r"^{x} (?:in/hr|fpm)|^{x} cfs .*(?:Exfiltration|at all elevations|when above)"):
        return [_exfiltration(device)]
    count = device.figures(r"(?-i:X) {x}(?![\d.,]*(?:'|\w))", "count")
    if device.has(r"""^{x}"(?:~Round| x {x}' long Culvert)""") or device.has(
        SPAN + "(?:Box|Pipe Arch|Arch|Ellip)"
    ):
        outlet = _culvert(device, notes)
    elif device.has(r"^{x} deg"):
        outlet = _v_notch(device)
    elif device.has(r"^{x}' long.*(?:breadth|Sharp-Crested Rect|End Contraction|Rectangular Weir)"):
        outlet = _weir(device, notes)
    elif device.has(r"Disch\. \(cfs\)"):
        outlet = _rating(device)
    else:
        outlet = {}
    return [outlet | count] if outlet else []


def _openings(device: DeviceRow, notes: Notes) -> list[Outlet]:
    is_level = device.has(SIZE + r"Horiz\.")
    outlet: Outlet = {"type": "riser" if is_level else "orifice", "invert_ft": device.invert_ft}
    outlet |= device.figures(r"""^{x}"(?:~W)? x {x}"(?:~H)?~(?:Vert|Horiz)\.""", "width_in", "height_in")
    outlet |= device.figures(r"""^{x}"~(?:Vert|Horiz)\.""", "diameter_in")
    outlet |= device.figures(r"C={x}", "coefficient")
    limited = device.take(r"Limited to weir flow(?: at low heads)?")
    grid = device.figures(r"""X {x} rows(?: with {x}" cc spacing)?""", "rows", "spacing_in")
    outlet |= device.figures(r"(?-i:X) {x}(?: columns)?", "count")
    frame = device.figures(r"""in {x}"(?: x {x}")? Grate(?: \(\d+% open area\))?""", "width", "length")
    device.take_name("Orifice/Grate|Orifice")
    rows = grid.get("rows", Decimal(1))
    if outlet["type"] == "orifice":
        if frame or rows % 1 or not 1 <= rows <= MOST_ROWS or (rows > 1 and "spacing_in" not in grid):
            return []
        spacing_ft = grid.get("spacing_in", Decimal(0)) / 12
        return [
            outlet | {"invert_ft": round(device.invert_ft + row * spacing_ft, 4)} for row in range(int(rows))
        ]
    if not limited:
        notes.assume("its rim limits the flow as a weir at low heads, though the report does not say so")
    if grid:
        outlet["count"] = outlet.get("count", 1) * rows
    if frame:
        around_in = 2 * (frame["width"] + frame["length"]) if "length" in frame else PI * frame["width"]
        outlet["frame_perimeter_ft"] = round(around_in / 12, 3)
    return [outlet]


def _culvert(device: DeviceRow, notes: Notes) -> Outlet:
    outlet: Outlet = {"type": "culvert", "invert_ft": device.invert_ft}
    outlet |= device.figures(r"""^{x}"(?:~Round| x {x}' long)""", "diameter_in", "length_ft")
    for shape, words in SHAPE_WORDS.items():
        if size := device.figures(SPAN + words, "width_in", "height_in"):
            outlet |= {"shape": shape, **size}
    outlet |= device.figures(r"L={x}'(?: [^\x3d\0]{0,80}?Ke={x})?", "length_ft", "entrance_loss")
    outlet |= device.figures(r"(?:RCP|CMP|CPP)[^\x3d\0]{0,80}?Ke={x}", "entrance_loss")
    outlet |= device.figures(r"Ke={x}", "entrance_loss")
    inverts = device.figures(r"(?:Inlet / )?Outlet Invert=(?:{x}' / )?{x}'", "invert_ft", "outlet_invert_ft")
    outlet |= inverts | device.figures(r"Cc={x}", "contraction")
    # The material only says where n came from, and the slope and the area follow from the rest.
    outlet |= device.figures(r"\bn={x}" + MATERIAL, "n")
    device.take(r"S={x} ?'/'")
    printed = device.figures(r"Flow Area={x} sf", "area")
    if printed and not _could_have_the_area(outlet, float(printed["area"])):
        return {}
    device.take_name("Culvert")
    if "length_ft" not in outlet:
        notes.assume("the culvert is under inlet control, since the report gives no barrel")
    return outlet


def _could_have_the_area(culvert: Outlet, area_sf: float) -> bool:
    """Say whether a culvert of this shape and size has such an area. One that is partly filled in has not."""
    is_round = "shape" not in culvert
    square_in = culvert["diameter_in"] ** 2 if is_round else culvert["width_in"] * culvert["height_in"]
    least, most = (share * float(square_in) / 144 for share in FILLED[culvert.get("shape", "round")])
    return least - 0.01 <= area_sf <= most + 0.01


def _v_notch(device: DeviceRow) -> Outlet:
    outlet: Outlet = {"type": "v_notch", "invert_ft": device.invert_ft}
    outlet |= device.figures(
        r"^{x} deg(?: x {x}' long)?(?: x {x}' rise)?", "angle_deg", "length_ft", "rise_ft"
    )
    crest = device.figures(r"\(C={x}\)", "crest_coefficient")
    outlet |= device.figures(r"Cv?={x}", "coefficient") | (crest if "length_ft" in outlet else {})
    device.take_name("Sharp-Crested Vee/Trap Weir")
    return outlet


def _weir(device: DeviceRow, notes: Notes) -> Outlet:
    outlet: Outlet = {"type": "weir", "invert_ft": device.invert_ft}
    outlet |= device.figures(
        r"^{x}' long(?: \+ {x} ?'/' SideZ)?(?: x {x}' breadth)?(?: x {x}' rise)?",
        *("length_ft", "side_slope", "breadth_ft", "rise_ft"),
    )
    outlet |= device.figures(r"(\d) End Contraction(?:\(s\)|s)?", "end_contractions")
    outlet |= device.figures(r"{x}' Crest Height", "crest_height_ft")
    outlet |= device.figures(r"\bC={x}", "coefficient")
    heads, coefficients = _column(device, r"Head \(feet\)"), _column(device, r"Coef\. \(English\)")
    is_sharp = device.has("Sharp-Crested")
    device.take_name("(?:Sharp|Broad)-Crested Rectangular Weir")
    if heads or coefficients:
        return with_coefficients(outlet, heads, coefficients)
    if is_sharp and not outlet.keys() & {"end_contractions", "crest_height_ft", "coefficient"}:
        outlet["coefficient"] = Decimal(str(SHARP_CREST))
        notes.assume(f"its coefficient is taken as {SHARP_CREST}, since the report names no end contractions")
    return outlet


def with_coefficients(weir: Outlet, heads: list[Decimal], coefficients: list[Decimal]) -> Outlet:
    """Return the weir if its table is one coefficient or the standard table for its breadth, or else {}."""
    if len(heads) != len(coefficients):
        return {}
    if len(set(coefficients)) == 1:
        return weir | {"coefficient": coefficients[0]}
    if "breadth_ft" not in weir:
        return {}
    standard = broad_crested_coefficient(np.array(heads, float), float(weir["breadth_ft"]))
    return weir if np.allclose(standard, np.array(coefficients, float), atol=COEFFICIENT_ROUNDING) else {}


def _rating(device: DeviceRow) -> Outlet:
    heads, flows = _column(device, r"Head \(feet\)"), _column(device, r"Disch\. \(cfs\)")
    levels = _column(device, r"Elev\. \(feet\)") or [device.invert_ft + head for head in heads]
    device.take_name("Special & User-Defined")
    if len(levels) != len(flows):
        return {}
    points = [{"elevation_ft": level, "flow_cfs": flow} for level, flow in zip(levels, flows, strict=True)]
    return {"type": "rating", "points": points}


def _column(device: DeviceRow, heading: str) -> list[Decimal]:
    match = device.take(heading + NUMBERS)
    return [decimal(figure) for figure in match[1].split()] if match else []


def _exfiltration(device: DeviceRow) -> Outlet:
    outlet: Outlet = {"type": "exfiltration"}
    amounts = device.figures(r"^(?:{x} in/hr|{x} fpm|{x} cfs)", "rate_in_per_h", "feet_a_minute", "flow_cfs")
    if "feet_a_minute" in amounts:
        amounts = {"rate_in_per_h": amounts["feet_a_minute"] * 12 * 60}
    factor = device.figures(r"(?-i:X) {x}", "factor").get("factor", 1)
    outlet |= {name: amount * factor for name, amount in amounts.items()}
    over = device.take(r"over (?:entire )?(Surface|Wetted|Horizontal) area|at all elevations")
    if over and over[1] and over[1].lower() != "surface":
        outlet["over"] = over[1].lower()
    outlet |= device.figures(r"from {x}' - {x}'", "invert_ft", "max_elevation_ft")
    outlet |= device.figures(r"(?:when )?above {x}'", "invert_ft")
    outlet |= device.figures(r"below {x}'", "max_elevation_ft")
    if device.take(r"(?:when )?above invert"):
        outlet["invert_ft"] = device.invert_ft
    outlet |= device.figures(r"Conductivity to Groundwater Elevation={x}'", "groundwater_ft")
    outlet |= device.figures(r"Phase-In={x}'", "phase_in_ft")
    if "invert_ft" in outlet:
        device.take(r"Excluded \w+ area={x} (?:sf|ac)")  # which is what lies under the invert
    device.take_name("Exfiltration")
    return outlet
