"""Links. The portal passes their inflow on unchanged, and says so where the model does not."""

from typing import Any

from standards.importers.hydrocad.lines import quoted, report_pattern
from standards.importers.hydrocad.results import FLOW, is_result
from standards.importers.notes import Notes

UNCHANGED = report_pattern(
    r"Primary outflow=Inflow(?: x 1\.0+)?(?:, Time Span={x}-{x} hrs)?(?:, dt={x} hrs)?"
)
LEVEL = report_pattern(
    r"Fixed water surface Elevation={x}'"
)  # a pond above it prints this as its own tailwater


def read_link(lines: list[str], notes: Notes) -> dict[str, Any]:
    """Note each line of a link's summary that changes its flow. A link has no plan data of its own."""
    begun = False
    for line in lines:
        begun = begun or bool(FLOW.match(line))
        if is_result(line) or UNCHANGED.fullmatch(line):
            continue
        if LEVEL.fullmatch(line) or not (begun or "=" in line):
            notes.skip(f"the line {quoted(line)}")
        else:
            notes.gap(f"the line {quoted(line)}, which changes its flow")
    return {}
