"""Do I need a permit?"""

from uuid import uuid4

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from casework.letters.issuing import pdf_of
from permits.applications.models import Application
from permits.screening.acts import determine, request_determination
from permits.screening.models import ApplicabilityRequest
from tests.support import (
    answers_on,
    letter_text,
    mail_to,
    text_in_pdf,
    text_of,
)

URL, ASK = "/do-i-need-a-permit/", "/do-i-need-a-permit/ask/"
SHED = {
    "site_address": "5 Elm Street",
    "work": "A shed",
    "name": "Sample owner",
    "address": "5 Elm Street",
    "phone": "715-555-0100",
    "email": "owner@example.org",
}


def walk(client, **answers):
    page = client.get(URL)
    for key, value in answers.items():
        assert page.context["key"] == key
        page = client.get(URL, answers_on(page) | {key: value})
    return page


def test_an_exclusion_gives_the_clause_and_the_erosion_control_still_owed(people, inspect):
    page = walk(
        Client(),
        in_village="yes",
        work="home_change",
        zoned_home="yes",
        disturbed_sf="1,200 sq ft",
        impervious_sf="120",
    )
    for words in (
        "You do not need a storm water permit",
        "15-8-4(c)(1)c",
        "You must still control erosion",
        "1,200 sq ft",
    ):
        assert words in text_of(page)
    assert inspect(page.content.decode()) == []


def test_an_answer_in_the_wrong_unit_is_not_taken(people):
    assert "There is a problem" in text_of(walk(Client(), in_village="yes", work="other", acres="9000 sq ft"))


def test_the_fee_is_given_and_the_answers_carry_into_a_draft(as_):
    client = as_("applicant")
    assert "$325.00" in text_of(walk(client, in_village="yes", work="new_other", plat="none", acres="6.5 ac"))
    client.post("/applications/new/", answers_on(client.get("/applications/new/")) | {"title": "Shop"})
    acts = f"/cases/{Application.objects.get().case_id}/acts"
    site = answers_on(client.get(f"{acts}/save_plan_page/site/"))
    assert (
        answers_on(client.get(f"{acts}/save_site/"))["acres"],
        site["site_acres"],
        site["site_development"],
    ) == ("6.5", "6.5", "new")


def test_a_homeowner_with_no_account_asks_once_and_gets_a_letter_that_can_be_appealed(people, as_, at):
    at("2027-03-01")
    client = Client()
    form = answers_on(client.get(f"{ASK}?in_village=unsure")) | SHED
    for _ in range(2):
        page = client.post(ASK, form | {"sketch": SimpleUploadedFile("sketch.jpg", b"1")}, follow=True)
    asked = ApplicabilityRequest.objects.get()
    assert ("AD-2027-0001" in text_of(page), asked.screening, asked.case.documents.count()) == (
        True,
        {"in_village": "unsure"},
        1,
    )
    assert "5 Elm Street" in text_of(as_("inspector").get("/work/"))
    determine(asked, people["inspector"], finding="no_change", reasons="It stands on the old slab.")
    letter = text_in_pdf(pdf_of(mail_to("owner", "Determination")[0].letter).file.read())
    for words in ("No permit is needed", "the old slab", "Your right of appeal"):
        assert words in letter


@pytest.mark.parametrize("sent", [20, 21])
def test_the_public_form_is_rate_limited(people, settings, sent):
    cache.clear()
    settings.ACCOUNT_RATE_LIMITS = {"public_form": "20/h/ip"}
    assert [Client().post(ASK).status_code for _ in range(sent)][-1] == (200 if sent == 20 else 429)


def test_likely_harm_needs_a_permit_whatever_the_questionnaire_said(people):
    asked = request_determination(
        None,
        once=uuid4(),
        site_address="1 Elm",
        parcels=[],
        sketch=None,
        screening="in_village=yes&work=utility&aboveground=no",
        name="Owner",
        address="1 Elm",
        work="A trench",
    ).applicability_request
    determine(asked, people["inspector"], finding="likely_harm", reasons="The bank is steep.")
    assert "A permit is needed: the runoff is likely to do harm" in letter_text(asked.case, "determination")


@pytest.mark.parametrize(
    ("given", "says"),
    [
        ("work=other&acres=10890", "If you meant 10,890 square feet, that is 0.25 in acres."),
        (
            "work=home_change&zoned_home=yes&disturbed_sf=0.5",
            "If you meant 0.5 acres, that is 21,780 in square",
        ),
    ],
)
def test_screening_questions_an_area_in_the_other_unit_once(client, people, given, says):
    page = client.get(f"/do-i-need-a-permit/?in_village=yes&{given}")
    assert says in text_of(page)
    assert "If you meant" not in text_of(client.get("/do-i-need-a-permit/", answers_on(page)))
