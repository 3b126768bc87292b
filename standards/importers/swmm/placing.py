"""A SWMM model as one stage of a plan. SWMM figures runoff another way, so times are left to be asked for."""

from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from textwrap import shorten
from typing import NamedTuple

from standards.choices import Stage
from standards.curve_numbers import IMPERVIOUS_CN
from standards.importers.earlier_answers import keep_answers
from standards.importers.notes import Notes
from standards.importers.swmm.links import flow_limit_cfs, pipe_of, reach_of
from standards.importers.swmm.model import ACRES_A_HECTARE, LINKS, Data, Line, Model, NotUnderstood
from standards.importers.swmm.ponds import PondReader
from standards.importers.swmm.routes import Routes, reachable
from standards.plan import FORMAT, Plan
from standards.problems import refusal
from standards.sewers import MOST_PIPES
from standards.validation import MOST_ROWS, validate_plan

LEAST_CN = 30  # anything lower is left over from another method
NODE_LISTS = ("subcatchments", "ponds", "junctions")
NOUNS = {"SUBCATCHMENTS": "Subcatchment", "STORAGE": "Pond", "OUTFALLS": "Outfall"}
LIMITS = {
    "subcatchments": (("SUBCATCHMENTS",), MOST_ROWS["subcatchments"]),
    "storage units": (("STORAGE",), MOST_ROWS["ponds"]),
    "junctions": (("JUNCTIONS", "DIVIDERS"), MOST_ROWS["junctions"]),
    "outfalls": (("OUTFALLS",), MOST_ROWS["discharge_points"]),
    "links": (LINKS, 5000),
}
TO_ASK = (
    "Enter each subcatchment's time of concentration, the type and soil of its pervious cover, and any "
    "curve number that is missing"
)


class ModelImport(NamedTuple):
    plan: Plan
    skipped: list[str]
    assumed: list[str]


class _StageReader:
    """Reads a model into the nodes and pipes of one stage. `other_data` is the plan data that it joins."""

    def __init__(self, model: Model, stage: Stage | None, other_data: Data) -> None:
        self.model, self.stage, self.routes, self.notes = model, stage, Routes(model), Notes()
        self.notes.skipped += [
            f"The section [{name}], which the portal does not use" for name in model.others
        ]
        self.points = [line for line in model.sections["OUTFALLS"] if line.word(0) not in self.routes.onto]
        self.limits_read: set[str] = set()
        self.barrels_read: set[str] = set()
        self.names: dict[str, str] = {}
        # A discharge point is in both stages, so no node of either may have its name.
        self._taken = {row["name"] for key in NODE_LISTS for row in other_data.get(key) or []}
        self.names |= {line.word(0): self._free_name(line) for line in self.points}
        self._taken = {
            *self.names.values(),
            *(row["name"] for row in other_data.get("discharge_points") or []),
        }
        self.names |= {
            key: self._free_name(line) for key, line in model.nodes.items() if key not in self.names
        }

    def _free_name(self, line: Line, is_shared: bool = False) -> str:
        """Return the line's name, or one that says what it is if another part of the plan has that name."""
        name, noun, number = line.name, NOUNS.get(line.section, "Junction"), 1
        while name in self._taken or (is_shared and number == 1):
            name, number = f"{noun} {line.name}" + f" ({number})" * (number > 1), number + 1
        if name != line.name:
            self.notes.assume(f'The {noun.lower()} {line.name} is called "{name}", since its name is taken')
        self._taken.add(name)
        return name

    def _node(self, name: str, unread: list[str], details: Data) -> Data:
        unread = list(dict.fromkeys(unread))
        self.notes.skipped += [f"{name}: {what}" for what in unread]
        note = shorten(f"{'; '.join(unread)}.", 2000, placeholder=" …") if unread else None
        return {"name": name, "stage": self.stage, "unread": note, **details}

    def _acres(self, land: Line) -> float:
        if min(land.figure(3), land.figure(4)) < 0:
            raise land.refusal("an area or a percentage cannot be negative.")
        return land.figure(3) * (ACRES_A_HECTARE if self.model.is_metric else 1)

    def subcatchments(self) -> Iterator[Data]:
        soaking, with_lid = self.model.by_name("INFILTRATION"), self.model.by_name("LID_USAGE")
        for key, land in self.model.land.items():
            acres, paved = self._acres(land), min(land.figure(4) / 100, 1)
            covers: list[Data] = [
                {"cover": "impervious", "acres": round(acres * paved, 4), "cn": IMPERVIOUS_CN},
                {"acres": round(acres * (1 - paved), 4), "cn": self._curve_number(soaking.get(key))},
            ]
            if (receiver := self.routes.receivers[key]) is None:
                self.notes.skipped.append(f"{land.name}: where it drains, since that leads to no node")
            elif receiver != land.word(2):
                self.notes.assume(
                    f"{land.name} runs onto another subcatchment, and is taken to drain where that one does"
                )
            yield self._node(
                self._free_name(land, is_shared=key in self.model.nodes),
                ["its LID controls"] if key in with_lid else [],
                {
                    "drains_to": self.names.get(receiver or ""),
                    "covers": [cover for cover in covers if cover["acres"]],
                },
            )

    def _curve_number(self, soil: Line | None) -> float | None:
        if soil is None:
            return None
        own_method = soil.word(len(soil.words) - 1) if soil.words[-1][:1].isalpha() else ""
        if (own_method or self.model.option("INFILTRATION", "HORTON")) != "CURVE_NUMBER":
            return None
        if LEAST_CN <= (cn := soil.figure(1)) <= 100:
            return cn
        self.notes.skipped.append(f"{soil.name}: its curve number, {cn:g}, which is not believable")
        return None

    def ponds(self) -> Iterator[Data]:
        for unit in self.model.sections["STORAGE"]:
            name = self.names[unit.word(0)]
            pond = PondReader(self.routes, unit, self.names, self.notes.on(name))
            self.limits_read |= pond.limits_read
            self.barrels_read |= pond.barrels_read
            yield self._node(name, pond.unread, pond.data)

    def junctions(self) -> Iterator[Data]:
        """Yield the junctions.

        Call this after `ponds`, which take up their own barrels and those barrels' flow limits.
        """
        for key, line in self.model.nodes.items():
            if key in self.routes.onto:
                self.notes.assume(
                    f"The outfall {line.name} runs onto a subcatchment, and is a junction that drains where "
                    "that one does"
                )
            elif not self.routes.is_junction(key):
                continue
            links, onward = self.routes.leaving[key], self.routes.onward(key)
            unread = ["how its flow divides"] if len(set(self.routes.below[key])) > 1 else []
            unread += [f"{link.name}, which is no conduit" for link in links if link.section != "CONDUITS"]
            unread += [
                f"the flow limit of {link.name}"
                for link in links
                if flow_limit_cfs(self.model, link) and link.word(0) not in self.limits_read
            ]
            # With no one destination, every place that its water might reach is left unchecked.
            has_one_way = len(onward) == 1 and key not in self.routes.with_inlets
            details: Data = {"drains_to": self.names[onward[0]] if has_one_way else None}
            if has_one_way and len(links) == 1 and (reach := self._reach(links[0])):
                details["reach"] = reach
            yield self._node(self.names[key], unread + self.routes.unread[key], details)

    def _reach(self, link: Line) -> Data | None:
        """Return the one link that leaves a junction as its reach, unless it is already a pond's culvert."""
        if link.section != "CONDUITS" or link.word(0) in self.barrels_read or not self.model.routes_flow:
            return None
        try:
            return reach_of(self.model, link)
        except NotUnderstood as what:
            self.notes.skipped.append(f"As a reach, {what}. It passes its flow on at once")
            return None

    def discharge_points(self) -> Iterator[Data]:
        for outfall in self.points:
            name = self.names[outfall.word(0)]
            self.notes.skipped += [f"{name}: {what}" for what in self.routes.unread[outfall.word(0)]]
            yield {"name": name}

    def pipes(self) -> Iterator[Data]:
        """Yield the conduits that gather runoff, as storm sewers.

        The Rational Method does not hold below a pond.
        """
        held_back, acres_at = (
            reachable(self.model.by_name("STORAGE"), self.routes.below),
            defaultdict[str, float](float),
        )
        for key, land in self.model.land.items():
            acres_at[self.routes.receivers[key] or ""] += self._acres(land)
        for link in self.model.sections["CONDUITS"]:
            if (upper := link.word(1)) in held_back:
                if self.model.nodes[upper].section != "STORAGE":
                    self.notes.skipped.append(
                        f"The conduit {link.name} as a storm sewer, since it lies below a pond"
                    )
                continue
            pipe: Data = {"upper_end": self.names[upper], "lower_end": self.names[link.word(2)]}
            by_pipe_alone = all(above.section == "CONDUITS" for above in self.routes.entering[upper])
            if by_pipe_alone and upper not in self.routes.fed_aside:
                pipe["acres"] = round(acres_at[upper], 4)
            else:
                self.notes.skipped.append(
                    f"The area that enters {link.name}, since other water joins it there"
                )
            try:
                pipe |= pipe_of(self.model, link)
            except NotUnderstood as what:
                self.notes.skipped.append(f"As a storm sewer, {what}")
            yield pipe

    def note_seepage(self) -> None:
        for key, losses in self.model.losses.items():
            if key in self.model.links and losses.figure(5, 0) > 0:
                self.notes.skipped.append(f"What seeps out of the conduit {losses.name}")


def place(model: Model, stage: Stage | None, before: Data | None = None) -> ModelImport:
    """Return the plan with this model in the place of that stage's nodes, and everything else kept."""
    for what, (sections, most) in LIMITS.items():
        if (count := sum(len(model.sections[section]) for section in sections)) > most:
            raise refusal(
                f"It has {count:,} {what}, and the portal takes {most:,}. Send only the site's part."
            )
    data = deepcopy(before or {"format": FORMAT})
    for key in NODE_LISTS:
        data[key] = [row for row in data.get(key) or [] if row.get("stage") != stage]
    reader = _StageReader(model, stage, data)
    data["subcatchments"] += reader.subcatchments()
    data["ponds"] += reader.ponds()
    data["junctions"] += reader.junctions()
    points = [*reader.discharge_points(), *(data.get("discharge_points") or [])]
    data["discharge_points"] = list({point["name"]: point for point in points}.values())
    reader.note_seepage()
    asked = Notes()
    if model.land:
        asked.assume(TO_ASK)
    if any(row.get("reach") for row in data["junctions"] if row.get("stage") == stage):
        asked.assume("The conduit below a junction is its reach, and is routed with no backwater")
    keep_answers(data, before, asked)
    pipes = [] if stage is Stage.PRE else list(reader.pipes())
    if len(pipes) > MOST_PIPES:
        reader.notes.skipped.append(f"The conduits as storm sewers, since there are over {MOST_PIPES:,}")
    elif pipes:
        data["storm_sewers"] = data.get("storm_sewers", {}) | {"pipes": pipes}
        asked.assume(
            "Enter each pipe's runoff coefficient and inlet time, and the design storm's intensities"
        )
    skipped, assumed = reader.notes.skipped, asked.assumed + reader.notes.assumed
    return ModelImport(validate_plan(data), list(dict.fromkeys(skipped)), list(dict.fromkeys(assumed)))
