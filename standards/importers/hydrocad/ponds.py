"""A pond's storage and outlets, from its summary. Every line is read, or is a result, or is listed."""

import re
from decimal import Decimal
from typing import Any

from standards.drainage import MOST_VOLUMES
from standards.hydrology.ponds import MOST_OUTLETS
from standards.importers.hydrocad.devices import DEVICE, TOO_MANY, DeviceRow, read_outlets
from standards.importers.hydrocad.lines import NUMBER, Row, decimal, quoted, report_pattern
from standards.importers.hydrocad.results import FLOW, LEVEL, TAILWATER, is_result
from standards.importers.hydrocad.volumes import VOLUME, StageTable, VolumeRow, read_volumes
from standards.importers.notes import Notes

HEADINGS = report_pattern(
    r"Volume Invert Avail\.Storage Storage Description|Device Routing Invert Outlet Devices"
    r"|Storage Group \w created with Chamber Wizard"
)
STAGE_HEADING = report_pattern(r"Elevation (?:.* )?Cum\.Store(?: .*)?")
TOTAL = report_pattern(r"[\d,.]+ (?:cf|af) (?:x {x}=[\d,.]+ (?:cf|af) )?Total Available Storage")
FIXED = report_pattern(r"\(?Fixed TW Elev={x}'\)?")
MOST_ROW_LINES = 30


class _PondSummary:
    """A summary's lines, by what they are."""

    def __init__(self, lines: list[str], notes: Notes) -> None:
        self.volumes: list[VolumeRow] = []
        self.tables: list[StageTable] = []
        self.devices: list[DeviceRow] = []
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
        """Take a line that starts a row or a table, or that stands alone. Say whether it was one."""
        opened: Row | StageTable | None = None
        if match := DEVICE.fullmatch(line):
            self.devices.append(opened := DeviceRow(line, *match.groups()))
        elif match := VOLUME.fullmatch(line):
            self.volumes.append(opened := VolumeRow(line, *match.groups()))
        elif STAGE_HEADING.fullmatch(line):
            expected = sum(row.has("Listed below") for row in self.volumes[:MOST_VOLUMES])
            if self.tables and len(self.tables) >= expected:
                self._open = self.tables[-1]  # its heading again, on a new page
                return True
            self.tables.append(opened := StageTable(line))
        elif match := LEVEL.fullmatch(line):
            self.levels[match[1].lower()] = decimal(match[2])
        elif match := FIXED.fullmatch(line):
            self.levels["tailwater"] = decimal(match[1])
        elif match := TAILWATER.fullmatch(line):
            self.tailwaters.append(match)
        elif match := TOTAL.fullmatch(line):
            self.copies = decimal(match[1] or "1")
        elif not (HEADINGS.fullmatch(line) or is_result(line)):
            return False
        self._open = opened
        return True

    def _goes_on(self, line: str) -> bool:
        """Add a line to the row or table that is open. Say whether it belonged there."""
        if isinstance(self._open, StageTable):
            if re.fullmatch(r"\(feet\)(?: \((?:feet|sq-ft|acres|%|cubic-feet|acre-feet)\))+", line):
                self._open.in_acres = "acre" in line
            elif re.fullmatch(rf"{NUMBER}(?: {NUMBER})+", line):
                self._open.rows.append([decimal(figure) for figure in line.split()])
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
    """Return a pond's plan data from the lines of its summary.

    Each outlet also has a `routing`, such as "primary", for the caller to turn into a destination.
    """
    summary = _PondSummary(lines, notes)
    if len(summary.devices) > MOST_OUTLETS or len(summary.volumes) > MOST_VOLUMES:
        notes.gap(TOO_MANY)
        return {}
    if len(summary.tables) == 1 and not summary.volumes:
        summary.volumes.append(VolumeRow.of_table(summary.tables[0]))
    outlets = read_outlets(summary.devices, notes)
    _note_raised_exfiltration(summary, notes)
    if not outlets:
        notes.skip("its outlets, because it has no table of them")
    pond = {
        "stages": None,
        "outlets": outlets or None,
        "start_elevation_ft": summary.levels.get("starting"),
        "flood_elevation_ft": summary.levels.get("flood"),
        "tailwater_ft": _tailwater(summary, outlets, notes),
    }
    if summary.volumes or summary.tables:
        pond |= (
            read_volumes(summary.volumes, summary.tables, summary.copies, notes) if summary.volumes else {}
        )
        _check_the_lining(summary, outlets, notes)
    elif outlets and not any("Storage" in line for line in lines):
        pond["volumes"] = []
    if not summary.volumes and "volumes" not in pond:
        notes.skip("its storage, because it has no table of volumes")
    return pond


def _note_raised_exfiltration(summary: _PondSummary, notes: Notes) -> None:
    floor_ft = min((row.invert_ft for row in summary.volumes), default=None)
    for device in summary.devices:
        words = " ".join(device.lines)
        soaks_everywhere = "in/hr" in words and not re.search("above|from", words)
        if soaks_everywhere and floor_ft is not None and device.invert_ft > floor_ft:
            notes.assume(
                f'outlet {device.number} soaks from the floor up, since it does not say "above" its invert'
            )


def _check_the_lining(summary: _PondSummary, outlets: list[dict[str, Any]], notes: Notes) -> None:
    if any("rate_in_per_h" in outlet for outlet in outlets):
        for row in summary.volumes:
            if row.is_lined and not row.inside:
                notes.gap(
                    f"{quoted(row.lines[0], '-Impervious')}, which keeps volume {row.number} from soaking"
                )


def _tailwater(summary: _PondSummary, outlets: list[dict[str, Any]], notes: Notes) -> Decimal | None:
    """Return the pond's fixed tailwater, and note any other that could hold its outlets back.

    Plan data has one fixed level for the whole pond. Any other tailwater must be too low to matter.
    """
    fixed = {
        outflow[1].lower(): decimal(level[1])
        for outflow in summary.tailwaters
        if (level := FIXED.search(outflow.string))
    }
    tailwater_ft = max(fixed.values(), default=summary.levels.get("tailwater"))
    for outflow in summary.tailwaters:
        way, kind = (
            outflow[1].lower(),
            (outflow["kind"] or ("" if outflow["level"] else "free discharge")).lower(),
        )
        inverts = [device.invert_ft for device in summary.devices if device.routing == way]
        if way == "discarded" or not inverts:
            continue
        last, inlet_ft = [outlet for outlet in outlets if outlet.get("routing") == way], min(inverts)
        level_ft = decimal(outflow["level"]) if outflow["level"] else None
        if way in fixed or kind == "free discharge":
            if fixed and fixed.get(way) != tailwater_ft and max(fixed.values()) > inlet_ft:
                notes.gap(
                    f"its {way} outflow has another tailwater than the rest, in {quoted(outflow.string)}"
                )
        elif kind != "dynamic tailwater" or level_ft is None or level_ft > inlet_ft:
            notes.gap(f"its tailwater, which moves with the storm, in {quoted(outflow.string)}")
        elif level_ft > min(outlet.get("outlet_invert_ft", inlet_ft) for outlet in last):
            notes.assume("its culvert discharges freely, though its moving tailwater reaches the far end")
    return tailwater_ft
