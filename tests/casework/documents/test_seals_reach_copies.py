"""Whatever is made from a file follows its seal, at any moment and on any case."""

from datetime import timedelta
from io import BytesIO

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse
from PIL import Image

from casework.acts.context import ActContext
from casework.acts.forms import NeedsConfirmation
from casework.cases.acts.office import add_note
from casework.cases.models import Case, Document
from casework.deadlines.sweep import sweep
from casework.documents import seals
from casework.documents.acts import lift_seal, seal_file
from casework.documents.photographs import store_photograph
from casework.documents.sheets import sheets_in
from casework.documents.uploads import discard_unclaimed, store
from casework.exceptions import Refused
from casework.jobs.models import Job
from casework.letters.models import Seal
from permits.applications.acts.drafts import file_again
from permits.applications.acts.filing import withdraw
from permits.construction.acts.extensions import renew_permit
from permits.plans import stamping
from permits.plans.acts.documents import add_document
from permits.plans.approved_set import current_set
from permits.plans.model_detection import survey_job
from permits.review.places import PlacedComment, mark_up
from somerset.demo.dispute_story import ViolationStory, complain
from somerset.demo.site_story import SiteStory
from somerset.verification import faults
from tests.plan_files import drawings
from tests.support import body_of, fresh, text_in_pdf

SECRET = "issue 4417"
ENGINEER = {"engineer_name": "Pat", "license_number": "E-99999"}


@pytest.fixture
def drawing(ready):
    document = store(ContentFile(drawings(4417, "C-101"), "Drawings.pdf"))
    add_document(ready.application, ready.applicant, document=document, items=["drawings"], **ENGINEER)
    ready.file().pay()
    return document


def content_of(document):
    with Document.objects.get(pk=document.pk).file.open("rb") as file:
        return file.read()


def showing_the_secret():
    pdfs = Document.objects.exclude(case=None).filter(name__endswith=".pdf", letter=None)
    return [document for document in pdfs if SECRET in text_in_pdf(content_of(document))]


def seal(story, document, **more):
    seal_file(story.application, story.clerk, document=document, reason="Private", confirmed=True, **more)


def lift(subject, clerk, document):
    lift_seal(subject, clerk, seal=document.seals.get(lifted_on=None), reason="A slip", confirmed=True)


def test_a_drawing_that_is_sealed_while_it_is_stamped_is_not_in_the_set(ready, drawing, monkeypatch):
    write = stamping._write

    def seal_meanwhile(*arguments):
        written = write(*arguments)
        if not Seal.objects.exists():
            seal(ready, Document.objects.get(pk=drawing.pk))
        return written

    ready.permit()
    monkeypatch.setattr(stamping, "_write", seal_meanwhile)
    with pytest.raises(Refused, match="It is sealed"):
        stamping.stamp_set.run(lambda share: None, code=current_set(fresh(ready)).code)
    assert current_set(fresh(ready)).document is None
    assert showing_the_secret() == []
    lift(ready.application, ready.clerk, drawing)
    stamping.stamp_set.run(lambda share: None, code=current_set(fresh(ready)).code)
    assert showing_the_secret() == [drawing, current_set(fresh(ready)).document]
    add_note(ready.application, ready.clerk, text="A later act stamps no more.")
    assert ready.application.approved_sets.count() == 1


def test_a_set_that_a_seal_kept_from_being_stamped_is_stamped_once_it_is_lifted(ready, as_):
    document = store(ContentFile(drawings(4417, "C-101", "C-201"), "Drawings.pdf"))
    add_document(ready.application, ready.applicant, document=document, items=["drawings"], **ENGINEER)
    seal(ready.file().pay().permit(), document)
    url = reverse("approved_set", args=[ready.application.case_id])
    assert "No sheet could be stamped" in as_("applicant").get(url).text
    lift(ready.application, ready.clerk, document)
    assert "Download it" in as_("applicant").get(url).text


def test_a_row_that_was_read_before_the_seal_brings_nothing_back(ready, drawing, as_):
    comment = ready.application.comments.create(number=1, text="Look.", by=ready.engineer)
    places = [PlacedComment(comment, sheets_in([drawing])[0], [])]
    stale = Document.objects.get(pk=drawing.pk)
    seal(ready, Document.objects.get(pk=drawing.pk))
    ctx = ActContext(ready.application.case, "request_information")
    assert len(mark_up(ctx, places)) == 1
    ctx.attach(stale)
    assert showing_the_secret() == []


def test_a_seal_reaches_a_renewal_and_its_stamped_set(ready, drawing, renewal):
    assert len(showing_the_secret()) == 3
    with pytest.raises(NeedsConfirmation, match=f"on {fresh(renewal).case.number} was made from it"):
        seal_file(ready.application, ready.clerk, document=drawing, reason="Private")
    seal(ready, drawing)
    assert (showing_the_secret(), list(faults())) == ([], [])
    lift(ready.application, ready.clerk, drawing)
    assert [document.name for document in showing_the_secret()] == ["Drawings.pdf"] * 2
    assert list(faults()) == []


def seal_as_released(document):
    """Seal a file as an earlier release did, on its own case only."""
    ctx = ActContext(document.case, "seal_file")
    seals.seal_document(ctx, document, seals.placeholder_for(document), "Private")
    ctx.record("A file was sealed.")


def upgrade():
    Case.objects.update(awaits_upgrade=True)
    sweep()


@pytest.fixture
def renewal(ready, drawing, people, at):
    at((fresh(ready.permit()).permit.valid_through + timedelta(1)).isoformat())
    renewal = SiteStory(people, renew_permit(ready.application, ready.applicant)).file().pay().permit()
    stamping.stamp_set.run(lambda share: None, code=current_set(fresh(renewal)).code)
    return renewal


def test_an_earlier_seal_reaches_a_renewal_at_the_upgrade_and_the_clerk_is_told(ready, drawing, renewal):
    seal_as_released(Document.objects.get(pk=drawing.pk))
    assert len(showing_the_secret()) == 2
    upgrade()
    upgrade()
    assert (showing_the_secret(), list(faults())) == ([], [])
    assert (
        fresh(renewal).case.outbox_messages.filter(subject__contains="Copies of a sealed file").count() == 1
    )
    lift(ready.application, ready.clerk, drawing)
    assert ([document.name for document in showing_the_secret()], list(faults())) == (
        ["Drawings.pdf"] * 2,
        [],
    )


def test_lifting_the_seal_of_a_copy_asks_first_while_its_source_is_sealed(ready, drawing, renewal):
    seal(ready, drawing)
    copies = list(fresh(renewal).case.seals.all())
    assert len(copies) == 2  # the drawing and its stamped set
    for copy in copies:
        with pytest.raises(NeedsConfirmation, match="a copy of a file that is still sealed"):
            lift_seal(renewal.application, ready.clerk, seal=copy, reason="A slip")
    lift(ready.application, ready.clerk, drawing)
    lift_seal(renewal.application, ready.clerk, seal=copies[1], reason="A slip")
    assert len(showing_the_secret()) == 3


def filed_again(story):
    if fresh(story).state != "withdrawn":
        withdraw(story.application, story.applicant, reason="To start over.", confirmed=True)
    return file_again(story.application, story.applicant)


def test_drafts_follow_a_seal_whether_they_were_started_before_it_or_under_it(ready, drawing):
    filed_again(ready)
    seal(ready, drawing)
    filed_again(ready)
    assert showing_the_secret() == []
    lift(ready.application, ready.clerk, drawing)
    assert (len(showing_the_secret()), list(faults())) == (3, [])


def test_a_sealed_copy_that_leaves_its_draft_stops_neither_the_sweep_nor_the_lifting(ready, drawing, at):
    draft = filed_again(ready)
    seal(ready, drawing)
    draft.plan_documents.all().delete()
    draft.case.documents.update(case=None)
    at("2027-03-10")
    discard_unclaimed()
    lift(ready.application, ready.clerk, drawing)
    assert showing_the_secret() == [drawing]


@pytest.mark.parametrize("history", ["new", "copied in an earlier release", "sealed in an earlier release"])
def test_a_copied_photograph_follows_its_seal_and_never_gets_the_original(people, at, history):
    Image.effect_noise((90, 70), 60).save(noise := BytesIO(), "JPEG")
    photograph = store_photograph(ContentFile(noise.getvalue(), "From my porch.jpg"))
    complaint = complain("1 Main Street", "Mud.", photographs=[photograph])
    party = {"location": "1 Main Street", "name": "Pat", "address": "A road"}
    copy = ViolationStory(
        people, "Mud in the street.", complaint=complaint, **party
    ).violation.photographs.get()
    was = content_of(copy)
    if history != "new":
        copy.made_from.clear()
    if history == "sealed in an earlier release":
        seal_as_released(Document.objects.get(pk=photograph.pk))
        upgrade()
    else:
        seal_file(complaint, people["clerk"], document=photograph, reason="It shows a child.")
    assert Image.open(BytesIO(content_of(copy))).size == (600, 400)
    lift(complaint, people["clerk"], photograph)
    assert (content_of(copy), list(faults())) == (was, [])


def test_what_was_read_from_a_file_goes_with_its_seal(ready, drawing):
    assert survey_job(drawing, wait_if_small=True).result
    digest = drawing.sha256
    seal(ready, drawing)
    assert not Job.objects.filter(key__contains=digest).exists()


def test_a_browser_asks_before_it_shows_a_picture_again(ready, drawing, as_):
    client, url = as_("applicant"), reverse("sheet_picture", args=[drawing.pk, 1])
    before = client.get(url)
    headers = {"If-None-Match": before["ETag"]}
    assert (before["Cache-Control"], client.get(url, headers=headers).status_code) == (
        "private, no-cache",
        304,
    )
    seal(ready, drawing)
    after = client.get(url, headers=headers)
    assert after.status_code == 200
    assert body_of(after) != body_of(before)
