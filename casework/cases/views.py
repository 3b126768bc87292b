"""Opening a case, and answering an invitation to one."""

from django.contrib import messages
from django.db import transaction
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.cases.conflicts_of_interest import note_conflict
from casework.cases.kinds import KINDS
from casework.cases.locks import lock_case
from casework.cases.models import Audience, Case, Document, Invitation, audiences
from casework.deadlines.sweep import catch_up
from casework.letters.outbox import notify_users
from casework.query_cache import query_cache


def find_case(request: SignedInRequest, pk: int) -> tuple[Case, set[Role]]:
    """Return a case and this user's roles on it, or raise a 404. Some staff who are barred from acting on it
    may still open it, with no roles."""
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
    """Serve a photograph's smaller copy. The portal drew that image itself, so it is safe to show in a
    page."""
    if not document.preview:
        raise Http404
    return FileResponse(document.preview.open("rb"), content_type="image/jpeg", filename="photograph.jpg")


@allow(SIGNED_IN)
@require_POST
@transaction.atomic
def answer_invitation(request: SignedInRequest, pk: int) -> HttpResponse:
    user, mine = request.user, Invitation.objects.filter(email=request.user.email.lower())
    case = lock_case(get_object_or_404(mine, pk=pk).case_id)
    invitation, accepted = get_object_or_404(mine, pk=pk), "accept" in request.POST
    invitation.delete()
    text = (
        f"{user} {'accepted' if accepted else 'declined'} the invitation to join as the "
        f"{invitation.capacity}."
    )
    if accepted:
        case.parties.get_or_create(user=user, defaults={"capacity": invitation.capacity})
        note_conflict(case, user.email, f"the applicant's {invitation.capacity}")  # this outlasts a removal
        catch_up(ActContext(case, "answer_invitation", actor=user))
    ActContext(case, "answer_invitation", actor=user).record(text, audience=Audience.PARTIES)
    notify_users(case, [invitation.by], "Your invitation was answered", text)
    messages.success(request, text)
    return redirect(case if accepted else "my_applications")
