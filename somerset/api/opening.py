"""The endpoints of the acts that open a case."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import ScopedRateThrottle
from rest_framework.views import APIView

from appeals.acts.filing import create_appeal, filing_roles
from appeals.contested import find_source
from appeals.forms.filing import AppealForm
from casework.accounts.models import Role
from casework.acts.wrapper import Act
from casework.cases.models import Case
from enforcement.acts.complaints import make_complaint
from enforcement.acts.violations import create_violation
from enforcement.forms.violations import ComplaintForm, ViolationForm
from enforcement.models import Complaint
from permits.applications.acts.drafts import open_application, start_application
from permits.applications.acts.paper import receive_on_paper
from permits.applications.models import Application
from permits.maintenance.acts.listing import list_site, open_listing
from permits.screening.acts import request_determination
from permits.screening.forms import DeterminationRequestForm
from somerset.api.answers import IDEMPOTENCY_KEY, act_arguments, perform_once, valid_form
from somerset.api.schema import request_schema
from somerset.api.serializers import CaseSerializer

Opener = Callable[[Request], Case]
ENDPOINTS: dict[str, Callable[..., Response]] = {}


def _opening_endpoint(
    name: str,
    form: type[forms.Form],
    *by: Role,
    parameters: tuple[OpenApiParameter, ...] = (),
    limited: bool = False,
) -> Callable[[Opener], None]:
    """Register the decorated function as the endpoint of an act that opens a case.

    Its docstring is the summary in the API reference. `limited` throttles it as a public form is."""

    def register(run: Opener) -> None:
        class Endpoint(APIView):
            throttle_classes, throttle_scope = [ScopedRateThrottle] if limited else [], "public_form"

            @extend_schema(
                operation_id=name,
                summary=run.__doc__,
                tags=["opening a case"],
                parameters=[IDEMPOTENCY_KEY, *parameters],
                request=request_schema(form.base_fields),
                responses={201: CaseSerializer, 200: CaseSerializer},
            )
            def post(self, request: Request) -> Response:
                if not request.user.roles & set(by):
                    raise PermissionDenied
                return perform_once(request, partial(run, request), 201)

        ENDPOINTS[name] = Endpoint.as_view()

    return register


def _open_application(request: Request, first: Act[Application]) -> Case:
    return open_application(first, request.user, **act_arguments(request, partial(first.form, None))).case


@_opening_endpoint("start_application", start_application.form, *start_application.by)
def _start_application(request: Request) -> Case:
    """Start an application"""
    return _open_application(request, start_application)


@_opening_endpoint("receive_on_paper", receive_on_paper.form, *receive_on_paper.by)
def _receive_on_paper(request: Request) -> Case:
    """Enter a paper application"""
    return _open_application(request, receive_on_paper)


@_opening_endpoint("list_site", list_site.form, *list_site.by)
def _list_site(request: Request) -> Case:
    """Add a pond or practice that has no permit"""
    return open_listing(request.user, **act_arguments(request, partial(list_site.form, None))).case


@_opening_endpoint(
    "open_violation",
    ViolationForm,
    Role.INSPECTOR,
    parameters=(OpenApiParameter("complaint", int, description="The id of a complaint's case."),),
)
def _open_violation(request: Request) -> Case:
    """Open a violation"""
    complaint = None
    if "complaint" in request.query_params:
        complaint = get_object_or_404(
            Complaint.objects.filter(case__in=Case.objects.open_to_office(request.user)),
            case=request.query_params["complaint"],
        )

    def make_form(**bound: Any) -> ViolationForm:
        form = ViolationForm(None, **bound)
        form.start_from(complaint, None, None)
        return form

    return create_violation(request.user, **act_arguments(request, make_form)).case


@_opening_endpoint(
    "file_appeal",
    AppealForm,
    Role.APPLICANT,
    parameters=(
        OpenApiParameter(
            "number",
            required=True,
            description="Of the case appealed. `contested` is a letter's id, or `other`.",
        ),
        OpenApiParameter("variance", bool, description="`contested` is then `rule:subject` of a finding."),
        OpenApiParameter("own", bool, description="For staff: it is their own, not one that came on paper."),
    ),
)
def _file_appeal(request: Request) -> Case:
    """File an appeal, a request for review or a variance request"""
    query = request.query_params
    source = find_source(query.get("number", "").replace("\0", ""), request.user)
    if source is None:
        raise Http404
    roles = filing_roles(source, request.user, own=query.get("own") == "true")

    def make_form(**bound: Any) -> AppealForm:
        form = AppealForm(None, roles=roles, **bound)
        form.start_from(source, request.user, variance=query.get("variance") == "true")
        return form

    return create_appeal(request.user, **act_arguments(request, make_form)).case


@_opening_endpoint("make_complaint", ComplaintForm, Role.APPLICANT, limited=True)
def _make_complaint(request: Request) -> Case:
    """Report a problem"""
    return make_complaint(**valid_form(request, ComplaintForm).cleaned_data).case


@_opening_endpoint("request_determination", DeterminationRequestForm, Role.APPLICANT, limited=True)
def _request_determination(request: Request) -> Case:
    """Ask whether a permit is needed"""
    return request_determination(request.user, **valid_form(request, DeterminationRequestForm).cleaned_data)
