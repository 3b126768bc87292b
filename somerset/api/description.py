"""The OpenAPI description's view. Only a new release changes it, so each process renders it once."""

from functools import lru_cache
from typing import Any

from django.http import HttpResponse
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from casework.editions.history import todays_edition
from ordinance.edition import Edition
from ordinance.phrases import fill


def _schema_under(edition: Edition) -> dict[str, Any]:
    """Return the API's description, with an edition's figures in what it says of each act."""
    schema: dict[str, Any] = SchemaGenerator().get_schema(public=True)
    for operations in schema["paths"].values():
        for operation in operations.values():
            if "description" in operation:
                operation["description"] = fill(operation["description"], edition)
    return schema


@lru_cache(maxsize=4)
def _rendered_schema(renderer: type[BaseRenderer], edition: Edition) -> bytes:
    written: bytes = renderer().render(_schema_under(edition), renderer_context={})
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
