"""Finding the copies of a file, on any case, so that they can follow its seal."""

from collections.abc import Iterator
from enum import Enum, auto
from hashlib import sha256
from typing import NamedTuple

from django.db.models import Q, QuerySet

from casework.cases.locks import lock_case
from casework.cases.models import Document
from casework.letters.models import Seal


class CopyKind(Enum):
    """How a copy was made. A later kind holds less of its original."""

    IDENTICAL = auto()  # added twice, or carried into a renewal or a new application
    WITHOUT_LOCATION = auto()  # a photograph, for another case
    FROM_SHEETS = auto()  # a stamped set or a marked-up copy


class Copy(NamedTuple):
    document: Document
    kind: CopyKind


def is_sealed(document: Document) -> bool:
    return Seal.objects.in_force().filter(document=document).exists()


def copied_photographs(document: Document) -> QuerySet[Document]:
    """Return the photographs that were copied from this one. They hold the very bytes of its preview."""
    if not document.preview:
        return Document.objects.none()
    with document.preview.open("rb") as preview:
        digest = sha256(preview.read()).hexdigest()
    return Document.objects.filter(Q(made_from=document) | Q(sha256=digest)).exclude(preview="").distinct()


def _direct_copies(document: Document) -> Iterator[Copy]:
    same = Q(file=document.file.name) | Q(case=document.case_id, sha256=document.sha256)
    for kind, copies in (
        (CopyKind.IDENTICAL, Document.objects.filter(same)),
        (CopyKind.WITHOUT_LOCATION, copied_photographs(document)),
        (CopyKind.FROM_SHEETS, document.copies.filter(preview="")),
    ):
        yield from (Copy(copy, kind) for copy in copies.exclude(case=None))


def with_its_copies(document: Document) -> list[Copy]:
    """Return the file, and then its copies and theirs. Their cases are locked, so no more are made."""
    family = [Copy(document, CopyKind.IDENTICAL)]
    for source, source_kind in family:  # which grows meanwhile
        assert source.case_id is not None
        lock_case(source.case_id)
        source.refresh_from_db()
        for copy, kind in () if is_sealed(source) else _direct_copies(source):
            if all(copy != known.document for known in family):
                family.append(Copy(copy, max(kind, source_kind, key=lambda member: member.value)))
    return family
