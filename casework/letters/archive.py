"""A case's letters and files in a ZIP archive, under a printed record and index. It is sent as it is made."""

from collections.abc import Collection, Iterable, Iterator
from io import RawIOBase
from itertools import chain
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db.models import Q
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import get_valid_filename

from casework.cases.models import Audience, Case, Document
from casework.letters.issuing import as_html, pdf_of, print_pdf

Member = tuple[str, Iterable[bytes]]  # a name in the archive, and its content in pieces
MOST_PRINTED = 150  # events and files together. Printing more would keep letters waiting, and takes memory
MOST_PRINTED_TEXT = 100_000


def file_name(text: str) -> str:
    return get_valid_filename(f"_{text}")[1:][-120:]


def _content(document: Document) -> Iterator[bytes]:
    with document.file.open("rb") as file:
        yield from file.chunks(2**20)


def case_members(
    case: Case, audiences: Collection[Audience], also_letters: Collection[str] = ()
) -> Iterator[Member]:
    letters = case.letters.filter(Q(audience__in=audiences) | Q(kind__in=also_letters)).defer("html")
    void, folder = set(letters.exclude(voided_on=None)), file_name(case.number or "")
    documents = chain(
        ((pdf_of(letter), letter in void) for letter in letters.iterator()),
        ((each, False) for each in case.documents.filter(audience__in=audiences, letter=None)),
    )
    files = []
    for number, (document, is_void) in enumerate(documents, 1):
        name = f"{number:03} {'VOID ' * is_void}{file_name(document.name)}"
        files.append((name, document))
        if document.file.storage.exists(document.file.name):
            yield f"{folder}/{name}", _content(document)
        else:
            yield f"{folder}/{name} IS MISSING.txt", [b"The portal has lost this file. Run verify_record."]
    events = list(
        case.events.filter(audience__in=audiences).select_related("undo_record").defer("undo_record__changes")
    )
    context = {"case": case, "events": events, "files": files}
    if len(events) + len(files) > MOST_PRINTED or sum(len(each.text) for each in events) > MOST_PRINTED_TEXT:
        yield (
            f"{folder}/000 Record and index.html",
            [as_html("Record and index", "enforcement/letters/evidence.html", context).encode()],
        )
        context = {"case": case, "too_long": {"events": len(events), "files": len(files)}}
    yield (
        f"{folder}/000 Record and index.pdf",
        [print_pdf("Record and index", "enforcement/letters/evidence.html", context)],
    )


class _Pipe(RawIOBase):
    def __init__(self) -> None:
        self.waiting = bytearray()

    def write(self, piece: Any) -> int:
        self.waiting += piece
        return len(piece)

    def drain(self) -> bytes:
        piece, self.waiting = bytes(self.waiting), bytearray()
        return piece


def zipped(members: Iterable[Member]) -> Iterator[bytes]:
    # Deflated in name only: PDFs do not shrink, but some programs cannot read a stored entry of a stream.
    with ZipFile(pipe := _Pipe(), "w", ZIP_DEFLATED, compresslevel=0) as archive:
        for name, pieces in members:
            with archive.open(name, "w") as target:
                for piece in pieces:
                    target.write(piece)
                    yield pipe.drain()
        archive.filelist.sort(key=lambda each: each.filename)  # an index is made last, and listed first
    yield pipe.drain()


def zip_download(name: str, members: Iterable[Member]) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        filter(None, zipped(members)),
        content_type="application/zip",
        headers={"Content-Disposition": content_disposition_header(True, name) or ""},
    )
