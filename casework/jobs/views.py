"""The address that a page polls for its job's progress."""

from uuid import UUID

from django.http import JsonResponse
from django.shortcuts import get_object_or_404

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.jobs.models import Job


@allow(SIGNED_IN)
def progress(request: SignedInRequest, token: UUID) -> JsonResponse:
    job = get_object_or_404(Job.objects.only("percent", "try_at"), token=token)
    return JsonResponse({"percent": job.percent, "done": job.has_ended})
