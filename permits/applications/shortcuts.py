"""Finding the application that a page is about."""

from django.http import Http404

from casework.accounts.access import SignedInRequest
from casework.accounts.models import Role
from casework.cases.kinds import subject_of
from casework.cases.views import find_case
from permits.applications.models import KIND, Application


def find_application(request: SignedInRequest, pk: int, *needs: Role) -> tuple[Application, set[Role]]:
    """Return the application of this case, and the user's roles on it. Raise Http404 if the case is of
    another kind, or if roles are named and the user has none of them."""
    case, roles = find_case(request, pk)
    if case.kind != KIND or (needs and not roles & set(needs)):
        raise Http404
    return subject_of(case, Application), roles
