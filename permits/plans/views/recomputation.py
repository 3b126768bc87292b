from django.http import JsonResponse
from django.shortcuts import get_object_or_404

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from permits.plans.models import Recomputation


@allow(SIGNED_IN)
def progress(request: SignedInRequest, digest: str) -> JsonResponse:
    """Only someone who has the plan can know its digest."""
    run = get_object_or_404(Recomputation.objects.only("percent", "try_at"), digest=digest)
    return JsonResponse({"percent": run.percent, "done": run.try_at is None})
