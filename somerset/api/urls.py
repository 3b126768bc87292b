from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.decorators import api_view, permission_classes
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from casework.accounts.access import PUBLIC, TOKEN, allow
from casework.village.settings import SETTINGS
from somerset.api import acts, checking, office, opening, tasks, viewsets
from somerset.api.description import SchemaView

RECORDS = {
    "applications": viewsets.ApplicationViewSet,
    "plan-versions": viewsets.PlanVersionViewSet,
    "permits": viewsets.PermitViewSet,
    "deadlines": viewsets.DeadlineViewSet,
    "agreements": viewsets.AgreementViewSet,
    "guarantees": viewsets.GuaranteeViewSet,
    "inspections": viewsets.InspectionViewSet,
    "violations": viewsets.ViolationViewSet,
    "appeals": viewsets.AppealViewSet,
    "events": viewsets.EventViewSet,
    "letters": viewsets.LetterViewSet,
    "documents": viewsets.DocumentViewSet,
    "contacts": viewsets.ContactViewSet,
    "plan-documents": viewsets.PlanDocumentViewSet,
    "comments": viewsets.CommentViewSet,
    "practices": viewsets.PracticeViewSet,
    "messages": viewsets.MessageViewSet,
    "meetings": viewsets.MeetingViewSet,
    "hearings": viewsets.HearingViewSet,
}
public, by_token = allow(PUBLIC), allow(TOKEN)
router = SimpleRouter()
for prefix, view in RECORDS.items():
    router.register(f"v1/{prefix}", view, f"api_{prefix}")
for route in router.urls:
    by_token(route.callback)


@extend_schema(exclude=True)
@api_view(["GET"])
@permission_classes([])
def root(request: Request) -> Response:
    """List the addresses of the API's records and reference."""
    addresses = {"schema": "../schema/", "reference": "../docs/", "office": "office/"} | {
        prefix: f"{prefix}/" for prefix in RECORDS
    }
    return Response({name: request.build_absolute_uri(address) for name, address in addresses.items()})


@extend_schema(exclude=True)
@api_view(["GET", "POST", "PUT", "PATCH", "DELETE"])
@permission_classes([])
def unknown(request: Request, **_: Any) -> Response:
    raise NotFound("There is no such endpoint. Every address ends with a slash.")


urlpatterns = [
    path("schema/", public(SchemaView.as_view()), name="api_schema"),
    path(
        "docs/",
        public(
            SpectacularSwaggerSplitView.as_view(
                url_name="api_schema", template_name="somerset/api/reference.html"
            )
        ),
        name="api_reference",
    ),
    path("v1/", public(root), name="api"),
    path("v1/check-plan/", public(checking.CheckPlan.as_view()), name="api_check_plan"),
    path("v1/plan-schema/", public(checking.PlanSchema.as_view()), name="api_plan_schema"),
    path("v1/screening/", public(checking.Screening.as_view()), name="api_screening"),
    path("v1/tasks/", by_token(tasks.TaskList.as_view()), name="api_tasks"),
    *router.urls,
    *(
        path(f"v1/acts/{name}/", by_token(view), name=f"api_{name}")
        for name, view in opening.ENDPOINTS.items()
    ),
    path("v1/cases/<int:id>/acts/", by_token(acts.OpenActsView.as_view()), name="api_acts"),
    *(
        path(f"v1/cases/<int:id>/acts/{name}/", by_token(acts.endpoint(act)), name=f"api_{name}")
        for name, act in acts.OFFERED.items()
    ),
    path("v1/office/", by_token(office.SettingsView.as_view()), name="api_office"),
    *(
        path(f"v1/office/{name}/", by_token(office.endpoint(setting)), name=f"api_office_{name}")
        for name, setting in SETTINGS.items()
    ),
    path("v1/<path:rest>", public(unknown), name="api_unknown"),
]
