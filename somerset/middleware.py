"""What a person or a program is told when the machine fails them."""

import logging
import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template import loader
from django.utils.deprecation import MiddlewareMixin

from casework.accounts.resubmission import send_again
from casework.disk import is_disk_full

log = logging.getLogger(__name__)
DISK_FULL = "The portal's disk is full."


def _wants_json(request: HttpRequest) -> bool:
    return request.path.startswith(("/api/v1/", "/healthz"))


def _json(status: int, code: str, message: str) -> JsonResponse:
    return JsonResponse({"code": code, "message": message, "problems": []}, status=status)


def server_error(request: HttpRequest) -> HttpResponse:
    """Answer a request that crashed, without reading the database, which may be what failed."""
    unavailable = isinstance(sys.exception(), OperationalError | InterfaceError) or is_disk_full(
        sys.exception()
    )
    status, code = (503, "unavailable") if unavailable else (500, "server_error")
    if _wants_json(request):
        return _json(status, code, "The portal could not finish that. Retry with the same Idempotency-Key.")
    return HttpResponse(loader.render_to_string("500.html"), status=status)


class FullDiskMiddleware(MiddlewareMixin):
    """Says that the disk is full, and gives a person their answers back to send again."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not is_disk_full(error):
            return None
        log.error("%s %s was refused: %s", DISK_FULL, request.path, error)
        if _wants_json(request):
            return _json(507, "disk_full", f"{DISK_FULL} Nothing was saved.")
        return send_again(
            request, DISK_FULL.rstrip("."), "Tell the Village office, and try again later.", 507
        )
