"""Paging the API's lists."""

from typing import Any

from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from casework.pages import page_of

PAGE_SIZE = 20


class UncountedPagination(BasePagination):
    """Pages by number with no total, since counting would read every row of a long list."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        self.address, self.page = request.build_absolute_uri(), page_of(request, queryset, PAGE_SIZE)
        return self.page

    def get_paginated_response(self, data: Any) -> Response:
        def link(offset: int) -> str:
            return str(replace_query_param(self.address, "page", self.page.number + offset))

        after = link(1) if self.page.has_next else None
        before = link(-1) if self.page.has_previous else None
        return Response({"next": after, "previous": before, "results": data})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        link = {"type": ["string", "null"]}
        return {
            "type": "object",
            "required": ["next", "previous", "results"],
            "properties": {"next": link, "previous": link, "results": schema},
        }

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        return [{"name": "page", "in": "query", "schema": {"type": "integer", "minimum": 1}}]
