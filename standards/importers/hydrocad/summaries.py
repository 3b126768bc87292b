"""Cutting a report into its node summaries, with the page headers taken out."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from standards.choices import Distribution
from standards.questions.typed import tidy

NUMBER = r"-?\d[\d,]{0,14}(?:\.\d{1,9})?"
KINDS = r"(Subcatchment|Pond|Link|Reach)"
HEADING = re.compile(rf"Summary for {KINDS} (.+?) ?: ?(.*)", re.I)
STORM = r"(?:Type I[IA]{0,2} [\d.]+-hr|MSE ?(?:[\d.]+-hr \d|\d [\d.]+-hr)|\S+ [\d.]+-hr(?: [A-Z]\d?\b)?)"
HEADER = re.compile(rf"(?:(.*?) )??({STORM})(?: (.*?))? ?Rainfall ?= ?({NUMBER})(?:\"|”|″|'')?(.*)", re.I)
FURNITURE = re.compile(r"Prepared by |HydroCAD.{0,2} ?\d|Printed \d+/|Page \d+$", re.I)
OTHER_SECTION = re.compile(
    rf"(?:Hydrograph|Stage-\S+|Events) for |{KINDS} \S+ ?:|Time span ?=|\w+ Listing\b|Routing Diagram", re.I
)
LONGEST_LINE = 400


def decimal(text: str) -> Decimal:
    return Decimal(text.replace(",", ""))


class Event(NamedTuple):
    storm: str
    name: str
    depth_in: Decimal
    rest: str

    @property
    def years(self) -> str | None:
        found = re.search(r"(?<![\d.])(\d{1,4}(?:\.\d{1,2})?)[- ]?(?:years?|yrs?|y)\b", self.name, re.I)
        return f"{Decimal(found[1]).normalize():f}" if found else None

    @property
    def distribution(self) -> Distribution:
        kind = re.sub(r"[\d.]+-hr| ", "", self.storm.lower())
        return {"typeii": Distribution.TYPE_II, "mse3": Distribution.MSE3, "mse4": Distribution.MSE4}.get(
            kind, Distribution.OTHER
        )

    @property
    def hours(self) -> Decimal:
        return decimal(re.findall(r"(\d+(?:\.\d+)?)\.?-hr|$", self.storm, re.I)[0] or "0")


@dataclass
class Summary:
    project: str
    kind: str
    id: str
    name: str
    event: Event | None
    lines: list[str] = field(default_factory=list)


def summaries_in(text: str) -> list[Summary]:
    found: list[Summary] = []
    project, event, lines = "", None, []
    for line in (tidy(each)[:LONGEST_LINE] for each in text.splitlines()):
        if "rainfall" in line.lower() and (header := HEADER.fullmatch(line)):
            project = header[1] or project
            event = Event(header[2], header[3] or "", decimal(header[4]), header[5])
        elif heading := HEADING.fullmatch(line):
            found.append(
                Summary(project, heading[1].capitalize(), heading[2], heading[3] or heading[2], event)
            )
            lines = found[-1].lines
        elif OTHER_SECTION.match(line):
            lines = []
        elif line and not FURNITURE.match(line):
            lines.append(line)
    return found
