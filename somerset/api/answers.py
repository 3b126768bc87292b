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
from somerset.api.serializers import CaseSerializer
from standards.plan import Plan
from standards.validation import validate_plan

F = TypeVar("F", bound=forms.Form)
PAGE_ONLY = ("once", "seen", "back_to", "sheets_shown")
KEY = OpenApiParameter(
    "Idempotency-Key",
    location="header",
    description="Any text. A retry with the same key and body does nothing more.",
)


class PlanField(forms.JSONField):
    def clean(self, value: Any) -> Plan:
        return validate_plan(super().clean(value))


class PlanForm(ActForm):
    """In place of the page's upload and its look at what would change."""

    plan = PlanField(label="Plan data")


def _as_sent(value: object) -> str:
    if not isinstance(value, UploadedFile) or value.file is None:
        return str(value)
    digest = file_digest(value.open("rb"), "sha256").hexdigest()
    return f"{value} {digest}"


def once_for(request: Request) -> UUID:
    """The same for a retry with the same `Idempotency-Key`, body and files."""
    key, body = request.headers.get("Idempotency-Key"), request.data
    if not key:
        return uuid4()
    if isinstance(body, QueryDict):
        body = [(name, list(map(_as_sent, values))) for name, values in sorted(body.lists())]
    return uuid5(NAMESPACE_URL, digest_of([request.user.pk, request.get_full_path(), key, body]))


def once_only(request: Request, perform: Callable[[], Case], status: int) -> Response:
    """A retry is answered before its form is read, since the first try may have changed what that accepts."""
    spent = IdempotencyKey.objects.filter(token=once_for(request))
    if not spent.exists():
        try:
            return Response(CaseSerializer(Case.objects.get(pk=perform().pk)).data, status)
        except AlreadyDone:
            pass
    return Response(CaseSerializer(spent.get().case).data)


def asked(form: forms.Form) -> list[forms.BoundField]:
    return [field for field in form if field.name not in PAGE_ONLY]


def as_typed(field: forms.Field, value: Any) -> list[str]:
    if isinstance(field, forms.JSONField):
        return [json.dumps(value)]
    values = [
        field.prepare_value(each)
        for each in (value if isinstance(value, list | tuple) else [value])
        if each is not None and each is not False
    ]
    texts = ["on" if each is True else str(each) for each in values]
    return texts if isinstance(field, forms.MultipleChoiceField) or len(texts) < 2 else ["\n".join(texts)]


def _fits(field: forms.Field, value: Any) -> bool:
    wrong = dict | list if isinstance(field, forms.BooleanField) else dict | list | bool
    return isinstance(field, forms.JSONField) or not any(
        isinstance(each, wrong) for each in (value if isinstance(value, list) else [value])
    )


def errors_of(form: forms.Form) -> dict[str, list[Any]]:
    return {name: list(errors) for name, errors in form.errors.items()}


def filled(request: Request, make: Callable[..., F]) -> F:
    """A field that is not sent keeps the value that the page would show in it."""
    blank, data = make(), QueryDict(mutable=True)
    sent = dict(request.data.lists()) if isinstance(request.data, QueryDict) else request.data
    if unknown := sent.keys() - {field.name for field in asked(blank)} - {"confirmed"}:
        raise ValidationError(
            {name: ["This act has no such field on this case."] for name in sorted(unknown)}
        )
    for field in asked(blank):
        value = sent.get(field.name, field.initial)
        if field.name in sent and not _fits(field.field, value):
            advice = "Send text, a number or a list of those. Only a yes-or-no field takes true or false."
            raise ValidationError({field.name: [advice]})
        if field.name not in request.FILES:
            data.setlist(field.name, as_typed(field.field, value))
    data["once"] = str(once_for(request))
    form = make(data=data, files=request.FILES)
    if not form.is_valid():
        raise ValidationError(errors_of(form))
    return form


def inputs_of(request: Request, make: Callable[..., ActForm[Any]]) -> dict[str, Any]:
    return filled(request, make).cleaned_data | {"confirmed": request.data.get("confirmed") in (True, "true")}
