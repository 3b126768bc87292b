"""Cutting a report into its node summaries, with the page headers taken out."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from standards.choices import Distribution
from standards.importers.hydrocad.lines import NUMBER, Line, decimal
from standards.questions.answers import tidy

KINDS = r"(Subcatchment|Pond|Link|Reach)"
HEADING = re.compile(rf"Summary for {KINDS} (.+?) ?: ?(.*)", re.I)
STORM = (
    r"(?:Type I[IA]{0,2} [\d.]+-hr|MSE ?(?:[\d.]+-hr \d|\d [\d.]+-hr)"
    r"|(?:Atlas )?\S+ [\d.]+-hr(?: [A-Z]\d?\b)?)"
)
HEADER = re.compile(rf"(?:(.*?) )??({STORM})(?: (.*?))? ?Rainfall ?= ?({NUMBER})(?:\"|”|′′|'')?(.*)", re.I)
# A storm's settings, which follow its depth.
SETTINGS = re.compile(r"(?:,? ?(?:AMC|Ia/S|P2) ?= ?[\d.]+\"?|, Smoothing=Off)*")
PAGE_BOILERPLATE = re.compile(r"Prepared by |HydroCAD.{0,2} ?\d|Printed \d+/|Page \d+(?:$| ?HydroCAD)", re.I)
PAGE = re.compile(r"Page (\d{1,5})(?:$| ?HydroCAD)", re.I)
OTHER_SECTION = re.compile(
    rf"(?:Hydrograph|Stage-\S+|Events) for |{KINDS} \S+ ?:|Time span ?=|(?:\w+ ){{1,2}}Listing\b"
    r"|Routing Diagram|Ground Covers \(|Multi-Event Tables|Table of Contents",
    re.I,
)
LONGEST_LINE = 400


class Event(NamedTuple):
    """A storm, as a page's header or a project file names it."""

    storm: str
    name: str
    depth_in: Decimal
    rest: str

    @property
    def years(self) -> str | None:
        """Return the return period that the event's name gives."""
        match = re.search(r"(?<![\d.])(\d{1,4}(?:\.\d{1,2})?)[- ]?(?:years?|yrs?|y)\b", self.name, re.I)
        return f"{Decimal(match[1]).normalize():f}" if match else None

    @property
    def distribution(self) -> Distribution:
        kind = re.sub(r"[\d.]+-hr| ", "", self.storm.lower())
        kinds = {"typeii": Distribution.TYPE_II, "mse3": Distribution.MSE3, "mse4": Distribution.MSE4}
        return kinds.get(kind, Distribution.OTHER)

    @property
    def hours(self) -> Decimal:
        if stretched := re.match(r"(\d+(?:\.\d+)?) hrs", self.name):
            return decimal(stretched[1])
        return decimal(re.findall(r"(\d+(?:\.\d+)?)\.?-hr|$", self.storm, re.I)[0] or "0")


@dataclass
class Summary:
    """The lines that a report prints for one node in one storm."""

    project: str
    kind: str
    id: str
    name: str
    event: Event | None
    lines: list[str] = field(default_factory=list)
    page: int = field(default=0, compare=False)  # of a PDF


class _Headers:
    """Which lines are page headers, and the project and storm that each names."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.storms = {
            at: header
            for at, line in enumerate(lines)
            if "rainfall" in line.lower() and (header := HEADER.fullmatch(line))
        }
        # A subcatchment repeats its storm with no project beside it, which shows where that name begins.
        repeated = (header for at, header in self.storms.items() if self._is_repeat(at))
        names = dict.fromkeys(f"{header[1] or ''} {header[2]}".strip() for header in repeated)
        self._names = list(names)[:50]
        self._uses = Counter(lines)
        self._above = Counter(lines[at - 1] for at in self.storms if at)
        self.project_lines = {
            line_at: at for at in self.storms if (line_at := self._project_line(at)) is not None
        }
        self._own_lines = {at: lines[line_at] for line_at, at in self.project_lines.items()}

    def _line(self, at: int) -> str:
        return self.lines[at] if 0 <= at < len(self.lines) else ""

    def _is_repeat(self, at: int) -> bool:
        return self._line(at - 1).startswith("Runoff by") and not any(
            PAGE_BOILERPLATE.match(self._line(at + below)) for below in (1, 2)
        )

    def _split(self, at: int) -> tuple[str, Event]:
        before, storm, name, depth, after = self.storms[at].groups("")
        whole = f"{before} {storm}".strip()
        storm = next((known for known in self._names if f" {whole}".endswith(f" {known}")), storm)
        project = SETTINGS.sub("", after, count=1)
        event = Event(storm, name, decimal(depth), after.removesuffix(project))
        return whole.removesuffix(storm).strip() or project.strip(), event

    def _project_line(self, at: int) -> int | None:
        """Return the index of the line that names the project, for a header whose storm stands alone on its
        line."""
        if self._is_repeat(at) or self._split(at)[0]:
            return None
        below, above = self._line(at + 1), self._line(at - 1)
        if not PAGE_BOILERPLATE.match(below):
            return (
                at + 1 if PAGE_BOILERPLATE.match(self._line(at + 2)) and at + 1 not in self.storms else None
            )
        only_ever_there = self._uses[above] == self._above[above]
        return at - 1 if above and only_ever_there and "=" not in above and not HEADING.match(above) else None

    def read(self, at: int) -> tuple[str, Event]:
        project, event = self._split(at)
        return self._own_lines.get(at, project), event


def summaries_in(pages: Mapping[int, str]) -> list[Summary]:
    """Return the node summaries on these pages, which are keyed by their numbers in a PDF.

    Plain text is page 0, and goes by the numbers printed in it.
    """
    tidied = [(number, tidy(line)) for number, text in pages.items() for line in text.splitlines()]
    numbers = [number for number, line in tidied if line]
    lines = [f"{line[:LONGEST_LINE]}…" if len(line) > LONGEST_LINE else line for _, line in tidied if line]
    headers = _Headers(lines)
    summaries: list[Summary] = []
    open_lines: list[str] = []
    project, event, page = "", None, 1
    # A node's charts have its title. Any other section starts a page, so a note cannot be taken for one.
    titles = {line.partition(" for ")[2] for line in lines if HEADING.fullmatch(line)}
    for at, line in enumerate(lines):
        starts_a_page = at - 1 in headers.storms or bool(PAGE_BOILERPLATE.match(lines[at - 1]))
        if at in headers.storms:
            named, event = headers.read(at)
            project = named or project
        elif heading := HEADING.fullmatch(line):
            summaries.append(
                Summary(
                    project,
                    heading[1].capitalize(),
                    heading[2],
                    heading[3] or heading[2],
                    event,
                    page=numbers[at],
                )
            )
            open_lines = summaries[-1].lines
        elif PAGE_BOILERPLATE.match(line):
            number = PAGE.search(line)
            page = int(number[1]) if number else page
        elif OTHER_SECTION.match(line) and (starts_a_page or line in titles or "for" in line.split()[1:2]):
            open_lines = []
        elif at not in headers.project_lines and line != project:
            open_lines.append(Line.on(numbers[at] or page, line))
    return summaries
