"""The sections of a SWMM input file, with their figures in feet and acres."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from math import isfinite
from typing import IO, Any

from drawings.decoding import decode
from standards.problems import PlanRefused, refusal

Data = dict[str, Any]
MOST_BYTES = 25 * 2**20
FEET_A_METER, ACRES_A_HECTARE = 3.28084, 2.47105
CFS = {"CFS": 1, "GPM": 0.002228, "MGD": 1.547, "CMS": 35.3147, "LPS": 0.0353147, "MLD": 0.408735}
LINKS = ("CONDUITS", "ORIFICES", "WEIRS", "OUTLETS", "PUMPS")
NODES = ("JUNCTIONS", "OUTFALLS", "STORAGE", "DIVIDERS")
# The sections that are read, by the letters that SWMM knows them by. Any ending may follow.
SECTIONS_READ = {
    "OPTION": "OPTIONS",
    "SUBCATCHMENT": "SUBCATCHMENTS",
    "INFIL": "INFILTRATION",
    "JUNC": "JUNCTIONS",
    "OUTFALL": "OUTFALLS",
    "STORAGE": "STORAGE",
    "DIVIDER": "DIVIDERS",
    "CONDUIT": "CONDUITS",
    "ORIFICE": "ORIFICES",
    "WEIR": "WEIRS",
    "OUTLET": "OUTLETS",
    "PUMP": "PUMPS",
    "XSECT": "XSECTIONS",
    "LOSS": "LOSSES",
    "CURVE": "CURVES",
    "CONTROL": "CONTROLS",
    "LID_USAGE": "LID_USAGE",
    "INLET_USAGE": "INLET_USAGE",
    "INFLOW": "INFLOWS",
    "DWF": "DWF",
    "RDII": "RDII",
    "GROUNDWATER": "GROUNDWATER",
}
# They only draw the model, or say what to print.
IGNORED_SECTIONS = {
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
# Spaces and tabs part SWMM's words, so a no-break space is a letter. NUL and Ctrl-Z only pad or end a file.
WORD = re.compile(r'"[^"]*"|[^ \t\x00\x1a]+')
LEAST_WORDS = {"OPTIONS": 1, "SUBCATCHMENTS": 5, "OUTFALLS": 3, "STORAGE": 6} | dict.fromkeys(LINKS, 3)
LONGEST_NAME = 150  # the plan data takes 200, and a word may be put before it


class NotUnderstood(Exception):
    """The plan data cannot describe this part of the model. Its node becomes a gap."""


@dataclass(frozen=True)
class Line:
    """One line of a section, split into its words."""

    section: str
    number: int
    words: list[str]

    @property
    def name(self) -> str:
        return self.words[0]

    def word(self, at: int) -> str:
        """Return a word in capitals, or "" past the end. Names and keywords are the same in any case."""
        return self.words[at].upper() if at < len(self.words) else ""

    def figure(self, at: int, usual: float | None = None) -> float:
        """Return a word as a number, or `usual` if that is given and the word is left out."""
        if usual is not None and self.word(at) in ("", "*"):
            return usual
        try:
            if isfinite(value := float(self.word(at))) and abs(value) < 1e9:
                return value
        except ValueError:
            pass
        raise self.refusal(f"item {at + 1} must be a number.")

    def refusal(self, why: str) -> PlanRefused:
        return refusal(f"Line {self.number}, under [{self.section}]: {why}")


@dataclass
class Model:
    sections: dict[str, list[Line]] = field(default_factory=lambda: defaultdict(list))
    others: dict[str, None] = field(default_factory=dict)  # the sections that are not read

    def by_name(self, *sections: str) -> dict[str, Line]:
        return {line.word(0): line for section in sections for line in self.sections[section]}

    def objects(self, *sections: str) -> dict[str, Line]:
        """Return the lines of sections that share one set of names. SWMM too refuses a name used twice."""
        lines: dict[str, Line] = {}
        for line in (line for section in sections for line in self.sections[section]):
            if not 0 < len(line.name) <= LONGEST_NAME:
                raise line.refusal(f"a name must have from 1 to {LONGEST_NAME} characters.")
            if (first := lines.setdefault(line.word(0), line)) is not line:
                raise line.refusal(f'"{line.name}" is already the name on line {first.number}. Rename one.')
        return lines

    @cached_property
    def nodes(self) -> dict[str, Line]:
        return self.objects(*NODES)

    @cached_property
    def land(self) -> dict[str, Line]:
        return self.objects("SUBCATCHMENTS")

    @cached_property
    def links(self) -> dict[str, Line]:
        links = self.objects(*LINKS)
        for link in links.values():
            for end in (1, 2):
                if link.word(end) not in self.nodes:
                    raise link.refusal(
                        f'{link.name} joins "{link.word(end)}", which is no node of the model.'
                    )
        return links

    @cached_property
    def cross_sections(self) -> dict[str, Line]:
        return self.by_name("XSECTIONS")

    @cached_property
    def losses(self) -> dict[str, Line]:
        return self.by_name("LOSSES")

    @cached_property
    def _options(self) -> dict[str, Line]:
        return self.by_name("OPTIONS")

    def option(self, name: str, usual: str) -> str:
        return self._options[name].word(1) or usual if name in self._options else usual

    @property
    def has_backwater(self) -> bool:
        """Only under dynamic wave routing does the water downstream hold back the water above it."""
        return self.option("FLOW_ROUTING", "DYNWAVE") in ("DYNWAVE", "DW")

    @property
    def routes_flow(self) -> bool:
        """Under steady flow routing, a conduit passes its flow on at once."""
        return self.option("FLOW_ROUTING", "DYNWAVE") not in ("STEADY", "NF", "NONE")

    @property
    def units(self) -> str:
        return self.option("FLOW_UNITS", "CFS")

    @property
    def is_metric(self) -> bool:
        return self.units in ("CMS", "LPS", "MLD")

    @property
    def feet(self) -> float:
        """Return the feet in one of the model's units of length."""
        return FEET_A_METER if self.is_metric else 1

    @property
    def cfs(self) -> float:
        """Return the cubic feet a second in one of the model's units of flow."""
        return CFS[self.units]

    @cached_property
    def _curves(self) -> dict[str, list[Line]]:
        curves = defaultdict(list)
        for line in self.sections["CURVES"]:
            curves[line.word(0)].append(line)
        return curves

    def curve(self, name: str) -> list[tuple[float, float]]:
        """Return a curve's points, in the model's own units."""
        points: list[tuple[float, float]] = []
        for line in self._curves.get(name, []):
            for at in range(1 + line.word(1)[:1].isalpha(), len(line.words), 2):
                if points and line.figure(at) <= points[-1][0]:
                    raise NotUnderstood(f"the curve {line.name}, which is out of order on line {line.number}")
                points.append((line.figure(at), line.figure(at + 1)))
        if not points:
            raise NotUnderstood(f'the curve "{name[:LONGEST_NAME]}", which is not in the file')
        return points

    def floor_ft(self, node: str) -> float:
        return round(self.nodes[node].figure(1) * self.feet, 3)

    def invert_ft(self, link: Line, end: int = 1) -> float:
        """Return a link's level at its first or second node. SWMM raises one that is under the node's floor,
        and with backwater it raises a crest to the floor of the node below."""
        floor = self.nodes[link.word(end)].figure(1)
        at = {"CONDUITS": 4 + end, "OUTLETS": 3}.get(link.section, 4)
        if self.option("LINK_OFFSETS", "DEPTH") == "ELEVATION":
            level = max(link.figure(at, floor), floor)
        else:
            level = floor + max(link.figure(at, 0), 0)
        if self.has_backwater and link.section != "CONDUITS":
            level = max(level, self.nodes[link.word(2)].figure(1))
        return round(level * self.feet, 3)

    def cross_section(self, link: Line, *shapes: str) -> Line:
        """Return a link's cross section, which must have one of these shapes."""
        section = self.cross_sections.get(link.word(0))
        if section is None or section.word(1) not in shapes:
            shape = section.word(1)[:40] if section else "which is not given"
            raise NotUnderstood(f"the shape of {link.name}, {shape}")
        if section.figure(2) <= 0:
            raise NotUnderstood(f"the size of {link.name}, which is zero")
        return section


def _lines(section: str, number: int, typed: str) -> list[Line]:
    """Return the line, or none if it has no words. An option is no name, so any kind of space parts it."""
    words = typed.split() if section == "OPTIONS" else WORD.findall(typed)
    line = Line(section, number, [word.strip('"').strip() for word in words])
    if section != "OPTIONS" and re.search(r"[\x00-\x08\x0a-\x1f\x7f]", "".join(words)):
        raise line.refusal("it has a control character. Type the line again.")
    if 0 < len(words) < LEAST_WORDS.get(section, 2):
        raise line.refusal("it has too few items. Only plain spaces and tabs part them.")
    return [line] if words else []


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
            heading = typed.strip("[] ").upper()
            section = next(
                (name for start, name in SECTIONS_READ.items() if heading.startswith(start)), heading
            )
        elif section in SECTIONS_READ.values():
            model.sections[section] += _lines(section, number, typed)
        elif section and section not in IGNORED_SECTIONS:
            model.others[section[:40]] = None
    if not any(model.sections[name] for name in ("SUBCATCHMENTS", "STORAGE", "CONDUITS")):
        raise refusal("It has no subcatchments, storage or conduits. Is it a SWMM 5 input file (.inp)?")
    if model.units not in CFS:
        raise refusal(f'Its flow units, "{model.units[:20]}", are not SWMM\'s.')
    if (offsets := model.option("LINK_OFFSETS", "DEPTH")) not in ("DEPTH", "ELEVATION"):
        raise refusal(f'Its link offsets, "{offsets[:20]}", must be DEPTH or ELEVATION.')
    return model
