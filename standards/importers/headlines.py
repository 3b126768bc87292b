"""Where a report from another program probably gives its headline figures. No real report was at hand to
check these labels against, so whatever is found is only proposed, for a person to confirm."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from standards.choices import Stage
from standards.importers.hydrocad.lines import NUMBER, decimal
from standards.importers.hydrocad.suggestions import stage_named_in
from standards.importers.report_text import PageText

LABELS = {
    "Hydraflow's peaks": r"Hydrograph Summary Report|Hydrograph Return Period Recap",
    "WinSLAMM's totals": r"Land Uses without Controls|Outfall Total with Controls",
    "P8's mass balance": r"\b09 Total Inflow|\b10 Surface Outflow|Load Reduction ?\(?%",
    "Peak flows": r"(?:peak (?:flow|discharge|runoff)|runoff rate)s? (?:\w+ )?(?:summary|comparison)",
    "Suspended solids": r"(?:TSS|suspended solids) (?:removal|reduction) (?:summary|results)",
    "Infiltration": r"infiltration (?:volume|summary|results)|stay-on (?:volume|depth)",
}
MOST_PAGES_A_LABEL = 6
EMPTY = r"-{2,}"
HYDROGRAPH = re.compile(
    rf"(?P<number>\d+) [A-Za-z][A-Za-z .]*?\d? (?P<peak>{NUMBER}) \d+ \S+ (?:{NUMBER}) "
    rf"(?P<inflows>{EMPTY}|\d+(?:, ?\d+)*,?) (?:{EMPTY}|{NUMBER}) (?:{EMPTY}|{NUMBER}) ?(?P<name>.*)"
)


class LikelyPage(NamedTuple):
    page: int
    holds: str


class ProposedFigure(NamedTuple):
    """A headline figure that a report seems to give, and where it stands."""

    figure: str  # such as "post_100", "load_lb" or "discharged_lb"
    value: str
    page: int
    line: str
    program: str


def peak_named(stage: Stage, storm: str) -> str:
    """Return the name of a peak flow's figure, such as "post_100"."""
    return f"{stage.value}_{storm}"


def _numbered(pages: Sequence[PageText]) -> Iterator[tuple[int, list[str]]]:
    for number, text in enumerate(pages, 1):
        yield number, [" ".join(line.split())[:300] for line in (text or "").splitlines()]


def likely_pages(pages: Sequence[PageText]) -> list[LikelyPage]:
    """Return the pages that seem to hold results, each with what it holds."""
    texts = {number: " ".join(lines) for number, lines in _numbered(pages)}
    likely = []
    for holds, label in LABELS.items():
        numbers = [number for number, text in texts.items() if re.search(label, text, re.I)]
        likely += [LikelyPage(number, holds) for number in numbers[:MOST_PAGES_A_LABEL]]
    return sorted(likely)


def proposed_figures(pages: Sequence[PageText]) -> list[ProposedFigure]:
    """Return each figure for which the report has just one candidate. Between two, a person must choose."""
    candidates: dict[str, dict[str, ProposedFigure]] = {}
    for page, lines in _numbered(pages):
        for candidate in (*_hydraflow(page, lines), *_winslamm(page, lines), *_p8(page, lines)):
            candidates.setdefault(candidate.figure, {}).setdefault(candidate.value, candidate)
    return [candidate for values in candidates.values() if len(values) == 1 for candidate in values.values()]


def _hydraflow(page: int, lines: list[str]) -> Iterator[ProposedFigure]:
    """Yield the peak of each hydrograph that flows into no other, if its description gives its stage."""
    text = " ".join(lines)
    storm = re.search(r"Return Period:? ?(\d+)[- ]?(?:year|yr)", text, re.I)
    if not (storm and re.search("Hydrograph Summary Report", text, re.I)):
        return
    rows = [row for line in lines if (row := HYDROGRAPH.fullmatch(line))]
    upstream = {number for row in rows for number in re.findall(r"\d+", row["inflows"])}
    stages: dict[str, Stage | None] = {}
    for row in rows:
        above = {stages.get(number) for number in re.findall(r"\d+", row["inflows"])} - {None}
        stages[row["number"]] = stage = stage_named_in(row["name"]) or (
            above.pop() if len(above) == 1 else None
        )
        if stage and row["number"] not in upstream:
            yield ProposedFigure(
                peak_named(stage, storm[1]), str(decimal(row["peak"])), page, row[0], "Hydraflow"
            )


def _winslamm(page: int, lines: list[str]) -> Iterator[ProposedFigure]:
    """Yield the solids yields. A row has volume, percent, concentration, yield and percent."""
    labels = {
        "load_lb": r"Total of all Land Uses without Controls",
        "discharged_lb": r"Outfall Total with Controls",
    }
    for line in lines:
        for figure, label in labels.items():
            if row := re.match(rf"{label}:? (.*)", line, re.I):
                cells = row[1].replace(" %", "%").split()
                figures = [cell for cell in cells if re.fullmatch(NUMBER, cell)]
                yielded = cells[3] if len(cells) == 5 else figures[2] if len(figures) == 3 else ""
                if re.fullmatch(NUMBER, yielded):
                    yield ProposedFigure(figure, str(decimal(yielded)), page, line, "WinSLAMM")


def _p8(page: int, lines: list[str]) -> Iterator[ProposedFigure]:
    """Yield the loads of solids, from a balance that is not plainly of one device or another pollutant."""
    labels = {"load_lb": "09 Total Inflow", "discharged_lb": "10 Surface Outflow"}
    is_wanted = {"device": True, "variable": True}
    for line in lines:
        if device := re.search(r"Device: ?(\S+)", line, re.I):
            is_wanted["device"] = device[1].lower() == "overall"
        if variable := re.search(r"Variable: ?(\S+)", line, re.I):
            is_wanted["variable"] = variable[1].lower() == "tss"
        for figure, label in labels.items():
            row = re.fullmatch(rf"{label} {NUMBER} ({NUMBER}) {NUMBER}", line, re.I)
            if row and all(is_wanted.values()):
                yield ProposedFigure(figure, str(decimal(row[1])), page, line, "P8")
