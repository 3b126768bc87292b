from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404

from somerset.core.accounts.access import SIGNED_IN, SignedInRequest, allow
from somerset.core.accounts.models import Role
from somerset.core.cases.kinds import KINDS
from somerset.core.cases.models import Case, Document, audiences
from somerset.core.reading import remembering


def find_case(request: SignedInRequest, pk: int) -> tuple[Case, set[Role]]:
    """Whoever has a role on it may open it. So may some staff who are barred from acting on it."""
    case = get_object_or_404(Case.objects.select_related("site"), pk=pk)
    roles = case.roles_of(request.user)
    if not (roles or Case.objects.visible_to(request.user).filter(pk=pk).exists()):
        raise Http404("No Case matches the given query.")  # as for a case that does not exist
    return case, roles


@allow(SIGNED_IN)
@remembering()
def case(request: SignedInRequest, pk: int, tab: str = "") -> HttpResponse:
    found, _ = find_case(request, pk)
    return KINDS[found.kind].page(request, found)


def download(document: Document) -> FileResponse:
    """Always as an attachment of no known type, so that no browser runs a user's file as a page."""
    return FileResponse(
        document.file.open("rb"),
        as_attachment=True,
        filename=document.name,
        content_type="application/octet-stream",
    )


def visible_document(request: SignedInRequest, pk: int) -> Document:
    found = get_object_or_404(Document, pk=pk, case__in=Case.objects.visible_to(request.user))
    if found.case is None or found.audience not in audiences(found.case.roles_of(request.user)):
        raise Http404
    return found


@allow(SIGNED_IN)
def document(request: SignedInRequest, pk: int) -> FileResponse:
    return download(visible_document(request, pk))


def show_photograph(document: Document) -> FileResponse:
    """The portal drew this image itself, so it is safe to show in a page."""
    if not document.preview:
        raise Http404
    return FileResponse(document.preview.open("rb"), content_type="image/jpeg", filename="photograph.jpg")


@allow(SIGNED_IN)
def photograph(request: SignedInRequest, pk: int) -> FileResponse:
    return show_photograph(visible_document(request, pk))
