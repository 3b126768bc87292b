"""The lines of a summary that are the model's results. None of them is an input."""

import re
from decimal import Decimal
from typing import NamedTuple

from standards.hydrology.timeline import SQ_FT_AN_ACRE
from standards.importers.hydrocad.lines import decimal, report_pattern

_FLOW = (
    r"(Runoff|Inflow|Outflow|Discarded|Primary|Secondary|Tertiary)(?:=| ?> ?){x} cfs(?: @ [\d.,]+ hrs)?,? "
    r"Volume(?:=| ?> ?){x} (af|cf)"
)
_AT_A_LEVEL = (
    r"(?: @ {x} hrs)?(?: Surf\.Area={x} (?:sf|ac))?(?: Storage={x} (?:cf|af))?(?: \(.* above start\))?"
)
FLOW = report_pattern(_FLOW)
INFLOW_AREA = report_pattern(r"Inflow Area={x} (ac|sf)")
ROUTED = report_pattern(r"Routed to (?:Subcatchment|Pond|Link|Reach) (.+?) ?:")
LEVEL = report_pattern(r"(Starting|Flood) Elev={x}'" + _AT_A_LEVEL)
TAILWATER = report_pattern(
    r"(Primary|Secondary|Tertiary|Discarded) OutFlow Max={x} cfs(?: @ {x} hrs)? HW={x}'"
    r"(?: TW=(?P<level>{x})')?(?: \((?P<kind>.*)\))?"
)
RESULTS = report_pattern(
    "|".join(
        (
            _FLOW + r"""(?:, Depth(?:=| ?> ?){x}"|, Atten={x}%|, Lag={x} min)*""",
            r"""Inflow Area={x} (?:ac|sf),?(?:~{x}% Impervious,?)?"""
            r"""(?: Inflow Depth(?:=| ?> ?){x}")?(?: for .* event)?""",
            r"Routed to .*",
            r"Routing by .* method(?:, Time Span={x}-{x} hrs)?(?:, dt={x} hrs)?(?: / \d+)?",
            r"Peak Elev={x}'" + _AT_A_LEVEL,
            r"Plug-Flow detention time=.*|Center-of-Mass det\. time=.*",
            r"\W*\d+=.*\((?:\w* ?Controls|Passes)[^()]*\)",
            r"\[\d+\] (?:Hint|Warning).*",
            r"(?:Max|Avg)\. Velocity=.*|Peak Storage=.*|(?:Average Depth at Peak Storage|Peak Depth)=.*",
            r"Bank-Full Depth=.*|Capacity at bank full=.*",
        )
    )
)


class Flow(NamedTuple):
    peak_cfs: Decimal
    volume_acft: Decimal


def is_result(line: str) -> bool:
    return bool(RESULTS.fullmatch(line))


def flow_of(match: re.Match[str]) -> Flow:
    """Return the flow in a match of `FLOW`."""
    per_acre_foot = SQ_FT_AN_ACRE if match[4].lower() == "cf" else 1
    return Flow(decimal(match[2]), round(decimal(match[3]) / per_acre_foot, 5))


def inflow_acres(lines: list[str]) -> Decimal | None:
    match = next(filter(None, map(INFLOW_AREA.match, lines)), None)
    return None if match is None else decimal(match[1]) / (SQ_FT_AN_ACRE if match[2].lower() == "sf" else 1)
