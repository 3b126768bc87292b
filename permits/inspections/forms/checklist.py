"""What an inspection looks at: the site's own practices, and the permit's conditions."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from casework.cases.models import Document
from permits.applications.models import Application
from permits.inspections.conditions import lines_for
from permits.inspections.models import Inspection

ANSWERS = {"ok": "Satisfactory", "correct": "Needs corrective action", "skipped": "Not looked at"}
LINES_BEFORE_PERMIT = (
    "The land matches the maps before development",
    "The discharge points are where the plan shows them",
    "No land has been disturbed",
)
PERMIT_CONDITION_LINES = (
    "Erosion and sediment controls are in place and working (15-8-8(d)(12))",
    "The work follows the approved plan and schedule (15-8-8(d)(3))",
    "A copy of the plan is at the site (15-8-8(d)(13))",
    "The erosion log is up to date (15-8-8(d)(14))",
    "Neighbors, roads and drains are undamaged (15-8-8(d)(9), (16))",
)
EASEMENTS_LINE = "Easements are clear and can be reached (15-8-7(c)(1)d)"


class Checked(NamedTuple):
    """The inspector's answer on one line of the checklist."""

    what: str
    answer: str
    note: str = ""
    due_on: date | None = None
    reading: str = ""
    photographs: Sequence[Document] = ()


def corrective_action_text(line: Checked) -> str:
    """Return the text of the corrective action that a line calls for: its note, after the name of its
    practice if it has one."""
    return ": ".join([*line.what.rsplit(": ", 1)[:-1], line.note])


def photographs_by_line(inspection: Inspection) -> dict[str, list[int]]:
    """Return the ids of each line's photographs, without any that were struck."""
    not_struck = (
        {photograph.pk for photograph in inspection.photographs.all()} if inspection.pictured else set()
    )
    return {what: [pk for pk in ids if pk in not_struck] for what, ids in inspection.pictured.items()}


def checklist_for(application: Application) -> list[str]:
    """Return the lines to look at on this site: before a permit, during construction, or in maintenance."""
    if application.maintained_since:
        lines = [line.what for line in lines_for(application.current_practices)]
        return lines if application.is_listed else [*lines, EASEMENTS_LINE]
    if (permit := application.permit) is None:
        return list(LINES_BEFORE_PERMIT)
    return [
        *(f"{practice.name}: built as the plan shows" for practice in application.current_practices),
        *PERMIT_CONDITION_LINES,
        *(f"Special condition: {condition}" for condition in permit.decision.special_conditions),
    ]
