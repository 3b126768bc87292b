"""Uploading a file through a form, and downloading it again."""

from decimal import Decimal
from urllib.parse import unquote

import pytest
from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile

from casework.cases.fields import ParcelsField
from casework.cases.models import Document
from casework.documents.uploads import discard_unclaimed
from casework.forms import AmountField
from tests.support import act_url, hidden_fields, submit, text_of

SEAL = {"items": ["pre_maps"], "engineer_name": "Pat Typed-This", "license_number": "E-1"}


def upload(client, story, name, content, **answers):
    return submit(
        client, act_url(story, "add_document"), document=SimpleUploadedFile(name, content), **SEAL | answers
    )


@pytest.mark.parametrize(
    ("name", "size", "says"),
    [
        ("maps.pdf", 0, "is empty"),
        ("maps.pdf", 300_001, "larger than 200 MB"),
        ("maps.html", 9, "not a kind of file"),
        ("maps", 9, "not a kind of file"),
    ],
)
def test_a_bad_file_gets_a_plain_message_and_loses_no_answer(new_draft, as_, settings, name, size, says):
    settings.MOST_UPLOAD_BYTES = 300_000
    page = upload(as_("applicant"), new_draft(), name, b"x" * size)
    assert says in text_of(page)
    assert b'value="Pat Typed-This"' in page.content
    assert not Document.objects.exists()


def test_a_file_of_exactly_the_limit_arrives_whole(new_draft, as_, settings):
    settings.MOST_UPLOAD_BYTES = 300_000
    upload(as_("applicant"), new_draft(), "MAPS.PDF", b"x" * 300_000)
    assert Document.objects.get().file.size == 300_000


def test_a_good_file_is_kept_while_another_answer_is_corrected(new_draft, as_):
    draft, client = new_draft(), as_("applicant")
    page = upload(client, draft, "maps.pdf", b"maps", license_number="")
    assert "We have maps.pdf" in text_of(page)
    client.post(act_url(draft, "add_document"), hidden_fields(page) | SEAL)
    assert draft.application.plan_documents.get().document.file.read() == b"maps"


def test_an_awkward_name_downloads_intact_and_never_as_a_page(new_draft, as_):
    name, client = "Pond #2: 50% (Müller).pdf", as_("applicant")
    upload(client, new_draft(), name, b"<script>alert(1)</script>")
    response = client.get(Document.objects.get().get_absolute_url())
    assert unquote(response["Content-Disposition"]) == f"attachment; filename*=utf-8''{name}"
    assert (response["Content-Type"], response["X-Content-Type-Options"]) == (
        "application/octet-stream",
        "nosniff",
    )
    assert response.getvalue() == b"<script>alert(1)</script>"


def test_a_replaced_draft_file_is_cleared_away_but_a_filed_one_never(story, as_, at):
    filed = story.application.plan.documents.first().document
    upload(as_("applicant"), story, "second.pdf", b"2", replaces="on")
    upload(as_("applicant"), story, "third.pdf", b"3", replaces="on")
    at("2027-03-09")
    discard_unclaimed()
    assert [row.document.name for row in story.application.plan_documents.filter(item="pre_maps")] == [
        filed.name,
        "third.pdf",
    ]
    assert not Document.objects.filter(name="second.pdf").exists()
    assert filed.file.read()


@pytest.mark.parametrize(
    "typed", ["181102010000, 181-1020-20-000", "181-1020-10-000 and 181 1020 20 000\n181102010000"]
)
def test_parcel_numbers_are_read_as_people_type_them(typed):
    assert ParcelsField().clean(typed) == ["181-1020-10-000", "181-1020-20-000"]


@pytest.mark.parametrize(
    ("typed", "means"), [("$1,250.00", "1250"), ("6.5 ac", "6.5"), (" 4.02 Acres ", "4.02"), (".5", "0.5")]
)
def test_amounts_are_read_as_people_type_them(typed, means):
    assert AmountField("Amount", unit="acres" if "ac" in typed.lower() else "dollars").clean(
        typed
    ) == Decimal(means)


@pytest.mark.parametrize(
    ("field", "typed"),
    [(AmountField("A"), t) for t in ("6,5", "-1", "NaN", "0")]
    + [(ParcelsField(), t) for t in ("181-1020-10-00", "1811020100001")],
)
def test_what_is_ambiguous_is_refused(field, typed):
    with pytest.raises(forms.ValidationError):
        field.clean(typed)


def test_a_second_file_replaces_nothing_without_being_asked_and_only_the_item_chosen(ready, as_):
    url, client = act_url(ready, "add_document", "soils"), as_("applicant")
    assert client.get(url).context["form"]["items"].value() == ["soils"]
    answers = {
        "items": "soils",
        "engineer_name": "E",
        "license_number": "1",
        "document": SimpleUploadedFile("soils.pdf", b"1"),
    }
    assert "replaces" in submit(client, url, **answers).context["form"].errors
