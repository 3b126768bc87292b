"""A program that has only the API's own answers to go by."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from icalendar import Calendar

from casework.accounts.models import Token
from casework.editions.models import Amendment
from casework.village.settings import SETTINGS
from permits.review.acts.comments import add_comment
from permits.review.acts.requests import request_information

JSON = "application/json"


def acts_of(client, case):
    return {act["name"]: act for act in client.get(f"/api/v1/cases/{case}/acts/").json()}


def results(client, name):
    return client.get(f"/api/v1/{name}/").json()["results"]


def test_a_contacts_keys_are_in_the_schema_the_list_of_acts_and_the_error(ready, api):
    applicant, case = api("applicant"), ready.application.case_id
    keys = ["landowner", "developer", "engineer", "installer", "maintainer"]
    assert [item["item"] for item in acts_of(applicant, case)["save_contact"]["items"]] == keys
    schema = applicant.get("/api/schema/?format=json").json()
    parameters = schema["paths"]["/api/v1/cases/{id}/acts/save_contact/"]["post"]["parameters"]
    assert sorted(keys) in [parameter["schema"].get("enum") for parameter in parameters]
    wrong = applicant.post(f"/api/v1/cases/{case}/acts/save_contact/?item=owner", {}, JSON)
    assert (
        wrong.status_code,
        "landowner (Landowner); developer" in wrong.json()["problems"][0]["message"],
    ) == (404, True)
    assert schema["components"]["schemas"]["PlanPond"]["properties"]["permanent_pool_cf"]["default"] == 0


@pytest.mark.parametrize("handle", ["applicant", "inspector", "engineer"])
def test_every_item_that_is_listed_can_be_named_and_an_act_that_needs_one_says_so(guaranteed, api, handle):
    guaranteed.begin_work().log().inspect("construction", "Reset the fence.")
    client, case = api(handle), guaranteed.application.case_id
    acts = acts_of(client, case)
    assert sum(bool(act["items"]) for act in acts.values()) > 3
    for name, act in acts.items():
        url = f"/api/v1/cases/{case}/acts/{name}/"
        assert (client.get(url).status_code == 404) == act["needs_item"], name
        for item in act["items"][-1:]:
            assert (client.get(url, {"item": item["item"]}).status_code, " object " in item["about"]) == (
                200,
                False,
            ), name


def test_comments_documents_messages_and_meetings_have_ids_and_keep_to_their_sides(story, api):
    applicant, engineer, commission = map(api, ("applicant", "engineer", "commission"))
    acts = f"/api/v1/cases/{story.application.case_id}/acts"
    add_comment(story.application, story.engineer, text="Raise the berm.")
    assert [len(results(client, "comments")) for client in (applicant, engineer, commission)] == [0, 1, 0]
    request_information(story.application, story.inspector, version=1)
    applicant.post(
        f"{acts}/answer_comment/?item={results(applicant, 'comments')[0]['id']}", {"text": "Done."}, JSON
    )
    assert [
        len(results(client, "comments")[0]["replies"]) for client in (applicant, engineer, commission)
    ] == [
        1,
        0,
        0,
    ]

    applicant.post(f"{acts}/send_message/", {"text": "Hello"}, JSON)
    assert [len(results(client, "messages")) for client in (applicant, engineer, commission)] == [1, 1, 0]
    working = [document for document in results(applicant, "plan-documents") if document["version"] is None]
    assert None not in [document["version"] for document in results(engineer, "plan-documents")]
    assert applicant.post(f"{acts}/remove_document/?item={working[0]['id']}", {}, JSON).status_code == 200
    assert (results(engineer, "meetings")[0]["held_on"], len(results(engineer, "contacts"))) == (
        "2027-03-01",
        5,
    )


def test_a_key_with_another_file_is_another_request(story, api):
    client, url = api("applicant"), f"/api/v1/cases/{story.application.case_id}/acts/send_message/"
    for content in (b"one", b"one", b"two"):
        client.post(
            url,
            {"text": "A file", "document": SimpleUploadedFile("a.txt", content)},
            headers={"Idempotency-Key": "k"},
        )
    assert [message.document.file.read() for message in story.application.case.messages.all()] == [
        b"one",
        b"two",
    ]


def test_the_office_is_set_up_by_a_program(api, at):
    at("2027-03-01")
    clerk, rate = (
        api("clerk"),
        {"effective_on": "2028-01-01", "per_acre": 60, "minimum": 250, "authority": "A-1"},
    )

    def post(name, body, item=""):
        response = clerk.post(
            f"/api/v1/office/{name}/?item={item}", body, JSON, headers={"Idempotency-Key": "k"}
        )
        assert response.status_code == 200, response.json()

    def settings():
        return {setting["name"]: setting for setting in clerk.get("/api/v1/office/").json()}

    post("village", {"phone": "715-555-0100"})
    post("close-once", {"name": "Training", "first_day": "2027-04-01"})
    post("commission-meetings", {"day": "2027-04-08"})
    post(
        "meeting-papers",
        {"newspaper_told_on": "2027-03-01"},
        settings()["meeting-papers"]["items"][0]["item"],
    )
    post("fee-rates", rate)
    post("fee-rates", rate)
    saved = settings()
    assert (saved["village"]["values"]["phone"], Amendment.objects.count()) == ("715-555-0100", 1)
    assert saved["commission-meetings"]["items"][0]["values"]["newspaper_told_on"] == "2027-03-01"
    assert saved["end-closure"]["items"][-1]["about"] == "Training (April 1, 2027)"
    for name, setting in SETTINGS.items():
        url = f"/api/v1/office/{name}/"
        assert (api("applicant").post(url).status_code, (name in saved) == ("clerk" in setting.by)) == (
            403,
            True,
        )


def test_a_calendar_feed_with_no_deadlines_is_still_a_calendar(people):
    feed = Client().get(f"/calendar/{Token.issue(people['inspector'], 'calendar', 'Phone')}.ics")
    assert [component.name for component in Calendar.from_ical(feed.content).subcomponents] == ["VTIMEZONE"]
