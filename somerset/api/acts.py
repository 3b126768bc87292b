"""One endpoint for each act. It calls the same function as the act's page, through the same form."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from casework.acts.forms import ActForm
from casework.acts.wrapper import ACTS, Act
from casework.cases.kinds import subject_of
from casework.cases.models import Case
from casework.cases.page.context import OpenActs
from casework.cases.subjects import Subject
from casework.cases.views import find_case
from casework.exceptions import Refused
from casework.query_cache import query_cache
from somerset.api import opening
from somerset.api.answers import (
    IDEMPOTENCY_KEY,
    PlanForm,
    act_arguments,
    as_posted,
    offered_fields,
    perform_once,
)
from somerset.api.items import MOST_LISTED, ItemSerializer, items_of
from somerset.api.schema import request_schema
from somerset.api.serializers import CaseSerializer

OPENING_ACTS = tuple(name for name in opening.ENDPOINTS if name in ACTS)
# Ways of editing a draft's plan data a page at a time. The API takes it whole, through upload_plan_data.
EDITING_AIDS = ("save_plan_page", "remove_plan_item", "say_none", "import_report", "enter_headlines")
API_FORMS: dict[str, type[ActForm]] = {"upload_plan_data": PlanForm, "enter_plan_data": PlanForm}
OFFERED = {name: act for name, act in ACTS.items() if name not in (*OPENING_ACTS, *EDITING_AIDS)}
ITEM = OpenApiParameter(
    "item",
    description="Which payment, order or other thing, where the case has several. `GET cases/ID/acts/` lists "
    "each act's items.",
)


class ActSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    citation = serializers.CharField()
    explains = serializers.CharField()
    needs_item = serializers.BooleanField()
    items = ItemSerializer(many=True, help_text=f"What it can be done to: the latest {MOST_LISTED}.")


class FieldSerializer(serializers.Serializer):
    name = serializers.CharField()
    description = serializers.CharField()
    needed = serializers.BooleanField()
    default = serializers.ListField(child=serializers.CharField())
    choices = serializers.DictField(child=serializers.CharField())


class OpenActsView(APIView):
    @extend_schema(operation_id="open_acts", tags=["acts"], responses=ActSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """What you can do on this case now, and to which things."""
        case, roles = find_case(request, id)
        subject = subject_of(case)
        with query_cache():
            acts = [act for name, act in OpenActs(subject, roles).items() if name in OFFERED]
            rows = [vars(act) | items_of(act.form, partial(act.form, subject, roles=roles)) for act in acts]
        return Response(ActSerializer(rows, many=True).data)


def fields_of(form: forms.Form) -> list[dict[str, Any]]:
    """Describe each of a form's fields, as `FieldSerializer` documents it."""
    return [
        {
            "name": field.name,
            "description": str(field.label),
            "needed": field.field.required,
            "default": as_posted(field.field, field.initial),
            "choices": {str(key): str(label) for key, label in getattr(field.field, "choices", ())},
        }
        for field in offered_fields(form)
    ]


def _item_parameter(form: type[ActForm]) -> OpenApiParameter:
    """Return an act's `item` parameter. Items that are the same on every case are listed in the schema."""
    if fixed := getattr(form, "ITEMS", None):
        return OpenApiParameter("item", required=True, enum=list(fixed), description="Which one.")
    return ITEM


def endpoint(act: Act) -> Callable[..., Response]:
    """Return an act's view, whose GET describes its form on a case and whose POST performs it."""
    form_class = API_FORMS.get(act.name, act.form)

    def form_for(request: Request, pk: int) -> tuple[Subject, Callable[..., ActForm]]:
        case, roles = find_case(request, pk)
        subject = subject_of(case)
        if act.refusal(subject, roles):
            raise Refused(f'"{act.title}" is not possible now. The status of this case is: {case.status}.')
        item = request.query_params.get("item", "").replace("\0", "")
        return subject, partial(form_class, subject, item, roles)

    class Endpoint(APIView):
        @extend_schema(
            operation_id=f"{act.name}_fields",
            summary=f"What it asks on this case: {act.title}",
            tags=["acts"],
            parameters=[_item_parameter(form_class)],
            responses=FieldSerializer(many=True),
        )
        def get(self, request: Request, id: int) -> Response:
            _, make_form = form_for(request, id)
            return Response(fields_of(make_form()))

        @extend_schema(
            operation_id=act.name,
            summary=act.title,
            description=f"{act.explains}\n\nBy: {', '.join(role.value for role in act.by)}. {act.citation}",
            tags=["acts"],
            parameters=[_item_parameter(form_class), IDEMPOTENCY_KEY],
            request=request_schema(form_class.base_fields),
            responses=CaseSerializer,
        )
        def post(self, request: Request, id: int) -> Response:
            def perform() -> Case:
                subject, make_form = form_for(request, id)
                act(subject, request.user, **act_arguments(request, make_form))
                return subject.case

            return perform_once(request, perform, 200)

    return Endpoint.as_view()
