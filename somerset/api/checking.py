"""Checking a plan, and screening a project, with no case and no need of a token."""

from typing import Any

from django import forms
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import Throttled, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import ScopedRateThrottle
from rest_framework.views import APIView

from casework.editions.history import amendments_in, edition_on, key_on, todays_edition
from casework.localtime import today
from ordinance.edition import FIRST_EDITION
from permits.fees.rates import rate_on
from permits.plans.hydrology.runs import QueueFull, recomputation_of
from permits.plans.models import village_settings
from permits.review.findings import unreviewed_findings
from permits.screening.answers import question_field, unit_doubts
from somerset.api.answers import errors_of
from somerset.api.parsers import BoundedJSONParser
from somerset.api.schema import PLAN, field_schema
from somerset.api.serializers import FindingSerializer
from standards.check import check_against
from standards.hydrology.network import nodes_of
from standards.plan import Plan, plan_schema
from standards.problems import refusal
from standards.screening import QUESTIONS, Unanswered, Verdict, screen
from standards.validation import validate_plan

MOST_PONDS, MOST_NODES = 25, 250  # with no token
ANONYMOUS_LIMIT = (
    f"With no token, a plan can have up to {MOST_PONDS} ponds, and {MOST_NODES} subcatchments, ponds and "
    "junctions in all. Send the token of any account to check a larger one."
)


class PublicView(APIView):
    permission_classes = ()
    parser_classes = [BoundedJSONParser]
    throttle_classes = [ScopedRateThrottle]


class CheckQuery(serializers.Serializer):
    date = serializers.DateField(
        required=False, help_text="Check against the Chapter as it stands on this day. If absent: today."
    )


class CheckSerializer(serializers.Serializer):
    findings = FindingSerializer(many=True)
    hydrology = serializers.ListField(
        child=serializers.DictField(),
        allow_null=True,
        help_text="Null while a large plan is recomputed. Send it again in a minute.",
    )
    amendments = serializers.ListField(
        child=serializers.CharField(), help_text="The ordinances in force on that day that amend the Chapter."
    )


def _is_over_the_anonymous_limit(plan: Plan) -> bool:
    return len(plan.ponds or []) > MOST_PONDS or len(nodes_of(plan)) > MOST_NODES


class CheckPlan(PublicView):
    throttle_scope = "check_plan"

    @extend_schema(
        operation_id="check_plan",
        description=f"Check plan data against the Chapter. {ANONYMOUS_LIMIT}",
        tags=["without a case"],
        parameters=[CheckQuery],
        request={"application/json": PLAN},
        responses=CheckSerializer,
    )
    def post(self, request: Request) -> Response:
        query = CheckQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        day = query.validated_data.get("date") or today()
        plan = validate_plan(request.data)
        if not request.user.is_authenticated and _is_over_the_anonymous_limit(plan):
            raise refusal(ANONYMOUS_LIMIT)
        try:
            hydrology = recomputation_of(plan, keep=False, has_case=False).hydrology
        except QueueFull:
            raise Throttled(60, "Too many plans are waiting to be recomputed.") from None
        findings = unreviewed_findings(check_against(plan, village_settings(edition_on(day)), hydrology))
        return Response(
            {
                "findings": [reviewed.finding.as_data() | {"key": reviewed.key} for reviewed in findings],
                "hydrology": hydrology and hydrology.rows(),
                "amendments": [amendment.number for amendment in amendments_in(key_on(day))],
            }
        )


class PlanSchema(PublicView):
    @extend_schema(operation_id="plan_schema", tags=["without a case"], responses=dict)
    def get(self, request: Request) -> Response:
        """The JSON Schema of plan data."""
        return Response({"$schema": "https://json-schema.org/draft/2020-12/schema"} | plan_schema())


class ScreeningSerializer(serializers.Serializer):
    next_question = serializers.CharField(
        required=False, help_text="Add an answer under this name, and send them all again."
    )
    words = serializers.CharField()
    verdict = serializers.CharField(required=False)
    citation = serializers.CharField(required=False)
    reason = serializers.CharField(required=False)
    fee = serializers.CharField(required=False)
    doubts = serializers.DictField(
        child=serializers.CharField(),
        required=False,
        help_text="About each area that seems to be in the wrong unit.",
    )


def _screened(answers: dict[str, Any]) -> dict[str, Any]:
    try:
        outcome = screen(answers, [], todays_edition())
    except Unanswered as unanswered:
        key = unanswered.args[0]
        return {"next_question": key, "words": QUESTIONS[key].words}
    reply = {"words": outcome.verdict.label, **outcome._asdict()}
    if outcome.verdict is Verdict.PERMIT:
        reply["fee"] = str(rate_on(today()).fee(answers["acres"]))
    return reply


class Screening(PublicView):
    throttle_scope = "screening"
    ANSWERS = {
        "type": "object",
        "additionalProperties": False,
        "properties": {key: field_schema(question_field(key, FIRST_EDITION)) for key in QUESTIONS},
    }

    @extend_schema(
        operation_id="screen",
        tags=["without a case"],
        request={"application/json": ANSWERS},
        responses=ScreeningSerializer,
    )
    def post(self, request: Request) -> Response:
        """Whether a project needs a permit. It is advice: the Building Inspector decides."""
        form = forms.Form({key: str(value) for key, value in request.data.items()})
        form.fields = {key: question_field(key, todays_edition()) for key in request.data if key in QUESTIONS}
        unknown = {key: ["There is no such question."] for key in request.data.keys() - QUESTIONS}
        if errors := errors_of(form) | unknown:
            raise ValidationError(errors)
        reply = _screened(form.cleaned_data)
        if doubted := unit_doubts(form.cleaned_data):
            reply["doubts"] = doubted
        return Response(reply)
