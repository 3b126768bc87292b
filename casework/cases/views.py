from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import Role
from casework.cases.kinds import KINDS
from casework.cases.models import Case, Document, audiences
from casework.query_cache import query_cache


def find_case(request: SignedInRequest, pk: int) -> tuple[Case, set[Role]]:
    """Whoever has a role on it may open it. So may some staff who are barred from acting on it."""
    case = get_object_or_404(Case.objects.select_related("site"), pk=pk)
    roles = case.roles_of(request.user)
    if not (roles or Case.objects.visible_to(request.user).filter(pk=pk).exists()):
        raise Http404("No Case matches the given query.")  # as for a case that does not exist
    return case, roles


@allow(SIGNED_IN)
@query_cache()
def case(request: SignedInRequest, pk: int, tab: str = "") -> HttpResponse:
    found, _ = find_case(request, pk)
    return KINDS[found.kind].page(request, found)


def visible_document(request: SignedInRequest, pk: int) -> Document:
    found = get_object_or_404(Document, pk=pk, case__in=Case.objects.visible_to(request.user))
    if found.case is None or found.audience not in audiences(found.case.roles_of(request.user)):
        raise Http404
    return found


def show_photograph(document: Document) -> FileResponse:
    """The portal drew this image itself, so it is safe to show in a page."""
    if not document.preview:
        raise Http404
    return FileResponse(document.preview.open("rb"), content_type="image/jpeg", filename="photograph.jpg")
