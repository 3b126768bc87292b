"""A SWMM link as a pond's outlet, a reach or a storm sewer."""

from math import atan, degrees

from standards.importers.notes import Notes
from standards.importers.swmm.model import Data, Line, Model, NotUnderstood
from standards.importers.swmm.ratings import Weir, outlet_rating, rating

ROUND = ("CIRCULAR",)
CULVERT_SHAPES = {"RECT_CLOSED": "box", "ARCH": "arch", "HORIZ_ELLIPSE": "ellipse", "VERT_ELLIPSE": "ellipse"}
CHANNELS = ("RECT_OPEN", "TRAPEZOIDAL", "TRIANGULAR")
# SWMM's codes for a culvert's inlet, by HDS-5's entrance loss for that inlet. A code of 0 names none.
INLET_CODES = {
    0: (0,),
    0.2: (2, 3, 7, 8, 12, 13, 15, 16, 31, 32, 34, 35),
    0.4: (9,),
    0.5: (1, 4, 10, 14, 30, 33, 36, 45),
    0.7: (5, 11, 37, 46),
    0.9: (6, 38, 39, 42, 47),
}
ENTRANCE_LOSSES = {code: loss for loss, codes in INLET_CODES.items() for code in codes}


def outlet_of(model: Model, link: Line, top_ft: float, tailwater_ft: float, notes: Notes) -> Data:
    """Return the link as an outlet of a pond that has this top and this tailwater."""
    match link.section:
        case "ORIFICES":
            return _orifice(model, link)
        case "CONDUITS":
            return culvert_of(model, link, notes)
        case "OUTLETS":
            return outlet_rating(model, link, top_ft, tailwater_ft)
        case "WEIRS":
            weir = Weir(model, link)
            if not weir.needs_table(top_ft):
                return _weir(weir)
            notes.assume(f"the weir {link.name} is a rating table, made with SWMM's own equation")
            return weir.table(top_ft, tailwater_ft)
    raise NotUnderstood(f"the pump {link.name}")


def has_flap_gate(model: Model, link: Line) -> bool:
    if link.section == "CONDUITS":
        return link.word(0) in model.losses and model.losses[link.word(0)].word(4) == "YES"
    return link.word(7 if link.word(4).startswith("FUNCTIONAL") else 6) == "YES"


def flow_limit_cfs(model: Model, link: Line) -> float:
    """Return a conduit's MaxFlow, or 0 if it has none. Dynamic wave routing applies it to each barrel."""
    if link.section != "CONDUITS" or link.figure(8, 0) <= 0:
        return 0
    section = model.cross_sections.get(link.word(0))
    return link.figure(8) * model.cfs * (section.figure(6, 1) if section and model.has_backwater else 1)


def limit_of(model: Model, link: Line) -> Data:
    """Return an outlet that passes the conduit's flow limit at any level."""
    return rating(model.invert_ft(link), [0, 1], lambda _: flow_limit_cfs(model, link))


def culvert_of(model: Model, link: Line, notes: Notes) -> Data:
    section, barrel = _barrel(model, link, *CULVERT_SHAPES)
    levels = {"invert_ft": model.invert_ft(link), "outlet_invert_ft": model.invert_ft(link, 2)}
    if levels["outlet_invert_ft"] > levels["invert_ft"]:
        raise NotUnderstood(f"the conduit {link.name}, which runs uphill")
    losses = model.losses.get(link.word(0))
    entrance, at_exit, along = (losses.figure(at, 0) if losses else 0 for at in (1, 2, 3))
    if along or at_exit > 1:  # a culvert here always loses one velocity head at its exit, and no more
        raise NotUnderstood(f"the losses along and below the conduit {link.name}")
    if (inlet := ENTRANCE_LOSSES.get(int(section.figure(7, 0)))) is None:
        raise NotUnderstood(f"the culvert code of {link.name}")
    if inlet > entrance:
        entrance = inlet
        notes.assume(f"the culvert {link.name} has an entrance loss of {inlet}, from its culvert code")
    elif not entrance:
        notes.assume(f"the culvert {link.name} has no entrance loss, as in the model. A square edge has 0.5")
    return {"type": "culvert", "count": section.figure(6, 1), "entrance_loss": entrance, **levels, **barrel}


def pipe_of(model: Model, link: Line) -> Data:
    section, barrel = _barrel(model, link)
    fall = model.invert_ft(link) - model.invert_ft(link, 2)
    if section.figure(6, 1) != 1 or not 0 <= fall < barrel["length_ft"]:
        raise NotUnderstood(f"the conduit {link.name}, which has several barrels or does not run downhill")
    return barrel | {"slope": round(fall / barrel["length_ft"], 6)}


def _inches(model: Model, section: Line, at: int) -> float:
    return round(section.figure(at) * model.feet * 12, 2)


def reach_of(model: Model, link: Line) -> Data:
    """Return a round pipe or an open channel as a reach."""
    section, reach = _barrel(model, link, *CHANNELS)
    fall = model.invert_ft(link) - model.invert_ft(link, 2)
    if section.figure(6, 1) != 1 or not 0 < fall < reach["length_ft"]:
        raise NotUnderstood(f"the conduit {link.name}, which has several barrels or does not run downhill")
    return reach | {"slope": float(f"{fall / reach['length_ft']:.4g}")}


def _barrel(model: Model, link: Line, *others: str) -> tuple[Line, Data]:
    """Return a conduit's cross section, which is round or one of these others, and its size and roughness as
    plan data."""
    section = model.cross_section(link, *ROUND, *others)
    if not 0 < link.figure(4) <= 1:
        raise NotUnderstood(f"the roughness of {link.name}, {link.figure(4):g}")
    size = _channel(model, section) if section.word(1) in CHANNELS else _closed(model, section)
    return section, size | {"length_ft": round(link.figure(3) * model.feet, 2), "n": link.figure(4)}


def _closed(model: Model, section: Line) -> Data:
    if section.word(1) in ROUND:
        return {"diameter_in": _inches(model, section, 2)}
    shape = CULVERT_SHAPES[section.word(1)]
    if section.figure(3, 0) <= 0 or (shape != "box" and section.figure(4, 0)):
        raise NotUnderstood(f"the size of {section.name}, which needs a height and a width, and no size code")
    return {"shape": shape, "height_in": _inches(model, section, 2), "width_in": _inches(model, section, 3)}


def _channel(model: Model, section: Line) -> Data:
    depth, width, side_slope = section.figure(2), section.figure(3, 0), 0.0
    if section.word(1) == "TRIANGULAR":  # its width is at the top
        width, side_slope = 0, width / 2 / depth
    elif section.word(1) == "TRAPEZOIDAL":
        side_slope = (section.figure(4, 0) + section.figure(5, 0)) / 2
    if min(width, side_slope) < 0 or not (width or side_slope):
        raise NotUnderstood(f"the size of {section.name}, which has no width")
    return {
        "bottom_width_ft": round(width * model.feet, 3),
        "side_slope": round(side_slope, 3),
        "depth_ft": round(depth * model.feet, 3),
    }


def _orifice(model: Model, link: Line) -> Data:
    section = model.cross_section(link, *ROUND, "RECT_CLOSED")
    if link.word(3) not in ("SIDE", "BOTTOM"):
        raise NotUnderstood(f"the type of the orifice {link.name}")
    size = {"diameter_in": _inches(model, section, 2)}
    if section.word(1) == "RECT_CLOSED":
        size = {"height_in": _inches(model, section, 2), "width_in": _inches(model, section, 3)}
    kind = "riser" if link.word(3) == "BOTTOM" else "orifice"
    return {"type": kind, "invert_ft": model.invert_ft(link), "coefficient": link.figure(5), **size}


def _weir(weir: Weir) -> Data:
    coefficient, length_ft = round(weir.coefficient, 3), round(weir.length, 3)
    outlet = {"invert_ft": weir.crest_ft, "coefficient": coefficient, "rise_ft": round(weir.height, 3)}
    if not weir.side_slope:
        return outlet | {"type": "weir", "length_ft": length_ft, "end_contractions": weir.contractions}
    notch = outlet | {"type": "v_notch", "angle_deg": round(2 * degrees(atan(weir.side_slope)), 2)}
    if weir.kind == "V-NOTCH":
        return notch
    sides = round(weir.side_coefficient, 3)
    return notch | {"length_ft": length_ft, "crest_coefficient": coefficient, "coefficient": sides}
