"""Reading the marks that people made on a PDF in another program. Call this through `run_in_sandbox`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from pypdf import PdfReader
from pypdf.generic import DictionaryObject

from drawings.annotating import OWN_NAME_PREFIX
from drawings.appearances import words_of
from drawings.flattening import is_seen
from drawings.frames import Frame, Point
from drawings.marks import MOST_POINTS, Mark, Shape
from drawings.pages import SHX_AUTHOR, repaired_copy
from drawings.pdf_objects import (
    annotations_of,
    dictionary_in,
    entry_in,
    frame_of,
    list_in,
    parse_pdf,
    points_in,
    rectangle_of,
    text_in,
)

NOT_COMMENTS = ("/Link", "/Popup", "/Widget", "/Watermark", "/PrinterMark", "/Screen", "/3D")
ALSO_HERE = "The comment before this one applies here too."


def _shape_of(annotation: DictionaryObject, frame: Frame) -> tuple[Shape, list[Point]]:
    subtype = entry_in(annotation, "/Subtype")
    left, top, right, bottom = frame.box_on_sheet(rectangle_of(annotation))
    vertices = [point for key in ("/L", "/Vertices", "/CL") for point in points_in(annotation, key)]
    points = [frame.to_sheet(point) for point in vertices[:MOST_POINTS]]
    if subtype == "/Text":
        return Shape.PIN, [((left + right) / 2, (top + bottom) / 2)]
    if subtype == "/FreeText" and len(points) > 1:  # a callout, whose line starts at what it points to
        return Shape.ARROW, [points[-1], points[0]]
    if subtype == "/Line" and len(points) == 2:
        ends = list_in(annotation, "/LE")
        return Shape.ARROW, points[:: -1 if ends[1:] == ["/None"] and "Arrow" in ends[0] else 1]
    is_cloudy = entry_in(dictionary_in(annotation, "/BE"), "/S") == "/C"
    return Shape.CLOUD if is_cloudy else Shape.BOX, [(left, top), (right, bottom)]


def _is_a_comment(annotation: DictionaryObject) -> bool:
    return entry_in(annotation, "/Subtype") not in NOT_COMMENTS and text_in(annotation, "/T") != SHX_AUTHOR


def _is_grouped(annotation: DictionaryObject) -> bool:
    return bool(entry_in(annotation, "/RT") == "/Group")


class Threads:
    """One page's annotations, each with those that answer it or are grouped with it."""

    def __init__(self, annotations: Sequence[DictionaryObject]) -> None:
        self.firsts: list[DictionaryObject] = []
        self._answers: dict[int, list[DictionaryObject]] = defaultdict(list)
        parents: dict[int, int] = {}
        on_page = set(map(id, annotations))
        for annotation in annotations:
            parent = ancestor = id(entry_in(annotation, "/IRT"))
            while ancestor in parents:
                ancestor = parents[ancestor]
            if parent in on_page and ancestor != id(annotation):  # a ring of replies must start somewhere
                parents[id(annotation)] = parent
                self._answers[parent].append(annotation)
            else:
                self.firsts.append(annotation)

    def _is_canceled(self, annotation: DictionaryObject) -> bool:
        """Say whether its latest review status is Cancelled. Each status may answer the one before."""
        status, waiting = "", list(self._answers[id(annotation)])
        for answer in waiting:
            if state := text_in(answer, "/State").removeprefix("/"):
                status = status if state in ("Marked", "Unmarked") else state
                waiting += self._answers[id(answer)]
        return status == "Cancelled"

    def thread_of(self, annotation: DictionaryObject) -> Iterator[DictionaryObject]:
        """Yield an annotation and all that hangs on it, without statuses and what was canceled."""
        if "/State" not in annotation and not self._is_canceled(annotation):
            yield annotation
            for answer in self._answers[id(annotation)]:
                yield from self.thread_of(answer)


def _marks_of(
    thread: Sequence[DictionaryObject], sheet: int, frame: Frame, reader: PdfReader
) -> Iterator[Mark]:
    """Yield a mark for each of a thread's places. The first has the words, and a group's words come once."""
    first, *rest = thread
    places = [first, *filter(_is_grouped, rest)]
    replies = [reply for reply in rest if not _is_grouped(reply)]
    places = [place for place in places if is_seen(place, reader)]
    is_ours = text_in(first, "/NM").startswith(OWN_NAME_PREFIX)
    if not places or (is_ours and not replies):
        return
    opening = (
        [f"About {text_in(first, '/Subj').lower()}:"] if is_ours else dict.fromkeys(map(words_of, places))
    )
    text = "\n".join(filter(None, [*opening, *map(words_of, replies)]))
    author = text_in(replies[0] if is_ours else first, "/T")
    for place in places:
        yield Mark(sheet, *_shape_of(place, frame), text, author=author)
        text = text and ALSO_HERE


def read_marks(source: Path) -> list[Mark]:
    """Return what people have marked, without hidden and canceled marks or the portal's own."""
    marks: list[Mark] = []
    with repaired_copy(source) as file, parse_pdf(file) as reader:
        for number, page in enumerate(reader.pages, 1):
            threads = Threads(list(filter(_is_a_comment, annotations_of(page))))
            for first in threads.firsts:
                if thread := list(threads.thread_of(first)):
                    marks += _marks_of(thread, number, frame_of(page), reader)
    return marks
