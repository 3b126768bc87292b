"""A case's letters and files, with its printed record and an index, as a streamed ZIP archive."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from django.core.files.base import ContentFile, File
from django.db.models import Q
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import get_valid_filename
from zipstream import ZIP_DEFLATED, ZipStream

from casework.cases.models import Audience, Case
from casework.letters.issuing import as_html, pdf_of, print_pdf

INDEX_TEMPLATE = "casework/letters/record_and_index.html"
Member = tuple[str, File]  # a name in the archive, and its content
PIECE_BYTES = 2**20
MOST_PRINTED = 150  # events and files together. Printing more would keep letters waiting, and takes memory
MOST_PRINTED_TEXT = 100_000
LOST_FILE_NOTE = b"The portal has lost this file. Run verify_record."


def file_name(text: str) -> str:
    """Return the text as a safe file name. A long one keeps its end, where the extension is."""
    return get_valid_filename(f"_{text}")[1:][-120:]


def case_members(
    case: Case, audiences: Collection[Audience], also_letters: Collection[str] = ()
) -> Iterator[Member]:
    """Yield the letters and files that these audiences may see, and then the case's record and index.

    `also_letters` names kinds of letter to include whatever their audience. A note stands in for a lost file,
    and a record that is too long to print is given as HTML."""
    letters = case.letters.filter(Q(audience__in=audiences) | Q(kind__in=also_letters)).defer("html")
    void_letters, folder = set(letters.exclude(voided_on=None)), file_name(case.number or "")
    documents = chain(
        ((pdf_of(letter), letter in void_letters) for letter in letters.iterator()),
        ((upload, False) for upload in case.documents.filter(audience__in=audiences, letter=None)),
    )
    files = []
    for number, (document, is_void) in enumerate(documents, 1):
        name = f"{number:03} {'VOID ' * is_void}{file_name(document.name)}"
        files.append((name, document))
        if document.file.storage.exists(document.file.name):
            yield f"{folder}/{name}", document.file
        else:
            yield f"{folder}/{name} IS MISSING.txt", ContentFile(LOST_FILE_NOTE)
    events = list(
        case.events.filter(audience__in=audiences).select_related("undo_record").defer("undo_record__changes")
    )
    context = {"case": case, "events": events, "files": files}
    characters = sum(len(event.text) for event in events)
    if len(events) + len(files) > MOST_PRINTED or characters > MOST_PRINTED_TEXT:
        yield (
            f"{folder}/000 Record and index.html",
            ContentFile(as_html("Record and index", INDEX_TEMPLATE, context).encode()),
        )
        context = {"case": case, "too_long": {"events": len(events), "files": len(files)}}
    yield (
        f"{folder}/000 Record and index.pdf",
        ContentFile(print_pdf("Record and index", INDEX_TEMPLATE, context)),
    )


def zipped(members: Iterable[Member]) -> Iterator[bytes]:
    """Yield a ZIP archive in pieces. Each member is sent before the next is asked for, so memory does not
    grow with the archive."""
    # Deflated in name only: PDFs do not shrink, but some programs cannot read a stored entry of a stream.
    archive = ZipStream(compress_type=ZIP_DEFLATED, compress_level=0)
    for name, file in members:
        with file.open("rb"):
            # An entry with no size is written as ZIP64 however small it is, which some programs cannot read.
            archive.add(file.chunks(PIECE_BYTES), name, size=file.size)
            yield from archive.all_files()
    # An index is made last, and listed first. ZipStream has no public way to order its directory.
    archive._filelist.sort(key=lambda entry: entry.filename)
    yield from archive.footer()


def zip_download(name: str, members: Iterable[Member]) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        filter(None, zipped(members)),
        content_type="application/zip",
        headers={"Content-Disposition": content_disposition_header(True, name) or ""},
    )
