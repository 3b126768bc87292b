"""The Commission's packet: a summary, the appeal, the decision and the exhibits as one bookmarked PDF."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from appeals.models import Appeal
from appeals.queries import reviews_before
from appeals.summary import summary_of
from casework.cases.models import Audience, Document
from casework.documents.photographs import photograph_data_url
from casework.letters.issuing import pdf_of, print_pdf
from drawings.binding import bind, page_counts
from drawings.sandbox import Unreadable, run_in_sandbox
from permits.land.site_map import map_for_print

MOST_BYTES, MOST_PAGES = 100 * 2**20, 1500
TITLE, SECONDS = "Hearing packet", 120


class Exhibit(NamedTuple):
    title: str
    document: Document
    is_letter: bool = False

    @property
    def path(self) -> Path:
        return Path(self.document.file.path)


def _exhibits(appeal: Appeal) -> Iterator[Exhibit]:
    """Yield the contested letter, and then the letters and files of this case, of any review, and of the
    contested case."""
    if appeal.letter:
        yield Exhibit(f"The decision: {appeal.letter}", pdf_of(appeal.letter), is_letter=True)
    for case in (appeal.case, *(review.case for review in reviews_before(appeal)), appeal.source):
        letters = case.letters.filter(audience=Audience.RECORD, voided_on=None)
        for letter in letters.exclude(pk=appeal.letter_id or 0).exclude(kind__endswith="receipt"):
            yield Exhibit(f"{case.number}: {letter}", pdf_of(letter), is_letter=True)
        for document in case.documents.filter(audience=Audience.RECORD, letter=None, preview=""):
            titled = f"{case.number}: {document.title} ({document})"
            yield Exhibit(document.title if case == appeal.case else titled, document)


def _exhibits_that_fit(exhibits: Sequence[Exhibit]) -> list[Exhibit]:
    """Return the exhibits that can be bound, for as long as there is room."""
    pdfs, room = [], MOST_BYTES
    for exhibit in exhibits:
        if exhibit.document.name.lower().endswith(".pdf") and exhibit.document.size <= room:
            pdfs.append(exhibit)
            room -= exhibit.document.size
    parts, pages_left = [], MOST_PAGES
    counts = run_in_sandbox(page_counts, [exhibit.path for exhibit in pdfs], seconds=SECONDS)
    for exhibit, pages in zip(pdfs, counts, strict=True):
        if 0 < pages <= pages_left:
            parts.append(exhibit)
            pages_left -= pages
    return parts


def _cover(appeal: Appeal, parts: Sequence[Exhibit], left_out: Sequence[Exhibit]) -> bytes:
    source = appeal.source
    plan = source.application.plan if source.kind == "application" else None
    findings = plan.findings if plan else []
    photographs = source.documents.filter(audience=Audience.RECORD).exclude(preview="")[:40]
    context = {
        "case": appeal.case,
        "subject": appeal,
        "site_map": map_for_print(appeal.case),
        "summary": summary_of(appeal),
        "contents": [exhibit.title for exhibit in parts],
        "left_out": [(exhibit.title, exhibit.document) for exhibit in left_out],
        "findings": [
            finding for finding in findings if finding.status.needs_attention or finding.determinations
        ],
        "events": source.events.filter(audience=Audience.RECORD).select_related("actor"),
        "photographs": [photograph_data_url(photograph) for photograph in photographs],
    }
    return print_pdf(TITLE, "appeals/letters/packet.html", context)


def _bound_packet(appeal: Appeal, exhibits: Sequence[Exhibit], parts: Sequence[Exhibit]) -> IO[bytes]:
    """Bind the cover and these parts into one PDF, and return it open. The cover lists the other exhibits."""
    with TemporaryDirectory() as folder:
        cover, whole = Path(folder, "cover"), Path(folder, "packet")
        cover.write_bytes(_cover(appeal, parts, [exhibit for exhibit in exhibits if exhibit not in parts]))
        if not parts:
            return cover.open("rb")  # with its tags for screen readers, which binding loses
        paths, titles = [exhibit.path for exhibit in parts], [exhibit.title for exhibit in parts]
        run_in_sandbox(bind, [cover, *paths], whole, [TITLE, *titles], seconds=SECONDS)
        return whole.open("rb")  # an open file outlasts its folder


def packet_of(appeal: Appeal) -> IO[bytes]:
    exhibits = list(_exhibits(appeal))
    try:
        return _bound_packet(appeal, exhibits, _exhibits_that_fit(exhibits))
    except Unreadable:  # the Commission still gets the letters, and a list of the files
        return _bound_packet(appeal, exhibits, [exhibit for exhibit in exhibits if exhibit.is_letter])
