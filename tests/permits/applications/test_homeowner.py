"""A homeowner with a 30 by 40 foot shed."""

from decimal import Decimal
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from casework.cases.models import Invitation
from casework.letters.issuing import render_pdf
from ordinance.edition import FIRST_EDITION
from permits.applications.acts.drafts import open_application, start_application
from permits.applications.acts.meetings import request_meeting
from standards.exemptions import thresholds_missed
from tests.support import on_case, page_text, submit, text_of

HOME = {"in_village": "yes", "work": "home_change", "zoned_home": "yes"}
SHED = HOME | {"disturbed_sf": "1500", "impervious_sf": "1200", "acres": "0.5"}


@pytest.fixture
def shed(people):
    return open_application(start_application, people["applicant"], title="Shed", screening=urlencode(SHED))


def test_the_answer_says_how_far_over_the_shed_is_and_what_else_can_be_asked(db):
    page = text_of(Client().get(reverse("screening"), SHED))
    assert "1,200 sq ft, which is 200 sq ft over the limit of 1,000 sq ft" in page
    assert "31 by 31 feet is 961 sq ft" in page
    assert ("Ask for a determination" in page, "Ask for a variance" in page) == (True, True)


@pytest.mark.parametrize(
    ("sizes", "says"),
    [
        ({"disturbed_sf": 2000}, ["That is the limit itself", "must also be under 1,000 sq ft"]),
        ({"disturbed_sf": 1999, "impervious_sf": 999}, []),
        ({"disturbed_sf": 9000, "zoned_home": "no"}, []),
    ],
)
def test_only_size_is_offered_as_a_way_under(sizes, says):
    sizes = {key: Decimal(size) if isinstance(size, int) else size for key, size in sizes.items()}
    missed = thresholds_missed(HOME | sizes, FIRST_EDITION)
    assert all(words in threshold.how_far_over for words, threshold in zip(says, missed, strict=True))


def test_the_owner_hands_the_draft_over_in_a_step_and_keeps_their_own_tasks(shed, as_):
    owner, engineer, url = as_("applicant"), as_("applicant2"), shed.case.get_absolute_url()
    page = text_of(owner.get(url))
    assert ("You have 4 things to do" in page, "200 sq ft over" in page, "Cost estimates" in page) == (
        True,
        True,
        False,
    )
    page = text_of(submit(owner, on_case(shed.case, "invite", "engineer"), email="applicant2@example.org"))
    assert ("You have 3 things to do" in page, "has not yet accepted" in page) == (True, True)
    engineer.post(reverse("answer_invitation", args=[Invitation.objects.get().pk]), {"accept": ""})
    assert "Cost estimates" in text_of(engineer.get(url))
    assert "Second Sample Applicant has it" in text_of(owner.get(url))
    assert "Cost estimates" in text_of(owner.get(url, {"every_task": 1}))


def test_a_sketch_needs_no_engineer_and_reaches_the_meeting(shed, people, as_):
    sketch = SimpleUploadedFile("shed.pdf", render_pdf("<p>Shed"))
    assert "shed.pdf" in text_of(submit(as_("applicant"), on_case(shed.case, "add_sketch"), document=sketch))
    url = shed.plan_documents.get().document.get_absolute_url()
    assert as_("inspector").get(url).status_code == 404
    request_meeting(shed, people["applicant"], request="A shed.", phone="715-555-0100")
    assert "Sketch shed.pdf" in page_text(as_("inspector"), shed.case)
    assert as_("inspector").get(url).status_code == 200


def test_a_sketch_that_is_removed_before_the_meeting_never_reaches_the_village(shed, people, as_):
    owner, sketch = as_("applicant"), SimpleUploadedFile("wrong.pdf", render_pdf("<p>A tax return"))
    page = submit(owner, on_case(shed.case, "add_sketch"), document=sketch)
    row = shed.plan_documents.get()
    remove = on_case(shed.case, "remove_document", row.pk)
    assert remove in page.text
    submit(owner, remove)
    request_meeting(shed, people["applicant"], request="A shed.", phone="715-555-0100")
    assert as_("inspector").get(row.document.get_absolute_url()).status_code == 404
    assert "The meeting was requested on" in text_of(owner.get(shed.case.get_absolute_url()))


def test_the_whole_list_stays_open_after_a_save_until_the_owner_leaves_it(shed, as_):
    owner, url = as_("applicant"), shed.case.get_absolute_url()
    owner.get(url, {"every_task": 1})
    saved = submit(owner, on_case(shed.case, "request_meeting"), request="A shed.", phone="715-555-0100")
    assert ("Cost estimates" in text_of(saved), "?every_task=0" in saved.text) == (True, True)
    owner.get(url, {"every_task": 0})
    assert "Cost estimates" not in text_of(owner.get(url))
