"""A pond's storage and outlets, from its summary. Every line is read, or is a result, or is listed."""

import re
from decimal import Decimal
from typing import Any

from standards.drainage import MOST_VOLUMES
from standards.hydrology.ponds import MOST_OUTLETS
from standards.importers.hydrocad.devices import DEVICE, TOO_MANY, Device, read_outlets
from standards.importers.hydrocad.lines import NUMBER, Row, decimal, layout, quoted
from standards.importers.hydrocad.notes import Notes
from standards.importers.hydrocad.results import FLOW, LEVEL, TAILWATER, is_result
from standards.importers.hydrocad.volumes import VOLUME, Listed, StageTable, read_volumes

HEADINGS = layout(
    r"Volume Invert Avail\.Storage Storage Description|Device Routing Invert Outlet Devices"
    r"|Storage Group \w created with Chamber Wizard"
)
STAGE_HEADING = layout(r"Elevation (?:.* )?Cum\.Store(?: .*)?")
TOTAL = layout(r"[\d,.]+ (?:cf|af) (?:x {x}=[\d,.]+ (?:cf|af) )?Total Available Storage")
FIXED = layout(r"\(?Fixed TW Elev={x}'\)?")
MOST_ROW_LINES = 30
# Released names. The reader no longer uses them.
INCHES, FEET = rf"({NUMBER})(?:\"|”|′′)", rf"({NUMBER})['’′]"
SHAPES = (
    (rf"{INCHES} Vert\. Orifice", "orifice", "diameter_in"),
    (rf"{INCHES} Horiz\. Orifice", "riser", "diameter_in"),
    (rf"{INCHES} Round\b", "culvert", "diameter_in"),
    (rf"({NUMBER}) deg (?:x {FEET} rise )?Sharp-Crested Vee", "v_notch", "angle_deg"),
    (rf"{FEET} long (?!\+).*Rectangular Weir", "weir", "length_ft"),
    (rf"({NUMBER}) in/hr Exfiltration", "exfiltration", "rate_in_per_h"),
)


class _Sorted:
    """A summary's lines, by what they are."""

    def __init__(self, lines: list[str], notes: Notes) -> None:
        self.volumes: list[Listed] = []
        self.tables: list[StageTable] = []
        self.devices: list[Device] = []
        self.levels: dict[str, Decimal] = {}
        self.tailwaters: list[re.Match[str]] = []
        self.copies = Decimal(1)
        self._open: Row | StageTable | None = None
        begun = False
        for line in lines:
            begun = begun or bool(FLOW.match(line))
            if self._begins_something(line) or self._goes_on(line):
                continue
            if begun or self.volumes or self.devices:
                notes.gap(f"the line {quoted(line)}")
            else:
                notes.skip(f"its note {quoted(line)}")

    def _begins_something(self, line: str) -> bool:
        opened: Row | StageTable | None = None
        if found := DEVICE.fullmatch(line):
            self.devices.append(opened := Device(line, *found.groups()))
        elif found := VOLUME.fullmatch(line):
            self.volumes.append(opened := Listed(line, *found.groups()))
        elif STAGE_HEADING.fullmatch(line):
            expected = sum(row.has("Listed below") for row in self.volumes[:MOST_VOLUMES])
            if self.tables and len(self.tables) >= expected:
                self._open = self.tables[-1]  # its heading again, on a new page
                return True
            self.tables.append(opened := StageTable(line))
        elif found := LEVEL.fullmatch(line):
            self.levels[found[1].lower()] = decimal(found[2])
        elif found := FIXED.fullmatch(line):
            self.levels["tailwater"] = decimal(found[1])
        elif found := TAILWATER.fullmatch(line):
            self.tailwaters.append(found)
        elif found := TOTAL.fullmatch(line):
            self.copies = decimal(found[1] or "1")
        elif not (HEADINGS.fullmatch(line) or is_result(line)):
            return False
        self._open = opened
        return True

    def _goes_on(self, line: str) -> bool:
        if isinstance(self._open, StageTable):
            if re.fullmatch(r"\(feet\)(?: \((?:feet|sq-ft|acres|%|cubic-feet|acre-feet)\))+", line):
                self._open.in_acres = "acre" in line
            elif re.fullmatch(rf"{NUMBER}(?: {NUMBER})+", line):
                self._open.rows.append([decimal(each) for each in line.split()])
            else:
                return False
        elif (
            self._open
            and not re.match(r"#\d+\w? [\w,.]+ ?[\d']", line)
            and len(self._open.lines) < MOST_ROW_LINES
        ):
            self._open.add(line)
        else:
            self._open = None
            return False
        return True


def read_pond(lines: list[str], notes: Notes) -> dict[str, Any]:
    """Each outlet also has a `routing`, such as "primary", for the caller to turn into a destination."""
    found = _Sorted(lines, notes)
    if len(found.devices) > MOST_OUTLETS or len(found.volumes) > MOST_VOLUMES:
        notes.gap(TOO_MANY)
        return {}
    if len(found.tables) == 1 and not found.volumes:
        found.volumes.append(Listed.of_table(found.tables[0]))
    outlets = read_outlets(found.devices, notes)
    _note_raised_exfiltration(found, notes)
    if not outlets:
        notes.skip("its outlets, because it has no table of them")
    pond = {
        "stages": None,
        "outlets": outlets or None,
        "start_elevation_ft": found.levels.get("starting"),
        "flood_elevation_ft": found.levels.get("flood"),
        "tailwater_ft": _tailwater(found, outlets, notes),
    }
    if found.volumes or found.tables:
        pond |= read_volumes(found.volumes, found.tables, found.copies, notes) if found.volumes else {}
        _check_the_lining(found, outlets, notes)
    elif outlets and not any("Storage" in line for line in lines):
        pond["volumes"] = []
    if not found.volumes and "volumes" not in pond:
        notes.skip("its storage, because it has no table of volumes")
    return pond


def _note_raised_exfiltration(found: _Sorted, notes: Notes) -> None:
    floor_ft = min((row.invert_ft for row in found.volumes), default=None)
    for device in found.devices:
        words = " ".join(device.lines)
        soaks_everywhere = "in/hr" in words and not re.search("above|from", words)
        if soaks_everywhere and floor_ft is not None and device.invert_ft > floor_ft:
            notes.assume(
                f'outlet {device.number} soaks from the floor up, since it does not say "above" its invert'
            )


def _check_the_lining(found: _Sorted, outlets: list[dict[str, Any]], notes: Notes) -> None:
    if any("rate_in_per_h" in outlet for outlet in outlets):
        for row in found.volumes:
            if row.is_lined and not row.inside:
                notes.gap(
                    f"{quoted(row.lines[0], '-Impervious')}, which keeps volume {row.number} from soaking"
                )


def _tailwater(found: _Sorted, outlets: list[dict[str, Any]], notes: Notes) -> Decimal | None:
    """Plan data has one fixed level for the whole pond. Any other tailwater must be too low to matter."""
    fixed = {
        each[1].lower(): decimal(level[1])
        for each in found.tailwaters
        if (level := FIXED.search(each.string))
    }
    tailwater_ft = max(fixed.values(), default=found.levels.get("tailwater"))
    for each in found.tailwaters:
        way, kind = each[1].lower(), (each["kind"] or ("" if each["level"] else "free discharge")).lower()
        inverts = [device.invert_ft for device in found.devices if device.routing == way]
        if way == "discarded" or not inverts:
            continue
        last, inlet_ft = [outlet for outlet in outlets if outlet.get("routing") == way], min(inverts)
        level_ft = decimal(each["level"]) if each["level"] else None
        if way in fixed or kind == "free discharge":
            if fixed and fixed.get(way) != tailwater_ft and max(fixed.values()) > inlet_ft:
                notes.gap(f"its {way} outflow has another tailwater than the rest, in {quoted(each.string)}")
        elif kind != "dynamic tailwater" or level_ft is None or level_ft > inlet_ft:
            notes.gap(f"its tailwater, which moves with the storm, in {quoted(each.string)}")
        elif level_ft > min(outlet.get("outlet_invert_ft", inlet_ft) for outlet in last):
            notes.assume("its culvert discharges freely, though its moving tailwater reaches the far end")
    return tailwater_ft
