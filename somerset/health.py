"""Whether the clocks are running and mail is going out."""

from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, JsonResponse

from casework.accounts.access import PUBLIC, allow
from casework.disk import can_write, has_room
from casework.letters.models import OutboxMessage, failing_messages
from casework.localtime import now
from casework.village.models import Village

STARTED_AT = now()


def clocks_stopped(village: Village) -> bool:
    allowed = timedelta(seconds=max(15 * 60, 3 * settings.SWEEP_SECONDS))
    return now() - (village.last_swept_at or STARTED_AT) > allowed


def mail_failing() -> bool:
    """One bad address is not an outage, so long as later mail gets through."""
    failed = failing_messages().order_by("-id").values_list("id", flat=True).first()
    return (
        failed is not None and not OutboxMessage.objects.filter(pk__gt=failed, sent_at__isnull=False).exists()
    )


@allow(PUBLIC)
def healthz(request: HttpRequest) -> JsonResponse:
    """`?only=` answers for one part, so that a mail outage does not get the web server restarted."""
    village = Village.current()
    well = {
        "web": True,
        "clocks": not clocks_stopped(village),
        "mail": not mail_failing(),
        "disk": has_room() and can_write(),
    }
    ok = well.get(request.GET.get("only", ""), all(well.values()))
    details = {"database": connection.vendor, "clocks_ran_at": village.last_swept_at}
    return JsonResponse(
        {part: "ok" if fine else "failing" for part, fine in well.items()} | details,
        status=200 if ok else 503,
    )
