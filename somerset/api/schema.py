"""The OpenAPI description: errors on every operation, and each act's form as its request."""

from typing import Any

from django import forms
from drf_spectacular.openapi import AutoSchema

from casework.documents.uploads import UploadField, UploadsField
from casework.forms import LinesField
from somerset.api.errors import ErrorSerializer
from standards.plan import plan_schema

ERRORS = {
    "400": "Not valid",
    "401": "No token",
    "403": "Not your role",
    "404": "Not found, or not yours to see",
    "409": "Refused by a rule, or it needs `confirmed`",
    "415": "Neither JSON nor a multipart form",
    "429": "Too many requests",
    "default": "The portal failed (500), cannot reach its database (503) or has a full disk (507). Retry "
    "later",
}
PLAN = {"$ref": "#/components/schemas/Plan"}


class Schema(AutoSchema):
    """Adds the error responses to every operation."""

    def get_operation(self, *args: Any) -> Any:
        operation = super().get_operation(*args)
        if operation is None:  # left out of the reference
            return None
        content = {"application/json": {"schema": self.resolve_serializer(ErrorSerializer, "response").ref}}
        for status, words in ERRORS.items():
            operation["responses"][status] = {"description": words, "content": content}
        return operation


def add_plan(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """Add the plan format to the finished description's components."""
    plan = plan_schema(ref_template="#/components/schemas/Plan{model}")
    parts = {f"Plan{name}": part for name, part in plan.pop("$defs").items()}
    result["components"]["schemas"] |= parts | {"Plan": plan}
    return result


def field_schema(field: Any) -> dict[str, Any]:
    """Return the JSON Schema of a form field."""
    kinds: tuple[tuple[Any, dict[str, Any]], ...] = (
        (UploadsField, {"type": "array", "items": {"type": "string", "format": "binary"}}),
        (UploadField, {"type": "string", "format": "binary"}),
        (forms.MultipleChoiceField | LinesField, {"type": "array", "items": {"type": "string"}}),
        (forms.BooleanField, {"type": "boolean"}),
        (forms.DateField, {"type": "string", "format": "date"}),
        (forms.DecimalField, {"type": ["string", "number"]}),
        (forms.IntegerField, {"type": "integer"}),
        (forms.JSONField, PLAN),
        (forms.Field, {"type": "string"}),
    )
    fixed = type(field).__name__ == "ChoiceField"  # its subclasses take other values, or ask the database
    choices = [str(key) for key, _ in field.choices] if fixed else []
    return (
        next(schema for kind, schema in kinds if isinstance(field, kind))
        | {"description": str(field.label or "")}
        | ({"enum": choices} if choices else {})
    )


def request_schema(fields: dict[str, forms.Field]) -> dict[str, Any]:
    """Return the schema of a request body that has these form fields.

    A case can add fields or drop them, so none is required here. GET tells what this case asks."""
    properties = {
        name: field_schema(field)
        for name, field in fields.items()
        if name not in ("once", "back_to", "sheets_shown")
    }
    properties["confirmed"] = {
        "type": "boolean",
        "description": "Accept the legal effects that a 409 `needs_confirmation` named.",
    }
    body = {"type": "object", "properties": properties}
    takes_files = any(isinstance(field, UploadField) for field in fields.values())
    return {"application/json": body} | ({"multipart/form-data": body} if takes_files else {})
