"""The office's settings, through the forms of their own pages."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Model
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from casework.acts.forms import NoSuchItem, in_brief
from casework.acts.wrapper import REPEATED
from casework.village.models import SavedOnce
from casework.village.settings import SETTINGS, Setting
from somerset.api.acts import FieldSerializer, fields_of
from somerset.api.answers import IDEMPOTENCY_KEY, idempotency_token, valid_form
from somerset.api.items import MOST_LISTED, ItemSerializer
from somerset.api.schema import request_schema

ITEM = OpenApiParameter("item", description="Which one to change. `GET office/` lists them.")


class RowSerializer(ItemSerializer):
    values = serializers.DictField()


class SettingSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    takes_item = serializers.BooleanField(source="changes")
    needs_item = serializers.BooleanField()
    values = serializers.DictField(help_text="As it stands, for a setting that is one form.")
    items = RowSerializer(many=True, help_text="What it has made so far.")


class SavedSerializer(serializers.Serializer):
    message = serializers.CharField()


def _described(setting: Setting) -> dict[str, Any]:
    """Return a setting with its values and items, for `SettingSerializer`."""
    rows = setting.rows()[:MOST_LISTED] if setting.rows else ()
    items = [
        {
            "item": row.pk,
            "about": in_brief(row),
            "values": {field.name: field.value_from_object(row) for field in row._meta.concrete_fields},
        }
        for row in rows
    ]
    if setting.items:
        items = setting.items()[:MOST_LISTED]
    values = (
        {}
        if setting.rows or setting.items
        else {form_field.name: form_field.initial for form_field in setting.form_for(None)}
    )
    return vars(setting) | {"needs_item": not setting.adds, "values": values, "items": items}


class SettingsView(APIView):
    @extend_schema(operation_id="office_settings", tags=["office"], responses=SettingSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The settings that your roles can change, as they stand."""
        allowed = [setting for _, setting in sorted(SETTINGS.items()) if request.user.roles & set(setting.by)]
        return Response(SettingSerializer(map(_described, allowed), many=True).data)


def _chosen_row(request: Request, setting: Setting) -> Model | None:
    """Check the user's role, and return the row that `?item=` names, if the setting changes one."""
    if not request.user.roles & set(setting.by):
        raise PermissionDenied
    item = request.query_params.get("item", "")
    if not (setting.changes and setting.rows) or (setting.adds and not item):
        return None
    is_an_id = item.isdecimal() and len(item) < 18
    row: Model | None = setting.rows().filter(pk=item).first() if is_an_id else None
    if row is None:
        raise NoSuchItem(setting.rows())
    return row


def endpoint(setting: Setting) -> Callable[..., Response]:
    """Return a setting's view, whose GET describes its form and whose POST saves it."""
    name, item = setting.name.replace("-", "_"), [ITEM] if setting.changes else []

    class Endpoint(APIView):
        @extend_schema(
            operation_id=f"office_{name}_fields",
            summary=f"What it asks: {setting.title}",
            tags=["office"],
            parameters=item,
            responses=FieldSerializer(many=True),
        )
        def get(self, request: Request) -> Response:
            return Response(fields_of(setting.form_for(_chosen_row(request, setting))))

        @extend_schema(
            operation_id=f"office_{name}",
            summary=setting.title,
            description=f"By: {', '.join(role.value for role in setting.by)}.",
            tags=["office"],
            parameters=[*item, IDEMPOTENCY_KEY],
            request=request_schema(setting.form.base_fields),
            responses=SavedSerializer,
        )
        def post(self, request: Request) -> Response:
            token = idempotency_token(request)
            if SavedOnce.objects.filter(token=token).exists():
                return Response({"message": REPEATED})
            # Before the transaction, as on its page: a form may wait on another service.
            form = valid_form(request, partial(setting.form_for, _chosen_row(request, setting)))
            with transaction.atomic():
                is_first = SavedOnce.objects.get_or_create(token=token)[1]
                return Response({"message": setting.save(request.user, form) if is_first else REPEATED})

    return Endpoint.as_view()
