"""Upgrading the seals of an earlier release, which stopped at their own case."""

from collections.abc import Iterator
from contextlib import suppress

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.cases.models import Audience, Case, Document
from casework.cases.subjects import Subject
from casework.documents import seals
from casework.documents.copies import Copy, CopyKind, copied_photographs, is_sealed
from casework.documents.photographs import without_location
from casework.letters.models import Seal
from casework.letters.outbox import notify_staff


def _left_in_view(case: Case, original: Document) -> Iterator[Copy]:
    """Yield the case's copies of a sealed original, except any whose own seal was made or lifted."""
    never_sealed = case.documents.filter(seals=None)
    yield from (Copy(copy, CopyKind.IDENTICAL) for copy in never_sealed.filter(file=original.file.name))
    with suppress(FileNotFoundError):  # a lost file must not hold up every other case
        for copy in copied_photographs(original).filter(pk__in=never_sealed):
            yield Copy(copy, CopyKind.WITHOUT_LOCATION)


def _seal_with(ctx: ActContext, seal: Seal, copy: Copy) -> None:
    """Seal a copy to follow another case's seal, and whatever was made from the copy's sheets."""
    assert seal.document is not None
    document, kind = copy
    stand_in = seal.document if kind is CopyKind.IDENTICAL else without_location(seal.document)
    seals.seal_document(ctx, document, stand_in, seal.reason, follows=seal)
    for derived in document.copies.filter(case=ctx.case, preview=""):
        if not is_sealed(derived):
            seals.seal_document(ctx, derived, seals.placeholder_for(derived), seal.reason)
    ctx.record("A file was sealed, with the one that it came from.", audience=Audience(document.audience))


def follow_earlier_seals(ctx: ActContext, subject: Subject) -> None:
    """Seal this case's copies of files that are sealed on other cases, and tell the Village Clerk."""
    elsewhere = Seal.objects.in_force().filter(follows=None).exclude(case=ctx.case)
    was_reached = False
    for seal in elsewhere:
        for copy in _left_in_view(ctx.case, seal.original) if seal.original else ():
            _seal_with(ctx, seal, copy)
            was_reached = True
    if was_reached and ctx.case.number:
        body = (
            "This case had a copy of a file that is sealed on another case. When the portal was upgraded, it "
            "sealed the copy too, and any stamped set or marked-up copy that was made from it. The Letters "
            "tab lists them, and you can lift each seal there."
        )
        notify_staff(ctx.case, [Role.CLERK], "Copies of a sealed file were sealed", body)
