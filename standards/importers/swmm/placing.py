"""A SWMM model as one stage of a plan. SWMM figures runoff another way, so times are left to be asked for."""

from collections import defaultdict
from copy import deepcopy
from typing import Any, NamedTuple

from standards.choices import Stage
from standards.curve_numbers import IMPERVIOUS_CN
from standards.importers.swmm.hydraulics import Data, Hydraulics, NotUnderstood
from standards.importers.swmm.model import ACRES_A_HECTARE, LINKS, Line, Model
from standards.plan import FORMAT, Plan
from standards.problems import refusal
from standards.validation import validate_plan

LEAST_CN = 30  # anything lower is left over from another method
TO_ASK = (
    "Enter each subcatchment's time of concentration, the type and soil of its pervious cover, and any "
    "curve number that is missing."
)


class Placed(NamedTuple):
    plan: Plan
    skipped: list[str]
    assumed: list[str]


class _Stage:
    def __init__(self, model: Model, stage: Stage | None) -> None:
        self.model, self.stage, self.parts = model, stage, Hydraulics(model)
        self.nodes, self.land = self.parts.nodes, model.by_name("SUBCATCHMENTS")
        self.skipped = [f"The section [{each}], which the portal does not use" for each in model.others]
        self.assumed: list[str] = []
        self.leaving: dict[str, list[Line]] = defaultdict(list)
        self.acres_at: dict[str, float] = defaultdict(float)
        for link in (link for section in LINKS for link in model.sections[section]):
            if lacking := {link.word(1), link.word(2)} - self.nodes.keys():
                raise refusal(
                    f'Line {link.number}: {link.name} joins "{lacking.pop()}", which is no node of the model.'
                )
            self.leaving[link.word(1)].append(link)

    def _node(self, line: Line, unread: list[str], **details: Any) -> Data:
        self.skipped += [f"{line.name}: {each}" for each in unread]
        return {
            "name": line.name,
            "stage": self.stage,
            "unread": f"{'; '.join(unread)}." if unread else None,
            **details,
        }

    def _outlet_of(self, line: Line) -> str | None:
        for _ in self.land:
            if line.word(2) in self.nodes or line.word(2) not in self.land:
                break
            self.assumed.append(
                f"{line.name} runs onto another subcatchment, and is taken to drain where that one does."
            )
            line = self.land[line.word(2)]
        return self.nodes[line.word(2)].name if line.word(2) in self.nodes else None

    def subcatchments(self) -> list[Data]:
        soaking, with_lid, found = self.model.by_name("INFILTRATION"), self.model.by_name("LID_USAGE"), []
        usual = self.model.option("INFILTRATION", "HORTON")
        for key, line in self.land.items():
            acres = line.figure(3) * (ACRES_A_HECTARE if self.model.is_metric else 1)
            paved = line.figure(4) / 100
            own = soaking.get(key)
            method = own.word(len(own.words) - 1) if own and own.words[-1][:1].isalpha() else usual
            cn = own.figure(1) if own and method == "CURVE_NUMBER" else None
            if cn is not None and not LEAST_CN <= cn <= 100:
                self.skipped.append(f"{line.name}: its curve number, {cn:g}, which is not believable")
                cn = None
            covers: list[Data] = [
                {"cover": "impervious", "acres": round(acres * paved, 4), "cn": IMPERVIOUS_CN},
                {"acres": round(acres * (1 - paved), 4), "cn": cn},
            ]
            drains_to = self._outlet_of(line)
            self.acres_at[(drains_to or "").upper()] += acres
            unread = ["its LID controls"] if key in with_lid else []
            node = self._node(
                line, unread, drains_to=drains_to, covers=[each for each in covers if each["acres"]]
            )
            found.append(node | ({"name": f"Subcatchment {line.name}"} if key in self.nodes else {}))
        return found

    def pond(self, unit: Line) -> Data:
        unread: list[str] = []
        pond: Data = {"outlets": []}
        try:
            pond = self.parts.storage(unit)
        except NotUnderstood as what:
            unread.append(str(what))
        drains_to = self._below(unit)
        for link in self.leaving[unit.word(0)]:
            leads_to = self.nodes[link.word(2)].name
            own_route = {} if leads_to == drains_to else {"drains_to": leads_to}  # the rest follow the pond
            try:
                pond["outlets"].append(self.parts.outlet(link) | own_route)
            except NotUnderstood as what:
                unread.append(str(what))
        return self._node(unit, unread, drains_to=drains_to, **pond)

    def _below(self, node: Line) -> str | None:
        return next((self.nodes[link.word(2)].name for link in self.leaving[node.word(0)]), None)

    def junction(self, node: Line) -> Data:
        links = self.leaving[node.word(0)]
        unread = ["how its flow divides"] if len({link.word(2) for link in links}) > 1 else []
        unread += [f"{link.name}, which is no conduit" for link in links if link.section != "CONDUITS"]
        return self._node(node, unread, drains_to=self._below(node))

    def pipes(self) -> list[Data]:
        """Only those that gather runoff: the Rational Method does not hold below a pond."""
        held_back, waiting, found = set[str](), list(self.model.by_name("STORAGE")), []
        while waiting:
            if (node := waiting.pop()) not in held_back:
                held_back.add(node)
                waiting += [link.word(2) for link in self.leaving[node]]
        for link in self.model.sections["CONDUITS"]:
            ends = {"upper_end": self.nodes[link.word(1)].name, "lower_end": self.nodes[link.word(2)].name}
            if link.word(1) in held_back:
                if self.nodes[link.word(1)].section != "STORAGE":
                    self.skipped.append(
                        f"The conduit {link.name} as a storm sewer, since it lies below a pond"
                    )
                continue
            pipe = ends | {"acres": round(self.acres_at[link.word(1)], 4)}
            try:
                pipe |= self.parts.pipe(link)
            except NotUnderstood as what:
                self.skipped.append(f"As a storm sewer, {what}")
            found.append(pipe)
        return found


def place(model: Model, stage: Stage | None, before: Data | None = None) -> Placed:
    """It takes the place of that stage's nodes, and keeps everything else."""
    read, data = _Stage(model, stage), deepcopy(before or {"format": FORMAT})
    nodes = {
        "subcatchments": read.subcatchments(),
        "ponds": [read.pond(each) for each in model.sections["STORAGE"]],
        "junctions": [read.junction(each) for each in model.by_name("JUNCTIONS", "DIVIDERS").values()],
    }
    for key, rows in nodes.items():
        data[key] = [*(row for row in data.get(key) or [] if row.get("stage") != stage), *rows]
    points = {each["name"]: each for each in data.get("discharge_points") or []}
    outfalls = {each.name: {"name": each.name} for each in model.sections["OUTFALLS"]}
    data["discharge_points"] = list((outfalls | points).values())
    if nodes["subcatchments"]:
        read.assumed.append(TO_ASK)
    if any(read.leaving.values()):
        read.assumed.append("Conduits pass their flow on at once, and every outlet discharges freely.")
    if stage is not Stage.PRE and (pipes := read.pipes()):
        data["storm_sewers"] = data.get("storm_sewers", {}) | {"pipes": pipes}
        read.assumed.append(
            "Enter each pipe's runoff coefficient and inlet time, and the design storm's intensities."
        )
    return Placed(validate_plan(data), read.skipped, list(dict.fromkeys(read.assumed)))
