"""A sheet's picture and its tiles, for whoever may see its document."""

from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase, HttpResponseNotModified
from PIL import Image

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.cases.views import visible_document
from casework.documents.sheets import SheetSet, TilesBusy
from drawings.sandbox import Unreadable
from drawings.sheets import ZOOMS

TURNS = ("0", "90", "180", "270")


def turn_of(request: SignedInRequest) -> int:
    """Return the degrees by which the query string asks for the sheet to be rotated."""
    return int(turn) if (turn := request.GET.get("turn", "")) in TURNS else 0


def find_sheet(request: SignedInRequest, pk: int, number: int) -> SheetSet:
    """Return the sheets of a document that this user may see, or raise 404 if it has none of this number."""
    drawing = SheetSet(visible_document(request, pk))
    if drawing.problem:
        raise Unreadable(drawing.problem)
    if not 0 < number <= len(drawing):
        raise Http404
    return drawing


def as_jpeg(view: Callable[..., Path | Image.Image]) -> Callable[..., HttpResponseBase]:
    """Make a view of a function that returns a picture. The portal drew it, so it is safe to show in a
    page."""

    @wraps(view)
    def picture(request: SignedInRequest, **named: Any) -> HttpResponseBase:
        try:
            drawn = view(request, **named)
        except TilesBusy:
            return HttpResponse(status=202, headers={"Retry-After": "1", "Cache-Control": "no-store"})
        except Unreadable as why:
            return HttpResponse(str(why), "text/plain; charset=utf-8", 422)
        if isinstance(drawn, Image.Image):
            drawn.save(jpeg := BytesIO(), "JPEG", quality=85, subsampling=0)
        content = drawn.read_bytes() if isinstance(drawn, Path) else jpeg.getvalue()
        # A browser may keep it, but asks each time, since the file may have been sealed.
        headers = {"Cache-Control": "private, no-cache", "ETag": f'"{sha256(content).hexdigest()}"'}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return HttpResponseNotModified(headers=headers)
        return FileResponse(
            BytesIO(content), content_type="image/jpeg", filename="sheet.jpg", headers=headers
        )

    return allow(SIGNED_IN)(picture)


@as_jpeg
def picture(request: SignedInRequest, pk: int, number: int) -> Path | Image.Image:
    path = find_sheet(request, pk, number).picture(number, small="small" in request.GET)
    return Image.open(path).rotate(-turn_of(request), expand=True) if turn_of(request) else path


@as_jpeg
def tile(request: SignedInRequest, pk: int, number: int, zoom: int, column: int, row: int) -> Path:
    drawing, turn = find_sheet(request, pk, number), turn_of(request)
    across, down = drawing.drawn(number).tiles(zoom, turn) if zoom in ZOOMS else (0, 0)
    if column >= across or row >= down:
        raise Http404
    return drawing.tile(number, turn, zoom, column, row)
