"""Serving a case's files to whoever may see them."""

from io import BytesIO

from django.http import FileResponse
from django.shortcuts import get_object_or_404

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import Role
from casework.cases.models import Case, Document
from casework.cases.views import show_photograph, visible_document
from casework.letters.models import Seal


def download(document: Document) -> FileResponse:
    """Serve a file as an attachment of no known type, so that no browser runs a user's file as a page."""
    return FileResponse(
        document.file.open("rb"),
        as_attachment=True,
        filename=document.name,
        content_type="application/octet-stream",
    )


@allow(SIGNED_IN)
def document(request: SignedInRequest, pk: int) -> FileResponse:
    return download(visible_document(request, pk))


@allow(SIGNED_IN)
def photograph(request: SignedInRequest, pk: int) -> FileResponse:
    return show_photograph(visible_document(request, pk))


@allow(Role.CLERK)
def original(request: SignedInRequest, pk: int) -> FileResponse:
    """Serve what a seal hides."""
    seal = get_object_or_404(Seal, pk=pk, case__in=Case.objects.open_to_office(request.user))
    if seal.original:
        return download(seal.original)
    return FileResponse(BytesIO(seal.text.encode()), as_attachment=True, filename="Sealed message.txt")
