"""The sections of a SWMM input file, with their figures in feet and acres."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from math import isfinite
from typing import IO

from drawings.decoding import decode
from standards.problems import refusal

MOST_BYTES = 25 * 2**20
FEET_A_METER, ACRES_A_HECTARE = 3.28084, 2.47105
CFS = {"CFS": 1, "GPM": 0.002228, "MGD": 1.547, "CMS": 35.3147, "LPS": 0.0353147, "MLD": 0.408735}
LINKS = ("CONDUITS", "ORIFICES", "WEIRS", "OUTLETS", "PUMPS")
READ = {
    "OPTIONS",
    "SUBCATCHMENTS",
    "INFILTRATION",
    "JUNCTIONS",
    "OUTFALLS",
    "STORAGE",
    "DIVIDERS",
    "XSECTIONS",
    "CURVES",
    "LID_USAGE",
    *LINKS,
}
# They only draw the model, or say what to print.
NO_BEARING = {
    "TITLE",
    "REPORT",
    "TAGS",
    "MAP",
    "COORDINATES",
    "VERTICES",
    "POLYGONS",
    "SYMBOLS",
    "LABELS",
    "BACKDROP",
    "PROFILES",
}


@dataclass(frozen=True)
class Line:
    section: str
    number: int
    words: list[str]

    @property
    def name(self) -> str:
        return self.words[0]

    def word(self, at: int) -> str:
        """Names and keywords are the same in any case."""
        return self.words[at].upper() if at < len(self.words) else ""

    def figure(self, at: int, usual: float | None = None) -> float:
        if usual is not None and self.word(at) in ("", "*"):
            return usual
        try:
            if isfinite(value := float(self.word(at))) and abs(value) < 1e9:
                return value
        except ValueError:
            pass
        raise refusal(f"Line {self.number}, under [{self.section}]: item {at + 1} must be a number.")


@dataclass
class Model:
    sections: dict[str, list[Line]] = field(default_factory=lambda: defaultdict(list))
    others: dict[str, None] = field(default_factory=dict)  # the sections that are not read

    def by_name(self, *sections: str) -> dict[str, Line]:
        return {line.word(0): line for section in sections for line in self.sections[section]}

    def option(self, name: str, usual: str) -> str:
        return next((line.word(1) for line in self.sections["OPTIONS"] if line.word(0) == name), usual)

    @property
    def units(self) -> str:
        return self.option("FLOW_UNITS", "CFS")

    @property
    def is_metric(self) -> bool:
        return self.units in ("CMS", "LPS", "MLD")

    @property
    def feet(self) -> float:
        return FEET_A_METER if self.is_metric else 1

    def curve(self, name: str) -> list[tuple[float, float]]:
        lines = (line for line in self.sections["CURVES"] if line.word(0) == name)
        figures = [
            line.figure(at) for line in lines for at in range(1 + line.word(1)[:1].isalpha(), len(line.words))
        ]
        return list(zip(figures[::2], figures[1::2], strict=False))


def read_model(file: IO[bytes]) -> Model:
    if len(content := file.read(MOST_BYTES + 1)) > MOST_BYTES:
        raise refusal(
            "The file is larger than 25 MB. Take out its time series, which the portal does not use."
        )
    model, section = Model(), ""
    for number, typed in enumerate(decode(content).text.splitlines(), 1):
        if not (typed := typed.partition(";")[0].strip()):
            continue
        if typed.startswith("["):
            section = typed.strip("[] ").upper()
        elif section in READ:
            words = [word.strip('"') for word in re.findall(r'"[^"]*"|\S+', typed)]
            model.sections[section].append(Line(section, number, words))
        elif section and section not in NO_BEARING:
            model.others[section[:40]] = None
    if not any(model.sections[each] for each in ("SUBCATCHMENTS", "STORAGE", "CONDUITS")):
        raise refusal("It has no subcatchments, storage or conduits. Is it a SWMM 5 input file (.inp)?")
    if model.units not in CFS:
        raise refusal(f'Its flow units, "{model.units[:20]}", are not SWMM\'s.')
    return model
