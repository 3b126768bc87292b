"""The one shape in which the API reports every error."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from casework.acts.forms import NeedsConfirmation, NoSuchItem
from casework.exceptions import Refused
from somerset.api.items import listed_items
from standards.problems import PlanRefused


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


def handle_exception(raised: Exception, context: dict[str, Any]) -> Response | None:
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
