"""The OpenAPI description's view. Each process renders it once for each edition of the Chapter."""

from functools import lru_cache
from typing import Any

from django.http import HttpResponse
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from casework.editions.history import todays_edition
from casework.editions.models import Amendment
from casework.management.inputs import has_table
from ordinance.edition import FIRST_EDITION, Edition
from ordinance.phrases import fill


def fill_in_figures(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Put today's figures into what the description says of each act. It needs no database."""
    edition = todays_edition() if has_table(Amendment) else FIRST_EDITION
    for operations in result["paths"].values():
        for operation in operations.values():
            if "description" in operation:
                operation["description"] = fill(operation["description"], edition)
    return result


@lru_cache(maxsize=4)
def _rendered_schema(renderer: type[BaseRenderer], edition: Edition) -> bytes:
    """Render it under today's edition, which is given so that an amendment renders it anew."""
    written: bytes = renderer().render(SchemaGenerator().get_schema(public=True), renderer_context={})
    return written


class SchemaView(SpectacularAPIView):
    @extend_schema(exclude=True)
    def get(self, request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
        renderer = request.accepted_renderer
        return HttpResponse(
            _rendered_schema(renderer.__class__, todays_edition()),
            content_type=f"{renderer.media_type}; charset=utf-8" if renderer.charset else renderer.media_type,
            headers={"Content-Disposition": f'inline; filename="{self._get_filename(request, None)}"'},
        )
