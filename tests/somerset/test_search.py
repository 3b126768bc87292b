"""The staff's search box."""

import pytest

from casework.cases.models import Case, ConflictOfInterest
from casework.localtime import today
from casework.spelling import as_search_text, word_near
from permits.maintenance.acts.transfers import change_owner
from tests.support import text_of

STORED = "O’Neil & Sons, L.L.C. 410 North Second Street Saint Croix Hendrickson 181-1020-10-000"


@pytest.fixture
def named(story):
    Case.objects.update(search_text=as_search_text(STORED))
    return story.application.case


def test_a_case_is_found_as_people_type_it(named):
    for typed in (
        *(
            "O'Neil",
            "ONeil",
            "o’neil",
            "oneil and sons",
            "sons llc",
            "410 N. 2nd St.",
            "410 north second street",
        ),
        *("St. Croix", "saint croix", "hendr", "181102010000", "1020-10"),
    ):
        assert Case.objects.matching(typed).exists(), typed
    for typed in ("410 S. 2nd St.", "410 N. 3rd St.", "O'Neal", "10-1020", "%", "411"):
        assert not Case.objects.matching(typed).exists(), typed


def test_one_wrong_letter_still_finds_it_and_says_so(named, as_, people):
    clerk = as_("clerk")
    for typed in (
        "Hendricksen",
        "Gendrickson",
        "Hendrikson",
        "Hendricksson",
        "Hendirckson",
        "Hendrcikson sons",
    ):
        page = text_of(clerk.get("/search/", {"q": typed}))
        assert named.number in page, typed
        assert "These match “hendrickson" in page
    assert "No case matches" in text_of(clerk.get("/search/", {"q": "Hendriksen"}))
    assert "These match" not in text_of(clerk.get("/search/", {"q": "Hendrickson"}))
    ConflictOfInterest.objects.create(case=named, identifier=people["inspector"].email, named_as="the owner")
    barred = text_of(as_("inspector").get("/search/", {"q": "Hendricksen"}))
    assert "No case matches" in barred
    assert "hendrickson" not in barred


@pytest.mark.parametrize("meant", ["pond", "fond", "pons", "ponds", "spond", "ond", "pod", "opnd", "podn"])
def test_a_slip_is_one_letter_anywhere_in_a_whole_word(meant):
    assert word_near("pond", f" pounds respond dnop {meant} bond ") == meant


def test_a_case_number_needs_no_zeros_or_hyphens(story, as_):
    case, clerk = story.application.case, as_("clerk")
    for typed in ("SW-2027-0001", "sw20270001", "sw 2027 1", "SW-27-1"):
        assert clerk.get("/search/", {"q": typed}).url == case.get_absolute_url()
    assert case.number in text_of(clerk.get("/search/", {"q": "2027-1"}))
    assert case.number not in text_of(clerk.get("/search/", {"q": "sw 2027 11"}))


def test_numbers_former_owners_and_ponds_are_found(guaranteed, people, as_):
    application = guaranteed.draft_agreement().record_agreement().application
    application.contacts.filter(part="landowner").update(name="Sample Seller")
    application.instruments.update(number="LC-55871")
    application.ledger.filter(method="check").update(reference="90417")
    application.recordings.update(document_number="7700123")
    for buyer in ("Sample Firstbuyer", "Sample Lastbuyer"):
        change_owner(application, people["clerk"], name=buyer, address="1 Sample Road", on=today())
    for typed in ("seller", "firstbuyer", "lc55871", "LC-55871", "90417", "7700123"):
        assert Case.objects.matching(typed).get() == application.case, typed
    receipt = application.ledger.get(method="check").receipt_number
    for typed in ("check 90417", "Check no. 90417", "document #7700123", f"receipt {receipt}"):
        assert application.case.number in text_of(as_("clerk").get("/search/", {"q": typed})), typed
    pond = application.practices.first()
    assert pond.get_absolute_url() in as_("clerk").get("/search/", {"q": pond.name}).content.decode()
