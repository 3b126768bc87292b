import io
import re
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from permits.applications.models import Application
from permits.drafts.acts import save_contact
from permits.plans.models import PlanVersion
from somerset.core.acts.office_acts import add_note
from somerset.core.cases.models import CaseNumbers, ChainEnd, Document, Event
from somerset.core.notices.models import Letter
from somerset.portal.demo.dispute_story import AppealStory, ViolationStory, complain
from somerset.portal.demo.story import sample_file
from somerset.portal.verification import faults
from tests.support import body_of, text_in_pdf

PLANTED = ("planted@example.org", "555-0177", "Planted", "Sample Bank")


def unzipped(response):
    archive = ZipFile(io.BytesIO(body_of(response)))
    return " ".join(
        f"{name} {(text_in_pdf if name.endswith('.pdf') else bytes.decode)(archive.read(name))}"
        for name in archive.namelist()
    )


def test_a_planted_private_value_appears_in_nothing_public(story, people, new_draft, as_, at):
    application, reach = story.application, "Call (715) 555-0177 or planted@example.org."
    new_draft(title="Planted draft").ask_to_meet()
    Application.objects.filter(pk=application.pk).update(description=reach)
    save_contact(
        application,
        story.applicant,
        part="developer",
        name="Planted",
        address="A",
        phone="715-555-0177",
        email=PLANTED[0],
    )
    add_note(application, story.clerk, text="Planted note", document=sample_file("Planted"))
    story.guarantee().permit(special_conditions=[reach]).inspect("construction", reach)
    ViolationStory(
        people,
        "Mud.",
        permit_number="SW-2027-0001",
        complaint=complain("200 Main Street", "Planted words", name="Planted"),
    )
    appeal = AppealStory(people, application.case, by="applicant2", phone="715-555-0177").set_hearing()
    at("2027-03-13 20:00")
    appeal.hear().vote("modify").decide(conditions=[reach])
    pages = [
        "permits.csv",
        "appeals/A-2027-0001/",
        *(f"{each}/" for each in ("applications", "permits", "inspections", "appeals")),
    ]
    public = [
        body_of(Client().get(url)).decode()
        for url in ("/permits/SW-2027-0001/", *(f"/register/{each}" for each in pages))
    ]
    public += [
        unzipped(as_("clerk").get(f"/cases/{pk}/archive/public.zip"))
        for pk in (application.case_id, appeal.appeal.case_id)
    ]
    assert all("Hardware store" in text for text in public)
    assert [value for value in PLANTED for text in public if value in text] == []
    assert [
        len(Client().get("/register/", {"q": words}).context["page"])
        for words in ("planted", "181900100000", "hardware LLC")
    ] == [0, 1, 1]
    full = unzipped(as_("clerk").get(f"/cases/{application.case_id}/archive/full.zip"))
    assert all(value in full for value in PLANTED)


def erase(rows):
    rows._raw_delete("default")


TAMPERING = {
    "event 3 was altered": lambda story: Event.objects.filter(sequence=3).update(text="Nothing happened."),
    "event 3 is missing": lambda story: erase(Event.objects.filter(sequence=3)),
    r"event \d\d is missing": lambda story: erase(Event.objects.filter(pk=Event.objects.last().pk)),
    r"letter \d+ was altered": lambda story: Letter.objects.update(html="Approved."),
    r"document \d+ was replaced": lambda story: Document.objects.update(sha256="0"),
    r"document \d+ is missing": lambda story: Document.objects.update(case=None),
    r"file of document .* is missing": lambda story: Document.objects.update(file="gone"),
    r"file of document .* was altered": lambda story: Document.objects.update(
        file=sample_file("forgery").file.name
    ),
    "last event is not the one": lambda story: ChainEnd.objects.update(sequence=3),
    "plan data of event": lambda story: PlanVersion.objects.update(data={}),
    "SW-2027-0002: the whole case is missing": lambda story: CaseNumbers.objects.update(last=2),
}


@pytest.mark.parametrize("says", TAMPERING)
def test_verify_record_finds_it(story, says):
    assert list(faults()) == []
    TAMPERING[says](story)
    with pytest.raises(CommandError, match="Compare it with a backup"):
        call_command("verify_record", stdout=(out := io.StringIO()))
    assert re.search(says, out.getvalue())
