"""A case's letters and files in a ZIP archive, under a printed record and index."""

from collections.abc import Collection
from shutil import copyfileobj
from zipfile import ZipFile

from django.utils.text import get_valid_filename

from somerset.core.cases.models import Audience, Case
from somerset.core.notices.letters import pdf_of, print_now


def file_name(text: str) -> str:
    return get_valid_filename(f"_{text}")[1:][-120:]


def add_case(
    archive: ZipFile, case: Case, audiences: Collection[Audience], also_letters: Collection[str] = ()
) -> None:
    letters = [each for each in case.letters.all() if each.audience in audiences or each.kind in also_letters]
    documents = [*map(pdf_of, letters), *case.documents.filter(audience__in=audiences, letter=None)]
    void, folder = {letter.pdf_id for letter in letters if letter.voided_on}, file_name(case.number or "")
    files = [
        (f"{number:03} {'VOID ' * (each.pk in void)}{file_name(each.name)}", each)
        for number, each in enumerate(documents, 1)
    ]
    context = {
        "case": case,
        "events": case.events.filter(audience__in=audiences).select_related("actor"),
        "files": files,
    }
    archive.writestr(f"{folder}/000 Record and index.pdf", print_now("Record and index", "evidence", context))
    for name, document in files:
        with (
            document.file.open("rb") as source,
            archive.open(f"{folder}/{name}", "w", force_zip64=True) as target,
        ):
            copyfileobj(source, target)
