"""The one shape in which the API reports every error."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from rest_framework import exceptions, serializers
from rest_framework.authentication import TokenAuthentication
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from casework.accounts.models import Token, User
from casework.accounts.second_factor import lacks_second_factor
from casework.acts.forms import NeedsConfirmation, NoSuchItem
from casework.pages import Refused, page_of
from somerset.api.items import listed_items
from standards.problems import PlanRefused

PAGE_SIZE = 20


class BearerToken(TokenAuthentication):
    """Accepts a token made on the account page, unless its holder must first set up a second factor."""

    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if (user := Token.holder(key, Token.Use.API)) is None:
            raise exceptions.AuthenticationFailed("That token is unknown or revoked.")
        if lacks_second_factor(user):
            raise exceptions.PermissionDenied("Sign in to the portal, and set up your second factor first.")
        return user, None


class Pages(BasePagination):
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


class ProblemSerializer(serializers.Serializer):
    field = serializers.CharField(allow_blank=True)
    message = serializers.CharField()


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField()
    message = serializers.CharField()
    problems = ProblemSerializer(many=True)


def error_response(
    status: int, code: str, message: str, problems: Iterable[tuple[str, object]] = ()
) -> Response:
    named = [{"field": field, "message": str(text)} for field, text in problems]
    return Response({"code": code, "message": message, "problems": named}, status)


def answer_error(raised: Exception, context: dict[str, Any]) -> Response | None:
    """Turn a refusal or a framework error into the API's one shape of error. Anything else is a crash."""
    from rest_framework.views import exception_handler  # late: it imports this module by a setting

    if isinstance(raised, Refused):
        code = "needs_confirmation" if isinstance(raised, NeedsConfirmation) else "refused"
        return error_response(409, code, str(raised), [(raised.field, raised)] if raised.field else [])
    if isinstance(raised, NoSuchItem):
        items = (
            "; ".join(f"{item['item']} ({item['about']})" for item in listed_items(raised)) or "none just now"
        )
        return error_response(
            404, "not_found", "There is no such item.", [("item", f"Name one of these: {items}.")]
        )
    if isinstance(raised, PlanRefused):
        return error_response(400, "invalid", "The plan data was refused.", raised.problems)
    if isinstance(raised, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        return error_response(400, "invalid", "The request is too large.")
    if (response := exception_handler(raised, context)) is None:
        return None
    if isinstance(raised, exceptions.ValidationError):
        problems = [
            (field.replace("__all__", ""), text) for field, texts in response.data.items() for text in texts
        ]
        response.data = error_response(400, "invalid", "Some of what was sent is not valid.", problems).data
    else:
        detail = response.data["detail"]
        response.data = error_response(response.status_code, detail.code, str(detail)).data
    return response
