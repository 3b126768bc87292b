"""Finding HydroCAD's own pages in an engineer's report, among its narrative and drawings."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from standards.importers.hydrocad.summaries import HEADER, HEADING, PAGE, PAGE_BOILERPLATE, Event, Summary
from standards.importers.report_text import PageText
from standards.questions.answers import tidy

# The line that HydroCAD prints on every page. A narrative names the program, but never like this.
IMPRINT = re.compile(r"HydroCAD.{0,2} ?\d.{0,40}(?:s/n|Software Solutions|Microcomputer)", re.I)
PAGINATION = re.compile(r"\b(?:appendix|attachment|exhibit|page \S*\d)|^\W*[A-Z]?\W?\d+\W*$", re.I)
LONGEST_DIVIDER = 300  # characters on a page that only announces an appendix


@dataclass
class Printout:
    """Pages that HydroCAD printed in one go."""

    divider: str  # the words of the page that announces it
    pages: dict[int, str] = field(default_factory=dict)  # by their numbers in the PDF


def _lines(text: str) -> list[str]:
    return [line for line in map(tidy, text.splitlines()) if line]


def _printed_number(text: str) -> int | None:
    """Return the page number that HydroCAD printed on a page."""
    numbers = (PAGE.search(line) for line in _lines(text) if PAGE_BOILERPLATE.match(line))
    return next((int(match[1]) for match in numbers if match), None)


def printouts_in(pages: Sequence[PageText]) -> list[Printout]:
    """Return HydroCAD's pages, parted wherever its own page numbers start again."""
    texts = {number: text for number, text in enumerate(pages, 1) if text}
    imprinted = {number: text for number, text in texts.items() if IMPRINT.search(" ".join(text.split()))}
    if not imprinted and any(HEADING.fullmatch(line) for text in texts.values() for line in _lines(text)):
        return [Printout("", texts)]  # its headers were cropped, so nothing tells its pages from others
    printouts: list[Printout] = []
    last = 0
    for number, text in _without_binding_marks(imprinted).items():
        printed = _printed_number(text)
        if not printouts or (printed <= last if printed else number - 1 not in imprinted):
            before = texts.get(number - 1, "") if number - 1 not in imprinted else ""
            printouts.append(Printout(" ".join(before.split()) if len(before) <= LONGEST_DIVIDER else ""))
        printouts[-1].pages[number], last = text, printed or last
    return printouts


def _without_binding_marks(pages: dict[int, str]) -> dict[int, str]:
    """Take out the engineer's own header and footer, such as "Appendix C, page 41", which were stamped on
    each page when the report was bound."""

    def marks(lines: list[str]) -> set[str]:
        ends = (
            line
            for line in (*lines[:2], *lines[-2:])
            if not (PAGE_BOILERPLATE.match(line) or HEADER.fullmatch(line))
        )
        return {line for line in ends if PAGINATION.search(line) and not HEADING.fullmatch(line)}

    def shape(line: str) -> str:
        return re.sub(r"\d+", "#", line)

    lines = {number: _lines(text) for number, text in pages.items()}
    uses = Counter(kind for page_lines in lines.values() for kind in set(map(shape, marks(page_lines))))
    repeated = {kind for kind, count in uses.items() if count >= max(3, len(pages) // 4)}
    cleaned = {}
    for number, page_lines in lines.items():
        stamped = {line for line in marks(page_lines) if shape(line) in repeated}
        cleaned[number] = "\n".join(line for line in page_lines if line not in stamped)
    return cleaned


def separate_models(
    summaries: list[Summary], printouts: list[Printout]
) -> tuple[list[Summary], dict[str, str]]:
    """Give its own name to each of two models that were printed under one. Return the summaries, and the
    divider of each model."""
    models: dict[str, list[dict[tuple[str, Event | None], Summary]]] = {}
    named, dividers = [], dict[str, str]()
    for printout in printouts:
        printed = [summary for summary in summaries if summary.page in printout.pages]
        for project in dict.fromkeys(summary.project for summary in printed):
            nodes = {
                (summary.id, summary.event): summary for summary in printed if summary.project == project
            }
            known = models.setdefault(project, [])
            # Each storm may be printed by itself, so a printout joins the first model that it agrees with.
            same = (
                model for model in known if all(model.get(key, node) == node for key, node in nodes.items())
            )
            if (model := next(same, None)) is None:
                known.append(model := {})
            model.update(nodes)
            first_page = min(summary.page for summary in model.values())
            name = project if model is known[0] else f"{project} (from page {first_page})"
            named += [replace(summary, project=name) for summary in printed if summary.project == project]
            dividers.setdefault(name, printout.divider)
    return named, dividers
