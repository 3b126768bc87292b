"""A HydroCAD project file (.hcp). It holds inputs only, in feet and seconds."""

import re
from decimal import Decimal

from standards.importers.hydrocad.nodes import MOST_NODES, OUTFLOWS, Node, Report, method_of
from standards.importers.hydrocad.project_ponds import read_project_pond
from standards.importers.hydrocad.project_subcatchments import Timing, read_project_subcatchment
from standards.importers.hydrocad.project_text import Section, sections_in
from standards.importers.hydrocad.reaches import read_project_reach
from standards.importers.hydrocad.summaries import Event
from standards.importers.notes import Notes
from standards.problems import refusal

KINDS = {"Subcat": "Subcatchment", "Pond": "Pond", "Reach": "Reach", "Link": "Link"}
# How the model is drawn, stepped and reported, and the private folder that it was saved in.
IGNORED_SETTINGS = """CalcUnits InputUnits ReportUnits LargeAreas Source Path View GridShow GridSnap
    TimeSpan TimeInc SubIntervals MaxGraph PondMethod ReachMethod InitialTW RainEvent"""
NO_RESULTS = (
    "A project file holds no results, so the claimed flows at each discharge point are still to be entered, "
    "or imported from its report"
)


def is_project(text: str) -> bool:
    return bool(re.match(r"[\ufeff\s]*\[HydroCAD\][ \t]*(\r|\n|$)", text, re.I))


def read_project(text: str) -> Report:
    (header, *sections), notes = sections_in(text), Notes()
    if (units := header.text("FileUnits")) not in ("English", ""):
        raise refusal(
            f'The project file is in "{units}" units, which the portal cannot read. Import its report.'
        )
    listed = [section for section in sections if section.name == "NODE"]
    if not 0 < len(listed) <= MOST_NODES:
        raise refusal(f"The project file has {len(listed):,} nodes. It needs from 1 to {MOST_NODES:,}.")
    notes.skip(NO_RESULTS)
    project = header.text("Name")
    timing = Timing(header.number("P2", 12), header.number("MinTc", Decimal(1) / 60))
    moisture = header.text("AMC")
    _settings(header, notes)
    events = [_event(section, moisture, notes) for section in sections if section.name == "EVENT"]
    report = Report(method_of([event for event in events if event], notes), {}, notes)
    for section in sections:
        if section.name not in ("NODE", "EVENT"):
            notes.skip(f"The section [{section.name}] on line {section.line}")
    for section in listed:
        node = _node(section, project, timing, notes)
        if node and report.nodes.setdefault(node.key, node) is not node:
            raise refusal(f'The project file has two nodes numbered "{node.key[1]}". Renumber one.')
    return report


def _settings(header: Section, notes: Notes) -> None:
    for key, usual in (("RunoffMethod", "SCS TR-20"), ("UH", "SCS")):
        if (method := header.text(key)) not in (usual, ""):
            notes.skip(f'The method "{method}". The portal recomputes with the NRCS unit hydrograph')
    header.forget(*IGNORED_SETTINGS.split())
    for setting in header.left_over():
        notes.skip(f"The setting {setting}")


def _event(section: Section, moisture: str, notes: Notes) -> Event | None:
    moisture = section.text("AMC") or moisture
    name, storm = section.text("RainEvent"), section.text("StormType")
    depth_in, hours = section.number("StormDepth", 12), section.number("StormDurat", Decimal(1) / 3600)
    for setting in section.left_over():
        notes.skip(f'{setting}, of the event "{name}"')
    if depth_in is None:
        notes.skip(f'The event "{name}", which has no depth')
        return None
    event = Event(storm, name, Decimal(f"{float(depth_in):.4g}"), moisture and f"AMC={moisture}")
    return event if hours in (None, event.hours) else event._replace(name=f"{hours:f} hrs {name}")


def _node(section: Section, project: str, timing: Timing, project_notes: Notes) -> Node | None:
    number, kind = section.text("Number"), section.text("Type")
    if kind not in KINDS or not number:
        project_notes.skip(f'The node on line {section.line}, of the type "{kind}"')
        return None
    node = Node((project, number), KINDS[kind], section.text("Name") or number, {})
    notes = Notes(f"{node}: ", project_notes.skipped, project_notes.assumed)
    node.routes = {
        way: (project, to) for way, to in zip(OUTFLOWS, section.all("Outflow"), strict=False) if to
    }
    section.forget("XYPos", "LargeAreas", "Notes")
    node.is_undescribed = kind == "Pond" and not section.parts
    if kind == "Subcat":
        node.data = read_project_subcatchment(section, timing, notes)
    elif kind == "Pond" and section.parts:
        node.data = read_project_pond(section, notes)
    elif kind == "Reach":
        node.data = read_project_reach(section, notes)
    for part in (section, *section.parts):
        for setting in part.left_over():
            notes.gap(setting)
    node.settle(notes)
    return node
