"""A violation's evidence as one ZIP file, for the Village Attorney."""

from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

from django.utils.text import get_valid_filename

from enforcement.models import Violation
from somerset.core.cases.models import Audience
from somerset.core.notices.letters import pdf_of, print_now


def evidence_of(violation: Violation) -> IO[bytes]:
    """The violation's record and its permit's, without staff notes. The complaint is left out, with its
    maker's name."""
    cases = [violation.case, *([violation.application.case] if violation.application else [])]
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with ZipFile(file, "w") as archive:
        for case in cases:
            letters = [
                each
                for each in case.letters.all()
                if each.audience == Audience.RECORD or each.kind == "referral"
            ]
            documents = [*map(pdf_of, letters), *case.documents.filter(audience=Audience.RECORD, letter=None)]
            void = {letter.pdf_id for letter in letters if letter.voided_on}
            names = [
                f"{number:03} {'VOID ' * (each.pk in void)}{get_valid_filename(f'_{each.name}')[1:][-120:]}"
                for number, each in enumerate(documents, 1)
            ]
            context = {
                "case": case,
                "events": case.events.filter(audience=Audience.RECORD).select_related("actor"),
                "files": list(zip(names, documents, strict=True)),
            }
            archive.writestr(
                f"{case.number}/000 Record and index.pdf",
                print_now("Record and index of evidence", "evidence", context),
            )
            for name, document in zip(names, documents, strict=True):
                with (
                    document.file.open("rb") as source,
                    archive.open(f"{case.number}/{name}", "w", force_zip64=True) as target,
                ):
                    copyfileobj(source, target)
    file.seek(0)
    return file
