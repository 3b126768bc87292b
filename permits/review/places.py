"""Where comments stand on the drawings, from one plan version to the next."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.core.files import File

from casework.acts.context import ActContext
from casework.cases.models import Document
from casework.documents.sheets import DocumentSheet, SheetSet, sheets_in
from casework.documents.uploads import store
from drawings.annotating import write_marked
from drawings.comparing import matches
from drawings.frames import Point
from drawings.marks import Mark
from drawings.sandbox import Unreadable, run_in_sandbox
from ordinance.names import NAMES
from permits.applications.models import Application
from permits.plans.submittal import Submittal, submittal_of
from permits.review.models import Comment

WHOLE_SET_UP_TO = 8 * 2**20  # bytes. Of a larger one, only the marked sheets are sent, so that mail takes it


class PlacedComment(NamedTuple):
    """A comment, with the sheet and the points at which it is shown."""

    comment: Comment
    on: DocumentSheet
    points: list[Point]

    @property
    def is_carried(self) -> bool:
        """Say whether it has followed its sheet into a later drawing."""
        return self.on.document.pk != self.comment.drawing_id


def sheet_successors(
    application: Application, old: Document, submittal: Submittal
) -> dict[int, DocumentSheet]:
    """Return what has become of each sheet of an old drawing in this submittal, by the sheet's number."""
    if old in submittal.markable:
        replaced = (sheet for sheet in submittal.set_aside if sheet.on.document == old)
        own_pages = {page.sheet.number: page for page in sheets_in([old])}
        return own_pages | {sheet.on.sheet.number: sheet.latest.on for sheet in replaced}
    versions = application.plan_documents.filter(document=old).values("version")
    alongside = set(
        application.plan_documents.filter(version__in=versions).values_list("document", flat=True)
    )
    later = [
        page for page in submittal.pages if page.document.pk not in alongside and page.document.pk > old.pk
    ]
    matched = matches(SheetSet(old).sheets(), [page.sheet for page in later]) if later else {}
    return {before + 1: later[after] for after, before in matched.items()}


def original_places(comments: Iterable[Comment]) -> list[PlacedComment]:
    """Return the comments that have a place, each on the sheet on which it was made."""
    places = []
    for comment in comments:
        drawing = comment.drawing and SheetSet(comment.drawing)
        if drawing and 0 < (comment.sheet or 0) <= len(drawing):
            on = DocumentSheet(drawing.document, drawing.sheet(comment.sheet or 0))
            places.append(PlacedComment(comment, on, [(x, y) for x, y in comment.points]))
    return [place for place in places if not place.on.sheet.problem]


def place_comments(
    application: Application, comments: Iterable[Comment], submittal: Submittal
) -> list[PlacedComment]:
    """Return the comments that stand on this submittal. An open comment follows its sheet into a later
    issue."""
    places, followed = [], dict[Document, dict[int, DocumentSheet]]()
    for comment, made_on, points in original_places(comments):
        old, was = made_on
        if comment.closed_on:
            on = made_on if old in submittal.markable else None
        else:
            if old not in followed:
                followed[old] = sheet_successors(application, old, submittal)
            on = followed[old].get(was.number)
        if on and not on.sheet.problem:
            across, down = on.sheet.width / was.width, on.sheet.height / was.height
            places.append(PlacedComment(comment, on, [(x * across, y * down) for x, y in points]))
    return places


def _unplaced(comments: Sequence[Comment], places: list[PlacedComment]) -> list[Comment]:
    have_a_place = {place.comment for place in places}
    return [comment for comment in comments if comment not in have_a_place]


def place_on_latest_plan(application: Application, comments: Sequence[Comment]) -> list[PlacedComment]:
    """Place the comments on the latest plan version, in the order of its sheets. One whose sheet is gone
    stays on the sheet on which it was made. This reads every sheet that it needs, so a form calls it before
    its act locks the case."""
    marked = {comment.drawing for comment in comments if comment.drawing}
    latest = submittal_of(application.plan if marked else None)
    if gone := marked - set(latest.markable):
        for document in {*gone, *latest.markable}:
            SheetSet(document).read_all()
    elif len(latest.drawings) > 1:
        for document in latest.drawings:
            SheetSet(document).read_all()
    places = place_comments(application, comments, latest)
    places += original_places(_unplaced(comments, places))
    return sorted(
        places, key=lambda place: (place.on.document.pk, place.on.sheet.number, place.comment.number)
    )


def _marked_up(document: Document, places: list[PlacedComment]) -> Document:
    """Store and return a copy of the drawing with these comments marked on it."""
    drawing, wanted = SheetSet(document), {place.on.sheet.number for place in places}
    sheets = {
        sheet.number: str(sheet)
        for sheet in drawing.sheets()
        if sheet.number in wanted or (document.size <= WHOLE_SET_UP_TO and not sheet.problem)
    }
    marks = [
        Mark(on.sheet.number, comment.shape, points, comment.in_full, comment.number, comment.by.name)
        for comment, on, points in places
    ]
    with TemporaryDirectory() as folder:
        run_in_sandbox(write_marked, drawing.pdf, target := Path(folder, "marked"), sheets, marks)
        with target.open("rb") as file:
            return store(File(file, f"Marked up {Path(document.name).stem[:200]}.pdf"))


def mark_up(ctx: ActContext, places: list[PlacedComment]) -> list[Document]:
    """Attach and return a marked-up copy of each drawing that has comments. One that cannot be made never
    holds up the letter."""
    copies = []
    for document, on_document in groupby(places, lambda place: place.on.document):
        document.refresh_from_db()  # it may have been sealed since its sheets were read
        try:
            copies.append(_marked_up(document, list(on_document)))
            copies[-1].made_from.add(document)
            ctx.attach(copies[-1], f"Sheets with the {NAMES.engineer}'s comments")
        except Unreadable as why:
            ctx.effects.append(f"The letter names each sheet, but encloses no marked-up {document}. {why}")
    return copies


def group_by_sheet(
    comments: Sequence[Comment], places: list[PlacedComment]
) -> list[tuple[str, list[Comment]]]:
    """Group the comments under their sheets' names, as a letter lists them. Those on no sheet come first."""
    several = len({place.on.document for place in places}) > 1
    groups = [
        (f"{on.sheet}, in {on.document}" if several else str(on.sheet), [place.comment for place in on_sheet])
        for on, on_sheet in groupby(places, lambda place: place.on)
    ]
    general = _unplaced(comments, places)
    return [("General" if groups else "", general), *groups] if general else groups
