"""Finding the application that a page is about."""

from django.http import Http404

from permits.applications.models import KIND, Application
from somerset.core.accounts.access import SignedInRequest
from somerset.core.accounts.models import Role
from somerset.core.cases.kinds import subject_of
from somerset.core.cases.views import find_case


def find_application(request: SignedInRequest, pk: int, *needs: Role) -> tuple[Application, set[Role]]:
    case, roles = find_case(request, pk)
    if case.kind != KIND or (needs and not roles & set(needs)):
        raise Http404
    return subject_of(case), roles
