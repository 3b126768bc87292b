"""The API from a draft to a permit, with its tokens, errors, paging and schema."""

import os
import re

import pytest
import schemathesis
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from django.test import Client
from hypothesis import HealthCheck, Phase, given, settings
from jsonschema import Draft202012Validator
from rest_framework.throttling import SimpleRateThrottle
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from casework.accounts.models import Token
from casework.acts.wrapper import ACTS
from casework.cases.acts.office import add_note
from casework.cases.kinds import KINDS
from permits.applications.models import Application, Contact
from permits.plans.required_documents import ITEMS, ON_PAPER_ONLY
from somerset.api.urls import RECORDS
from somerset.demo.dispute_story import AppealStory, ViolationStory
from somerset.demo.story import sample_plan
from tests.support import body_of, submit, text_in_pdf

JSON = "application/json"


def do(client, case, act, item="", **body):
    has_file = any(isinstance(value, SimpleUploadedFile) for value in body.values())
    response = client.post(
        f"/api/v1/cases/{case}/acts/{act}/?item={item}", body, **{} if has_file else {"content_type": JSON}
    )
    assert response.status_code == 200, response.json()
    return response.json()


def test_from_a_draft_to_a_permit_through_the_api_alone(api, at):
    at("2027-03-01")
    applicant, clerk, engineer, inspector = map(api, ("applicant", "clerk", "engineer", "inspector"))
    case = applicant.post("/api/v1/acts/start_application/", {"title": "Store"}, JSON).json()["id"]
    do(
        applicant,
        case,
        "save_site",
        description="A store",
        address="200 Main St",
        parcels=["181100000001"],
        acres=6,
        legal_description="Lot 1",
    )
    do(applicant, case, "save_applicant", applicant_name="Store LLC", applicant_address="PO Box 1")
    for part in Contact.Part.values:
        do(applicant, case, "save_contact", part, name="N", address="A", phone="715-555-0100")
    do(applicant, case, "request_meeting", request="Mornings.", phone="715-555-0100")
    do(inspector, case, "record_meeting", held_on="2027-03-01", attendees="Both")
    do(applicant, case, "upload_plan_data", plan=sample_plan({"site.acres": 6}).as_data())
    do(
        applicant,
        case,
        "add_document",
        document=SimpleUploadedFile("plan.pdf", b"%PDF"),
        items=[key for key in ITEMS if key not in ON_PAPER_ONLY],
        engineer_name="E",
        license_number="E-1",
    )
    assert do(applicant, case, "file_application", declared=True)["number"] == "SW-2027-0001"
    assert do(clerk, case, "record_payment", method="cash", amount="300")["due_on"] == "2027-07-07"
    (version,) = engineer.get(f"/api/v1/plan-versions/?case={case}").json()["results"]
    findings = engineer.get(
        f"/api/v1/plan-versions/{version['id']}/findings/?status=pass&ordering=rule"
    ).json()["results"]
    do(engineer, case, "accept_findings", keys=[finding["key"] for finding in findings])
    do(engineer, case, "recommend", outcome="approve")
    assert "approve" in [act["name"] for act in inspector.get(f"/api/v1/cases/{case}/acts/").json()]
    assert do(inspector, case, "approve", special_conditions=["One.", "Two."])["state"] == "permitted"
    (permit,) = applicant.get("/api/v1/permits/?valid_through__gte=2027-08-28").json()["results"]
    assert (permit["valid_through"], permit["special_conditions"]) == ("2027-08-28", ["One.", "Two."])
    (letter,) = applicant.get("/api/v1/letters/?kind=permit").json()["results"]
    assert "August 28, 2027" in text_in_pdf(body_of(applicant.get(f"/api/v1/letters/{letter['id']}/pdf/")))


def test_a_retried_request_makes_one_record(story, api):
    applicant, key = api("applicant"), {"Idempotency-Key": "a"}
    sent = [
        applicant.post("/api/v1/acts/start_application/", {"title": "Two"}, JSON, headers=key)
        for _ in range(2)
    ]
    assert ([response.status_code for response in sent], sent[0].json(), Application.objects.count()) == (
        [201, 200],
        sent[1].json(),
        2,
    )
    url = f"/api/v1/cases/{story.application.case_id}/acts/withdraw/"
    assert [applicant.post(url, {}, JSON, headers=headers).status_code for headers in (key, key, {})] == [
        200,
        200,
        409,
    ]


def test_a_token_is_shown_once_stored_hashed_and_revoked(people, as_):
    page = submit(as_("applicant"), "/account/", name="Mine")
    secret = re.search("<code>(.*)</code>", page.content.decode())[1]
    assert secret not in str(Token.objects.values()[0]) + as_("applicant").get("/account/").content.decode()
    client = Client(headers={"Authorization": f"Bearer {secret}"})
    assert client.get("/api/v1/permits/").status_code == 200
    assert Client().get(f"/calendar/{secret}.ics").status_code == 404
    assert as_("applicant2").post(f"/account/tokens/{Token.objects.get().pk}/revoke/").status_code == 404
    as_("applicant").post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert client.get("/api/v1/permits/").status_code == 401


def test_every_error_has_one_shape(story, api, at):
    at("2027-03-02")
    inspector, acts = api("inspector"), f"/api/v1/cases/{story.application.case_id}/acts"
    paper = {
        "title": "T",
        "description": "D",
        "address": "A",
        "parcels": "181100000001",
        "acres": 1,
        "legal_description": "L",
        "applicant_name": "N",
        "applicant_address": "A",
        "method": "cash",
        "amount": 200,
    }
    paper |= dict.fromkeys(
        ("form_received_on", "plan_received_on", "agreement_received_on", "paid_on"), "2026-01-05"
    )
    answers = {
        (401, "not_authenticated", ""): Client().get("/api/v1/permits/"),
        (403, "permission_denied", ""): inspector.post(f"{acts}/withdraw/"),
        (404, "not_found", ""): inspector.get("/api/v1/nothing/"),
        (400, "parse_error", ""): inspector.post(f"{acts}/add_note/", "{", JSON),
        (400, "invalid", "txet"): inspector.post(f"{acts}/add_note/", {"txet": "A"}, JSON),
        (400, "invalid", "due_on__gte"): inspector.get("/api/v1/deadlines/?due_on__gte=soon"),
        (400, "invalid", "format"): Client().post("/api/v1/check-plan/", {"format": "x"}, JSON),
        (409, "refused", ""): inspector.post(f"{acts}/issue_permit/"),
        (409, "needs_confirmation", ""): inspector.post("/api/v1/acts/receive_on_paper/", paper, JSON),
    }
    for expected, response in answers.items():
        body = response.json()
        assert list(body) == ["code", "message", "problems"]
        assert (
            response.status_code,
            body["code"],
            "".join(problem["field"] for problem in body["problems"]),
        ) == expected
    assert (
        inspector.post("/api/v1/acts/receive_on_paper/", paper | {"confirmed": True}, JSON).json()["state"]
        == "deemed_approved"
    )


def test_lists_hide_drafts_notes_and_money_as_pages_do(permitted, new_draft, api):
    new_draft(title="Secret").fill_in().ask_to_meet()
    add_note(permitted.guarantee().application, permitted.clerk, text="Private note")
    seen = {
        handle: "".join(api(handle).get(f"/api/v1/{name}/").content.decode() for name in RECORDS)
        for handle in ("applicant", "clerk", "commission")
    }
    assert [
        ("Secret LLC" in text, "Private note" in text, "Sample Bank" in text) for text in seen.values()
    ] == [(True, False, True), (False, True, True), (False, False, False)]


def test_paging_and_ordering(permitted, api, monkeypatch):
    monkeypatch.setattr("somerset.api.pagination.PAGE_SIZE", 4)
    client, url, sequences = api("applicant"), "/api/v1/events/?ordering=id", []
    while url:
        page = client.get(url).json()
        url, sequences = page["next"], [*sequences, *(event["sequence"] for event in page["results"])]
    visible = permitted.application.case.events.exclude(audience="office")
    assert sequences == list(visible.values_list("sequence", flat=True))


def test_checking_and_screening_need_no_case_and_are_limited(people, monkeypatch):
    monkeypatch.setitem(SimpleRateThrottle.THROTTLE_RATES, "check_plan", "1/hour")
    plan, client = sample_plan().as_data(), Client()
    Draft202012Validator(client.get("/api/v1/plan-schema/").json()).validate(plan)
    first, second = (
        client.post("/api/v1/check-plan/", plan, JSON, headers={"X-Forwarded-For": made_up})
        for made_up in ("10.0.0.1", "10.0.0.2")
    )
    assert (bool(first.json()["hydrology"]), len(first.json()["findings"]) > 23, second.status_code) == (
        True,
        True,
        429,
    )
    assert client.post("/api/v1/screening/", {}, JSON).json()["next_question"] == "in_village"
    assert client.post("/api/v1/screening/", {"in_village": "no"}, JSON).json()["verdict"] == "not_covered"


@pytest.mark.walk
def test_schemathesis_finds_no_server_error_and_no_departure_from_the_schema(permitted, people, request):
    """Set SOMERSET_EXAMPLES for a longer run."""
    for signal in (request_started, request_finished):  # which would end this test's transaction
        signal.disconnect(close_old_connections)
        request.addfinalizer(lambda signal=signal: signal.connect(close_old_connections))
    case = permitted.guarantee().application.case
    cases = [
        case,
        ViolationStory(people, "Mud.", permit_number=case.number).violation.case,
        AppealStory(people, case).appeal.case,
    ]
    permitted.inspect("construction", "Reset the fence.")
    tokens = {handle: Token.issue(user, "api", "Tests") for handle, user in people.items()}
    schema = schemathesis.openapi.from_wsgi("/api/schema/?format=json", get_wsgi_application())
    wanted = [
        not_a_server_error,
        checks.status_code_conformance,
        checks.content_type_conformance,
        checks.response_schema_conformance,
    ]
    statuses, examples = [], int(os.environ.get("SOMERSET_EXAMPLES", 2))

    def try_out(operation):
        act = ACTS.get(operation.path.split("/")[-2])
        headers = {
            "Authorization": (
                f"Bearer {tokens[act.by[0].replace('lead', 'applicant') if act else 'inspector']}"
            )
        }
        subject = next(
            (
                candidate
                for candidate in cases
                if act and act.name in KINDS[candidate.kind].state_machine.table
            ),
            case,
        )

        @settings(
            max_examples=1 if act and operation.method == "get" else examples,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy())
        def call(sent):
            if "/cases/" in sent.path:
                sent.path_parameters["id"] = subject.pk
            with transaction.atomic():
                statuses.append(sent.call_and_validate(headers=headers, checks=wanted).status_code)
                transaction.set_rollback(True)

        call()

    for operation in schema.get_all_operations():
        try_out(operation.ok())
    assert min(statuses.count(200), statuses.count(400)) > 40
