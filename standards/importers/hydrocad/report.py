"""A HydroCAD report or project file, read into its storms and nodes."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import IO

from standards.importers.hydrocad.lines import page_of
from standards.importers.hydrocad.links import read_link
from standards.importers.hydrocad.nodes import MOST_NODES, OUTFLOWS, Key, Node, Report, method_of
from standards.importers.hydrocad.ponds import read_pond
from standards.importers.hydrocad.printouts import printouts_in, separate_models
from standards.importers.hydrocad.project import is_project, read_project
from standards.importers.hydrocad.reaches import read_reach
from standards.importers.hydrocad.results import FLOW, ROUTED, flow_of, inflow_acres
from standards.importers.hydrocad.subcatchments import read_subcatchment
from standards.importers.hydrocad.summaries import Event, Summary, summaries_in
from standards.importers.notes import Notes
from standards.importers.report_text import PageText, is_pdf, pdf_pages, plain_text
from standards.problems import refusal

READERS = {"Subcatchment": read_subcatchment, "Pond": read_pond, "Link": read_link, "Reach": read_reach}


def read_report(file: IO[bytes]) -> Report:
    if is_pdf(file):
        return read_pages(pdf_pages(file)[0])
    text = plain_text(file)
    return read_project(text) if is_project(text) else _report(summaries_in({0: text}), {})


def read_pages(pages: Sequence[PageText]) -> Report:
    """Read the models in a PDF, and pass over whatever else it holds."""
    if "" in pages and not any(text and text.strip() for text in pages):
        raise refusal(
            "The PDF has no text, so it is probably a scan. Print the report to PDF straight from HydroCAD."
        )
    printouts = printouts_in(pages)
    texts = {number: text for printout in printouts for number, text in printout.pages.items()}
    return _report(*separate_models(summaries_in(texts), printouts))


def _report(summaries: list[Summary], dividers: dict[str, str]) -> Report:
    notes = Notes()
    if not summaries:
        raise refusal(
            'No "Summary for Subcatchment" or "Summary for Pond" was found. Either this is not a HydroCAD '
            "report with node summaries, or it is a scan whose text is garbled."
        )
    by_node: dict[Key, dict[Event | None, Summary]] = {}
    for summary in summaries:
        storms = by_node.setdefault((summary.project, summary.id), {})
        if storms.setdefault(summary.event, summary) != summary:
            raise refusal(
                f"The report has two different summaries of {summary.kind} {summary.id} ({summary.name}) for "
                "one storm. If it holds two models, give each its own project name, or import them one at a "
                "time."
            )
    if len(by_node) > MOST_NODES:
        raise refusal(f"The report has more than {MOST_NODES:,} nodes.")
    method = method_of([summary.event for summary in summaries], notes)
    return Report(
        method,
        {key: _node(key, list(storms.values()), notes) for key, storms in by_node.items()},
        notes,
        dividers,
    )


def _node(key: Key, summaries: list[Summary], report_notes: Notes) -> Node:
    """Return a node from its summaries.

    Every storm's is read, since a tailwater or an added line may be in only one.
    """
    first = summaries[0]
    node = Node(key, first.kind, first.name, {}, acres=inflow_acres(first.lines), page=first.page)
    node.is_undescribed = first.kind == "Pond" and any("Not Described" in line for line in first.lines)
    notes, reader = Notes().on(str(node)), read_link if node.is_undescribed else READERS[first.kind]
    node.data = reader(first.lines, notes)
    for summary in summaries[1:]:
        if reader(summary.lines, notes) != node.data:
            where = page_of(summary.lines[0]) if summary.lines else ""
            notes.gap(f"its inputs{where} differ from those of its first summary")
    for summary in summaries:
        _flows(node, summary, notes)
    if covers := node.data.get("covers"):
        node.acres = Decimal(sum(cover["acres"] for cover in covers))
    notes.unread[:] = _once_each(notes.unread)
    node.settle(notes)
    report_notes.skipped += _once_each(notes.skipped)
    report_notes.assumed += _once_each(notes.assumed)
    return node


def _once_each(notes: list[str]) -> list[str]:
    """Return the notes without repeats, each with the first page on which it stands.

    A report repeats a node for each storm.
    """
    first: dict[str, str] = {}
    for note in notes:
        first.setdefault(re.sub(r' on page \d+|OutFlow Max[^"]*', "", note), note)
    return list(first.values())


def _flows(node: Node, summary: Summary, notes: Notes) -> None:
    """Put one storm's flows and routes on the node.

    Its claim is what leaves over the surface. A pond's Outflow also counts what soaks away.
    """
    flows, last = {}, "primary"
    for line in summary.lines:
        if flow := FLOW.match(line):
            last = flow[1].lower()
            if last == "runoff" or (last, node.kind) == ("outflow", "Reach"):
                last = "primary"
            flows[last] = flow_of(flow)
        elif routed := ROUTED.match(line):
            node.routes[last] = (summary.project, routed[1])
    if not flows:
        notes.skip("its results, which could not be read")
    elif summary.event and (storm := summary.event.years):
        node.claim_pages[storm] = summary.page
        surface = [flows[way] for way in OUTFLOWS if way in flows]
        node.claims[storm] = {
            "peak_cfs": sum(flow.peak_cfs for flow in surface),
            "volume_acft": sum(flow.volume_acft for flow in surface),
        }
        for way, by_storm in (("inflow", node.inflows), ("primary", node.primary)):
            if way in flows:
                by_storm[storm] = flows[way]
