"""The picture of a case's site."""

from django.http import HttpResponse

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.cases.views import find_case
from permits.land.site_map import as_svg, map_of_case


@allow(SIGNED_IN)
def case_map(request: SignedInRequest, pk: int) -> HttpResponse:
    """Draw a case's site for anyone who may open the case."""
    case, _ = find_case(request, pk)
    return HttpResponse(as_svg(map_of_case(case)), content_type="image/svg+xml")
