"""SWMM's storage units, outlets and conduits. What the plan data cannot describe raises `NotUnderstood`."""

from math import atan, degrees
from typing import Any

from standards.importers.swmm.model import CFS, Line, Model

Data = dict[str, Any]
STAGES_OF_A_FORMULA = 10


class NotUnderstood(Exception):
    pass


class Hydraulics:
    def __init__(self, model: Model) -> None:
        self.model, self.feet = model, model.feet
        self.nodes = model.by_name("JUNCTIONS", "OUTFALLS", "STORAGE", "DIVIDERS")
        self.sections = model.by_name("XSECTIONS")
        self.by_elevation = model.option("LINK_OFFSETS", "DEPTH") == "ELEVATION"

    def _level(self, link: Line, end: int, at: int) -> float:
        """Of the link, at its first or its second node."""
        floor = self.nodes[link.word(end)].figure(1)
        return round(
            self.feet * (link.figure(at, floor) if self.by_elevation else floor + link.figure(at, 0)), 3
        )

    def _section(self, link: Line, *shapes: str) -> Line:
        section = self.sections.get(link.word(0))
        if section is None or section.word(1) not in shapes:
            raise NotUnderstood(
                f"the shape of {link.name}, {section.word(1) if section else 'which is not given'}"
            )
        return section

    def _inches(self, section: Line, at: int) -> float:
        return round(section.figure(at) * self.feet * 12, 2)

    def storage(self, unit: Line) -> Data:
        floor, deep = unit.figure(1), unit.figure(2)
        if unit.word(4) == "TABULAR":
            areas, seepage_at = self.model.curve(unit.word(5)), 8
            areas = [(0, 0), *areas] if areas and areas[0][0] > 0 else areas
        elif unit.word(4) == "FUNCTIONAL" and 0 <= unit.figure(6) < 10 and deep > 0:
            depths = (
                [deep * step / STAGES_OF_A_FORMULA for step in range(STAGES_OF_A_FORMULA + 1)]
                if unit.figure(6)
                else [0, deep]
            )
            areas, seepage_at = (
                [(each, unit.figure(5) * each ** unit.figure(6) + unit.figure(7)) for each in depths],
                10,
            )
        else:
            raise NotUnderstood(f"the shape of its storage, {unit.word(4)}")
        stages = [
            {"elevation_ft": round((floor + depth) * self.feet, 3), "area_sf": round(area * self.feet**2, 1)}
            for depth, area in areas
        ]
        # One figure is a rate. Of three, it is the second.
        rate = unit.figure(seepage_at + (len(unit.words) > seepage_at + 1), 0) / (
            25.4 if self.model.is_metric else 1
        )
        start = (
            {"start_elevation_ft": round((floor + unit.figure(3)) * self.feet, 3)} if unit.figure(3) else {}
        )
        return {
            "stages": stages,
            "outlets": [{"type": "exfiltration", "rate_in_per_h": round(rate, 4)}] if rate else [],
            **start,
        }

    def outlet(self, link: Line) -> Data:
        if link.section == "PUMPS":
            raise NotUnderstood(f"the pump {link.name}")
        read = {
            "ORIFICES": self._orifice,
            "WEIRS": self._weir,
            "OUTLETS": self._rating,
            "CONDUITS": self._culvert,
        }[link.section]
        return {"name": link.name, **read(link)}

    def _orifice(self, link: Line) -> Data:
        section = self._section(link, "CIRCULAR", "RECT_CLOSED")
        size = {"diameter_in": self._inches(section, 2)}
        if section.word(1) == "RECT_CLOSED":
            size = {"height_in": self._inches(section, 2), "width_in": self._inches(section, 3)}
        kind = "riser" if link.word(3) == "BOTTOM" else "orifice"
        return {"type": kind, "invert_ft": self._level(link, 1, 4), "coefficient": link.figure(5), **size}

    def _weir(self, link: Line) -> Data:
        if link.word(3) not in ("TRANSVERSE", "V-NOTCH", "TRAPEZOIDAL"):
            raise NotUnderstood(f"the {link.word(3).lower()} weir {link.name}")
        section = self._section(link, "RECT_OPEN", "TRIANGULAR", "TRAPEZOIDAL")
        high, wide = (section.figure(at) * self.feet for at in (2, 3))
        weir = {
            "invert_ft": self._level(link, 1, 4),
            "coefficient": round(link.figure(5) * self.feet**0.5, 3),
            "rise_ft": round(high, 3),
        }
        if link.word(3) == "V-NOTCH" and high > 0:
            return weir | {"type": "v_notch", "angle_deg": round(2 * degrees(atan(wide / 2 / high)), 2)}
        sides = (section.figure(4, 0) + section.figure(5, 0)) / 2 if link.word(3) == "TRAPEZOIDAL" else 0
        if sides > 0:
            return weir | {
                "type": "v_notch",
                "angle_deg": round(2 * degrees(atan(sides)), 2),
                "length_ft": round(wide, 3),
                "crest_coefficient": weir["coefficient"],
                "coefficient": round(link.figure(8, link.figure(5)) * self.feet**0.5, 3),
            }
        return weir | {"type": "weir", "length_ft": round(wide, 3), "end_contractions": link.figure(7, 0)}

    def _rating(self, link: Line) -> Data:
        if not link.word(4).startswith("TABULAR"):
            raise NotUnderstood(f"the formula of the outlet {link.name}")
        crest, cfs = self._level(link, 1, 3), CFS[self.model.units]
        points = [
            {"elevation_ft": round(crest + head * self.feet, 3), "flow_cfs": round(flow * cfs, 4)}
            for head, flow in self.model.curve(link.word(5))
        ]
        return {"type": "rating", "points": points}

    def _barrel(self, link: Line) -> tuple[Line, Data]:
        section = self._section(link, "CIRCULAR")
        return section, {
            "diameter_in": self._inches(section, 2),
            "length_ft": round(link.figure(3) * self.feet, 2),
            "n": link.figure(4),
        }

    def _culvert(self, link: Line) -> Data:
        section, barrel = self._barrel(link)
        levels = {"invert_ft": self._level(link, 1, 5), "outlet_invert_ft": self._level(link, 2, 6)}
        if levels["outlet_invert_ft"] > levels["invert_ft"]:
            raise NotUnderstood(f"the conduit {link.name}, which runs uphill")
        return {"type": "culvert", "count": section.figure(6, 1), **levels, **barrel}

    def pipe(self, link: Line) -> Data:
        section, barrel = self._barrel(link)
        fall = self._level(link, 1, 5) - self._level(link, 2, 6)
        if section.figure(6, 1) != 1 or not 0 <= fall < barrel["length_ft"]:
            raise NotUnderstood(
                f"the conduit {link.name}, which has several barrels or does not run downhill"
            )
        return barrel | {"slope": round(fall / barrel["length_ft"], 6)}
