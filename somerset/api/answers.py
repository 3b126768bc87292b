"""A request's body as the answers to an act's own form, so that the API checks what the page checks."""

import json
from collections.abc import Callable
from hashlib import file_digest
from typing import Any, TypeVar
from uuid import NAMESPACE_URL, UUID, uuid4, uuid5

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from casework.acts.forms import ActForm, digest_of
from casework.acts.wrapper import AlreadyDone
from casework.cases.models import Case, IdempotencyKey
from casework.village.confirming import ConfirmingForm
from somerset.api.serializers import CaseSerializer
from standards.plan import Plan
from standards.validation import validate_plan

F = TypeVar("F", bound=forms.Form)
PAGE_ONLY = ("once", "seen", "back_to", "sheets_shown")
IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    location="header",
    description="Any text. A retry with the same key and body does nothing more.",
)


class PlanField(forms.JSONField):
    def clean(self, value: Any) -> Plan:
        return validate_plan(super().clean(value))


class PlanForm(ActForm):
    """Takes plan data as JSON, in place of the page's upload and its preview of what would change."""

    plan = PlanField(label="Plan data")


def _fingerprint(value: object) -> str:
    """Return a posted value as text, with a file's digest, to compare one request with another."""
    if not isinstance(value, UploadedFile) or value.file is None:
        return str(value)
    digest = file_digest(value.open("rb"), "sha256").hexdigest()
    return f"{value} {digest}"


def idempotency_token(request: Request) -> UUID:
    """Return the request's idempotency token. It is the same for a retry with the same `Idempotency-Key`,
    body and files."""
    key, body = request.headers.get("Idempotency-Key"), request.data
    if not key:
        return uuid4()
    if isinstance(body, QueryDict):
        body = [(name, list(map(_fingerprint, values))) for name, values in sorted(body.lists())]
    return uuid5(NAMESPACE_URL, digest_of([request.user.pk, request.get_full_path(), key, body]))


def perform_once(request: Request, perform: Callable[[], Case], status: int) -> Response:
    """Perform an act unless this request is a retry, and answer with the case either way.

    A retry is answered before its form is read, since the first try may have changed what that accepts."""
    spent = IdempotencyKey.objects.filter(token=idempotency_token(request))
    if not spent.exists():
        try:
            return Response(CaseSerializer(Case.objects.get(pk=perform().pk)).data, status)
        except AlreadyDone:
            pass
    return Response(CaseSerializer(spent.get().case).data)


def offered_fields(form: forms.Form) -> list[forms.BoundField]:
    """Return the fields that the API offers, which are all but the page's own hidden ones."""
    return [field for field in form if field.name not in PAGE_ONLY]


def as_posted(field: forms.Field, value: Any) -> list[str]:
    """Return a JSON value as the strings that a browser would post for this field."""
    if isinstance(field, forms.JSONField):
        return [json.dumps(value)]
    values = [
        field.prepare_value(part)
        for part in (value if isinstance(value, list | tuple) else [value])
        if part is not None and part is not False
    ]
    texts = ["on" if part is True else str(part) for part in values]
    return texts if isinstance(field, forms.MultipleChoiceField) or len(texts) < 2 else ["\n".join(texts)]


def _fits(field: forms.Field, value: Any) -> bool:
    """Return whether a JSON value is of a type that this field can take."""
    wrong = dict | list if isinstance(field, forms.BooleanField) else dict | list | bool
    return isinstance(field, forms.JSONField) or not any(
        isinstance(part, wrong) for part in (value if isinstance(value, list) else [value])
    )


def errors_of(form: forms.Form) -> dict[str, list[Any]]:
    return {name: list(errors) for name, errors in form.errors.items()}


def valid_form(request: Request, make_form: Callable[..., F]) -> F:
    """Return a valid form filled from the request's body, or raise `ValidationError`.

    A field that is not sent keeps the value that the page would show in it."""
    blank, data = make_form(), QueryDict(mutable=True)
    sent = dict(request.data.lists()) if isinstance(request.data, QueryDict) else request.data
    if unknown := sent.keys() - {field.name for field in offered_fields(blank)} - {"confirmed"}:
        raise ValidationError(
            {name: ["This act has no such field on this case."] for name in sorted(unknown)}
        )
    for field in offered_fields(blank):
        value = sent.get(field.name, field.initial)
        if field.name in sent and not _fits(field.field, value):
            advice = "Send text, a number or a list of those. Only a yes-or-no field takes true or false."
            raise ValidationError({field.name: [advice]})
        if field.name not in request.FILES:
            data.setlist(field.name, as_posted(field.field, value))
    if isinstance(blank, ConfirmingForm) and request.data.get("confirmed") in (True, "true"):
        data["confirmed"] = "on"
    data["once"] = str(idempotency_token(request))
    form = make_form(data=data, files=request.FILES)
    if not form.is_valid():
        raise ValidationError(errors_of(form))
    return form


def act_arguments(request: Request, make_form: Callable[..., ActForm[Any]]) -> dict[str, Any]:
    """Return the keyword arguments for an act, from the request's body."""
    return valid_form(request, make_form).cleaned_data | {
        "confirmed": request.data.get("confirmed") in (True, "true")
    }
