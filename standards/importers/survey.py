"""All that can be read from an engineer's report.

The functions that open one return plain JSON, so that they can be called through `run_in_sandbox`.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from standards.findings import listed
from standards.importers.headlines import LikelyPage, ProposedFigure, likely_pages, proposed_figures
from standards.importers.hydrocad.nodes import Node, Report
from standards.importers.hydrocad.printouts import printouts_in
from standards.importers.hydrocad.report import read_pages, read_report
from standards.importers.notes import Notes
from standards.importers.report_text import PageText, pdf_pages, refuse_if_too_long
from standards.problems import PlanRefused

MOST_RANGES_NAMED = 4


@dataclass
class Survey:
    """What one report holds: a HydroCAD model, or pages and figures from another program."""

    page_count: int = 0
    scanned: list[int] = field(default_factory=list)  # the pages that have no text
    is_scan: bool = False
    model_pages: list[int] = field(default_factory=list)
    model: str = ""  # a HydroCAD model, as JSON
    problem: str = ""  # why there is no model to import
    likely: list[LikelyPage] = field(default_factory=list)
    proposed: list[ProposedFigure] = field(default_factory=list)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return TypeAdapter(cls).validate_python(data)

    @property
    def report(self) -> Report:
        data = json.loads(self.model, object_hook=lambda item: Decimal(item["$"]) if "$" in item else item)
        nodes = TypeAdapter(list[Node]).validate_python(data["nodes"])
        return Report(
            data["method"], {node.key: node for node in nodes}, Notes(**data["notes"]), data["dividers"]
        )

    @property
    def model_pages_in_words(self) -> str:
        return pages_in_words(self.model_pages)

    @property
    def likely_in_words(self) -> str:
        return pages_in_words(sorted({likely.page for likely in self.likely}))

    @property
    def scanned_in_words(self) -> str:
        return pages_in_words(self.scanned)


def pages_in_words(pages: Sequence[int]) -> str:
    """Return page numbers as words, such as "pages 41 to 118"."""
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    if len(runs) > MOST_RANGES_NAMED:
        return f"{len(pages)} pages from {pages[0]} to {pages[-1]}"
    ranges = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"page{'s' * (len(pages) > 1)} {listed(ranges)}" if pages else ""


def _as_json(report: Report) -> str:
    nodes = [asdict(node) for node in report.nodes.values()]
    data = {
        "method": report.method,
        "nodes": nodes,
        "notes": asdict(report.notes),
        "dividers": report.dividers,
    }
    return json.dumps(data, default=lambda number: {"$": str(number)})  # a Decimal must not become a float


def some_pages(source: Path, start: int, most: int) -> dict[str, Any]:
    """Return the text of up to `most` pages of a PDF and its page count, or else its problem."""
    try:
        texts, count = pdf_pages(source, start, most)
    except PlanRefused as refusal:
        return {"problem": str(refusal)}
    return {"texts": texts, "count": count}


def survey_pages(pages: Sequence[PageText]) -> dict[str, Any]:
    """Return the `Survey` of a PDF's pages, as plain data."""
    survey = Survey(
        page_count=len(pages),
        scanned=[number for number, text in enumerate(pages, 1) if text is not None and not text.strip()],
    )
    survey.is_scan = bool(survey.scanned) and not any(text and text.strip() for text in pages)
    try:
        refuse_if_too_long(sum(len(text or "") for text in pages))
        survey.likely, survey.proposed = likely_pages(pages), proposed_figures(pages)
        survey.model_pages = [page for printout in printouts_in(pages) for page in printout.pages]
        survey.model = _as_json(read_pages(pages))
    except PlanRefused as refusal:
        survey.problem = str(refusal)
    return asdict(survey)


def survey_text(source: Path) -> dict[str, Any]:
    """Return the `Survey` of a text report or a project file, as plain data."""
    try:
        with source.open("rb") as file:
            return asdict(Survey(model=_as_json(read_report(file))))
    except PlanRefused as refusal:
        return asdict(Survey(problem=str(refusal)))
