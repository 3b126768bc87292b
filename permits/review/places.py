"""Where comments stand on the drawings, from one plan version to the next."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.core.files import File

from casework.acts.context import ActContext
from casework.cases.models import Document
from casework.documents.sheets import OfDocument, SheetSet, sheets_in
from casework.documents.uploads import store
from drawings.annotating import write_marked
from drawings.comparing import matches
from drawings.frames import Point
from drawings.marks import Mark
from drawings.sandbox import Unreadable, run_in_sandbox
from permits.applications.models import Application
from permits.plans.submittal import Submittal, submittal_of
from permits.review.models import Comment

WHOLE_SET_UP_TO = 8 * 2**20  # bytes. Of a larger one, only the marked sheets are sent, so that mail takes it


class Placed(NamedTuple):
    comment: Comment
    on: OfDocument
    points: list[Point]

    @property
    def is_carried(self) -> bool:
        return self.on.document.pk != self.comment.drawing_id


def successors(application: Application, old: Document, submittal: Submittal) -> dict[int, OfDocument]:
    """Return what has become of each of its sheets in this submittal, by number."""
    if old in submittal.markable:
        replaced = (sheet for sheet in submittal.set_aside if sheet.on.document == old)
        own = {page.sheet.number: page for page in sheets_in([old])}
        return own | {sheet.on.sheet.number: sheet.latest.on for sheet in replaced}
    versions = application.plan_documents.filter(document=old).values("version")
    alongside = set(
        application.plan_documents.filter(version__in=versions).values_list("document", flat=True)
    )
    later = [
        page for page in submittal.pages if page.document.pk not in alongside and page.document.pk > old.pk
    ]
    found = matches(SheetSet(old).sheets(), [page.sheet for page in later]) if later else {}
    return {before + 1: later[after] for after, before in found.items()}


def where_made(comments: Iterable[Comment]) -> list[Placed]:
    """Return those that have a place, each on the sheet on which it was made."""
    found = []
    for comment in comments:
        drawing = comment.drawing and SheetSet(comment.drawing)
        if drawing and 0 < (comment.sheet or 0) <= len(drawing):
            on = OfDocument(drawing.document, drawing.sheet(comment.sheet or 0))
            found.append(Placed(comment, on, [(x, y) for x, y in comment.points]))
    return [place for place in found if not place.on.sheet.problem]


def placed(application: Application, comments: Iterable[Comment], submittal: Submittal) -> list[Placed]:
    """Return those that stand on this submittal. An open comment follows its sheet into a later issue."""
    found, followed = [], dict[Document, dict[int, OfDocument]]()
    for comment, made_on, points in where_made(comments):
        old, was = made_on
        if comment.closed_on:
            on = made_on if old in submittal.markable else None
        else:
            if old not in followed:
                followed[old] = successors(application, old, submittal)
            on = followed[old].get(was.number)
        if on and not on.sheet.problem:
            across, down = on.sheet.width / was.width, on.sheet.height / was.height
            found.append(Placed(comment, on, [(x * across, y * down) for x, y in points]))
    return found


def _left_out(comments: Sequence[Comment], places: list[Placed]) -> list[Comment]:
    have_a_place = {each.comment for each in places}
    return [each for each in comments if each not in have_a_place]


def on_the_latest_plan(application: Application, comments: Sequence[Comment]) -> list[Placed]:
    """A comment whose sheet is gone stays on the sheet on which it was made. It reads every sheet that it
    needs, so a form calls it before its act locks the case."""
    marked = {each.drawing for each in comments if each.drawing}
    latest = submittal_of(application.plan if marked else None)
    if gone := marked - set(latest.markable):
        for document in {*gone, *latest.markable}:
            SheetSet(document).read_all()
    elif len(latest.drawings) > 1:
        for document in latest.drawings:
            SheetSet(document).read_all()
    found = placed(application, comments, latest)
    found += where_made(_left_out(comments, found))
    return sorted(found, key=lambda each: (each.on.document.pk, each.on.sheet.number, each.comment.number))


def _marked_up(document: Document, on_it: list[Placed]) -> Document:
    drawing, wanted = SheetSet(document), {each.on.sheet.number for each in on_it}
    sheets = {
        each.number: str(each)
        for each in drawing.sheets()
        if each.number in wanted or (document.size <= WHOLE_SET_UP_TO and not each.problem)
    }
    marks = [
        Mark(on.sheet.number, comment.shape, points, comment.in_full, comment.number, comment.by.name)
        for comment, on, points in on_it
    ]
    with TemporaryDirectory() as folder:
        run_in_sandbox(write_marked, drawing.pdf, target := Path(folder, "marked"), sheets, marks)
        with target.open("rb") as file:
            return store(File(file, f"Marked up {Path(document.name).stem[:200]}.pdf"))


def mark_up(ctx: ActContext, places: list[Placed]) -> list[Document]:
    """A copy of each drawing that has comments. One that cannot be made never holds up the letter."""
    copies = []
    for document, on_it in groupby(places, lambda each: each.on.document):
        document.refresh_from_db()  # it may have been sealed since its sheets were read
        try:
            copies.append(_marked_up(document, list(on_it)))
            copies[-1].made_from.add(document)
            ctx.attach(copies[-1], "Sheets with the Village Engineer's comments")
        except Unreadable as why:
            ctx.effects.append(f"The letter names each sheet, but encloses no marked-up {document}. {why}")
    return copies


def by_sheet(comments: Sequence[Comment], places: list[Placed]) -> list[tuple[str, list[Comment]]]:
    """As a letter lists them."""
    several = len({each.on.document for each in places}) > 1
    groups = [
        (f"{on.sheet}, in {on.document}" if several else str(on.sheet), [each.comment for each in on_it])
        for on, on_it in groupby(places, lambda each: each.on)
    ]
    general = _left_out(comments, places)
    return [("General" if groups else "", general), *groups] if general else groups
