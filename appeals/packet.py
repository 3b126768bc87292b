"""The Commission's packet: the appeal, the decision, the findings and the exhibits as one bookmarked PDF."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from pypdf import PdfReader

from appeals.models import Appeal
from drawings.apart import Unreadable, apart
from drawings.binding import bind, count_pages
from somerset.core.cases.models import Audience, Document
from somerset.core.cases.photographs import printed
from somerset.core.notices.letters import pdf_of, print_now

MOST_BYTES, MOST_PAGES = 100 * 2**20, 1500
TITLE = "Hearing packet"


class Exhibit(NamedTuple):
    title: str
    document: Document
    is_letter: bool = False


def _exhibits(appeal: Appeal) -> Iterator[Exhibit]:
    if appeal.letter:
        yield Exhibit(f"The decision: {appeal.letter}", pdf_of(appeal.letter), is_letter=True)
    reviews = appeal.source.appeals.filter(kind=Appeal.Kind.REVIEW, letter=appeal.letter).exclude(outcome="")
    for case in (appeal.case, *(each.case for each in reviews), appeal.source):
        letters = case.letters.filter(audience=Audience.RECORD, voided_on=None)
        for letter in letters.exclude(pk=appeal.letter_id or 0).exclude(kind__endswith="receipt"):
            yield Exhibit(f"{case.number}: {letter}", pdf_of(letter), is_letter=True)
        for document in case.documents.filter(audience=Audience.RECORD, letter=None, preview=""):
            titled = f"{case.number}: {document.title} ({document})"
            yield Exhibit(document.title if case == appeal.case else titled, document)


def _pages_in(exhibit: Exhibit) -> int:
    """Return its number of pages, or 0 if it is damaged or locked. Only our own letters are opened here."""
    path = Path(exhibit.document.file.path)
    try:
        return len(PdfReader(path).pages) if exhibit.is_letter else int(apart(count_pages, path))
    except (Unreadable, FileNotFoundError):
        return 0


def _cover(appeal: Appeal, parts: Sequence[Exhibit], left_out: Sequence[Exhibit]) -> bytes:
    source = appeal.source
    plan = source.application.plan if source.kind == "application" else None
    findings = plan.findings if plan else []
    photographs = source.documents.filter(audience=Audience.RECORD).exclude(preview="")[:40]
    context = {
        "case": appeal.case,
        "subject": appeal,
        "contents": [exhibit.title for exhibit in parts],
        "left_out": [(exhibit.title, exhibit.document) for exhibit in left_out],
        "findings": [each for each in findings if each.status.needs_attention or each.determinations],
        "events": source.events.filter(audience=Audience.RECORD).select_related("actor"),
        "photographs": [printed(each) for each in photographs],
    }
    return print_now(TITLE, "packet", context)


def _written(appeal: Appeal, parts: Sequence[Exhibit], left_out: Sequence[Exhibit]) -> IO[bytes]:
    with TemporaryDirectory() as folder:
        cover, whole = Path(folder, "cover"), Path(folder, "packet")
        cover.write_bytes(_cover(appeal, parts, left_out))
        if not parts:
            return cover.open("rb")  # with its tags for screen readers, which binding loses
        paths = [cover, *(Path(exhibit.document.file.path) for exhibit in parts)]
        apart(bind, paths, whole, [TITLE, *(exhibit.title for exhibit in parts)], seconds=120)
        return whole.open("rb")  # an open file outlasts its folder


def packet_of(appeal: Appeal) -> IO[bytes]:
    parts, left_out, room, pages_left = [], [], MOST_BYTES, MOST_PAGES
    for exhibit in _exhibits(appeal):
        document = exhibit.document
        fits = document.name.lower().endswith(".pdf") and document.size <= room
        if fits and 0 < (pages := _pages_in(exhibit)) <= pages_left:
            parts.append(exhibit)
            room, pages_left = room - document.size, pages_left - pages
        else:
            left_out.append(exhibit)
    try:
        return _written(appeal, parts, left_out)
    except Unreadable:  # the Commission still gets the letters, and a list of the files
        letters = [exhibit for exhibit in parts if exhibit.is_letter]
        return _written(appeal, letters, [*(part for part in parts if not part.is_letter), *left_out])
