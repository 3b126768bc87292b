"""Sealing and redacting files and messages."""

from io import BytesIO
from zipfile import ZipFile

import pypdfium2
import pytest
from django.core.files.base import ContentFile
from PIL import Image
from pypdf import PdfReader, PdfWriter

from casework.cases.acts.messages import send_message
from casework.cases.acts.office import add_note
from casework.cases.models import Document, Message
from casework.documents.acts import lift_seal, seal_file, seal_message
from casework.documents.photographs import photograph_data_url, store_photograph
from casework.documents.uploads import store
from casework.exceptions import Refused
from casework.letters.issuing import pdf_of
from casework.letters.models import Letter, OutboxMessage, Seal
from casework.letters.pdf import render_pdf
from somerset.verification import faults
from tests.pdfs import sample
from tests.people import Person
from tests.support import act_url, answers_on, body_of, page_html, strike, submit, text_in_pdf, text_of

SECRET = "4417-9920"
STATEMENT = f"""<style>@page {{ size: letter; margin: 1in }}</style>
<p style="font-size: 30pt">Account <span style="color: red">{SECRET}</span> is open.</p>
<div style="position: absolute; top: 4in; width: 2in; height: 2in; background: red"></div>
<div style="position: absolute; top: 7in; width: 2in; height: 1in; background: blue"></div>"""


def sent(story, content, name="statement.pdf"):
    document = store(ContentFile(content, name))
    send_message(story.application, story.applicant, text="Here it is.", document=document)
    return document


@pytest.fixture
def statement(story):
    return sent(story, render_pdf(STATEMENT))


def colors_in(pdf):
    """Return how many red and blue pixels a PDF's pictures hold, wherever they are drawn."""
    pictures = [
        embedded.image.convert("RGB") for page in PdfReader(BytesIO(pdf)).pages for embedded in page.images
    ]
    pixels = [tally for picture in pictures for tally in picture.getcolors(2**24)]
    return [
        sum(count for count, color in pixels if color[channel] > 180 and color[1] < 90) for channel in (0, 2)
    ]


@pytest.mark.parametrize("turn", [0, 90])
def test_redaction_leaves_neither_the_text_nor_the_pixels(story, as_, turn):
    writer = PdfWriter(clone_from=BytesIO(render_pdf(STATEMENT)))
    writer.pages[0].rotate(turn)
    writer.add_metadata({"/Subject": SECRET})
    writer.write(original := BytesIO())
    statement, clerk = sent(story, original.getvalue()), as_("clerk")
    area = "page 1: 35, 10 to 56, 37" if turn else "page 1: 10, 44 to 37, 65"
    url = act_url(story, "seal_file", statement.pk)
    partly = body_of(submit(clerk, url, reason="A bank statement", areas=area, preview=""))
    assert colors_in(partly)[0] > 100  # the number, which only the words take out
    assert not Seal.objects.exists()
    submit(clerk, url, reason="A bank statement", words=SECRET, areas=area)
    copy = body_of(as_("applicant").get(statement.get_absolute_url()))
    red, blue = colors_in(copy)
    assert red == 0
    assert blue > 40_000
    assert pypdfium2.PdfDocument(copy)[0].get_textpage().get_text_range() == ""
    assert SECRET.encode() not in copy
    assert body_of(clerk.get(f"/sealed/{Seal.objects.get().pk}/")) == original.getvalue()
    assert list(faults()) == []


def test_what_cannot_be_redacted_is_said_and_nothing_is_sealed(story, statement, as_):
    for answers, said in (
        ({"words": "0000"}, '"0000" was not found'),
        ({"areas": "page 2"}, "It has no page 2"),
        ({"areas": "the top"}, 'as "page 2"'),
        ({"areas": "page 1: 1.2.3, 1 to 9, 9"}, 'as "page 2"'),
        ({"areas": "page 1: 50, 50 to 10, 10"}, "top left corner first"),
    ):
        page = submit(as_("clerk"), act_url(story, "seal_file", statement.pk), reason="Private", **answers)
        assert said in text_of(page)
    assert not Seal.objects.exists()


def test_a_sealed_file_is_the_clerks_alone_until_the_seal_is_lifted(story, statement, people, as_):
    application, url = story.application, statement.get_absolute_url()
    seal_file(application, people["inspector"], document=statement, reason="A bank statement")
    with pytest.raises(Refused, match="already sealed"):
        seal_file(application, people["inspector"], document=statement, reason="Twice")
    seal = Seal.objects.get()
    for who in ("applicant", "inspector"):
        assert "was sealed by the Village" in text_in_pdf(body_of(as_(who).get(url)))
        assert as_(who).get(f"/sealed/{seal.pk}/").status_code == 403
        assert as_(who).get(seal.original.get_absolute_url()).status_code == 404
    assert "A bank statement" not in page_html(as_("applicant"), application.case)
    clerks_page = page_html(as_("clerk"), application.case)
    assert f'href="/sealed/{seal.pk}/"' in clerks_page
    assert f"/acts/lift_seal/{seal.pk}/" in clerks_page
    assert list(faults()) == []
    lift_seal(application, people["clerk"], seal=seal, reason="It was the wrong file.")
    assert SECRET in text_in_pdf(body_of(as_("applicant").get(url)))
    assert list(faults()) == []
    Document.objects.filter(pk=seal.original_id).update(sha256="0" * 64)
    assert any("sealed original" in fault for fault in faults())


def test_a_sealed_file_is_put_away_when_its_entry_is_struck(story, people):
    document = store(ContentFile(render_pdf(STATEMENT), "statement.pdf"))
    add_note(story.application, people["clerk"], text="See this.", document=document)
    seal_file(story.application, people["clerk"], document=document, reason="A bank statement")
    strike(story.application, people["clerk"], "add_note")
    lift_seal(story.application, people["clerk"], seal=Seal.objects.get(), reason="A mistake")
    document.refresh_from_db()
    assert document.struck_on
    assert list(faults()) == []


def test_a_sealed_message_leaves_every_page_export_answer_and_notice(story, people, as_, api):
    application, case = story.application, story.application.case
    for text in ("Hello.", f"My account is {SECRET}."):
        send_message(application, people["applicant"], text=text)

    def everything():
        archive = ZipFile(BytesIO(body_of(as_("clerk").get(f"/cases/{case.pk}/archive/full.zip"))))
        files = [archive.read(name).decode() for name in archive.namelist() if name.endswith(".json")]
        answers = [
            api("clerk").get(f"/api/v1/{resource}/?case={case.pk}") for resource in ("messages", "events")
        ]
        emails = OutboxMessage.objects.values_list("body", flat=True)
        return [
            " ".join(texts)
            for texts in (
                files,
                [answer.content.decode() for answer in answers],
                emails,
                [page_html(as_("clerk"), case)],
            )
        ]

    assert all(SECRET in place for place in everything())
    seal_message(
        application, people["clerk"], message=Message.objects.last(), reason="Private", left="My account"
    )
    assert not any(SECRET in place for place in everything())
    assert list(faults()) == []
    Seal.objects.update(text="Something else.")
    assert any("was altered" in fault for fault in faults())


def test_a_sealed_photograph_leaves_the_letters_that_printed_it(permitted, people):
    Image.effect_noise((900, 700), 60).save(noise := BytesIO(), "JPEG")  # as large as a real one
    photograph = store_photograph(ContentFile(noise.getvalue(), "site.jpg"))
    permitted.begin_work().inspect("construction", "The fence is down.", photographs=[photograph])
    picture = photograph_data_url(photograph)
    (letter,) = [letter for letter in Letter.objects.all() if picture in letter.html]
    issued = pdf_of(letter).sha256
    seal_file(permitted.application, people["clerk"], document=photograph, reason="It shows a child.")
    assert not any(picture in letter.html for letter in Letter.objects.all())
    assert pdf_of(Letter.objects.get(pk=letter.pk)).sha256 != issued
    assert list(faults()) == []
    lift_seal(permitted.application, people["clerk"], seal=Seal.objects.get(), reason="It does not.")
    assert Letter.objects.get(pk=letter.pk).html == letter.html
    assert list(faults()) == []


def test_a_redaction_in_a_browser(browser, live_server, story, statement, as_):
    clerk = Person(browser, live_server.url, as_("clerk"))
    clerk.open(story.application.case.get_absolute_url()).tab("Letters").follow("Seal or redact")
    clerk.fill({"Why is it sealed": "A bank statement", "Words to take out": SECRET})
    (picture := clerk.page.get_by_alt_text("Page 1")).scroll_into_view_if_needed()
    picture.evaluate("image => image.decode()")
    picture.scroll_into_view_if_needed()
    box = picture.bounding_box()
    for across, down, then in ((0.08, 0.42, clerk.page.mouse.down), (0.4, 0.67, clerk.page.mouse.up)):
        clerk.page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        then()
    clerk.press("Seal it").sees("a redacted copy was put in its place")
    red, blue = colors_in(body_of(as_("applicant").get(statement.get_absolute_url())))
    assert red == 0 < blue


def test_each_mention_is_shown_before_sealing_and_counted_after(story, as_):
    document, clerk = sent(story, sample("redact-wrapped-name").read_bytes()), as_("clerk")
    url = act_url(story, "seal_file", document.pk)
    looked = submit(clerk, url, words="robin sample", find="")
    assert "“robin sample”: 2 times (2 on page 1)" in text_of(looked)
    assert (len(looked.context["form"].found_areas()), looked.context["form"].errors) == (3, {})
    assert "Enter the words to find" in text_of(submit(clerk, url, reason="Private", find=""))
    assert not Seal.objects.exists()
    submit(clerk, url, reason="Private", words="robin sample")
    recorded = story.application.case.events.last().text
    assert recorded == "Why it was sealed: Private\nPhrase 1 was blacked out 2 times (2 on page 1)."


def test_a_page_that_could_not_be_searched_is_named_before_anything_is_sealed(story, as_):
    writer = PdfWriter(clone_from=BytesIO(render_pdf(STATEMENT)))
    Image.new("L", (99, 99)).save(scan := BytesIO(), "PDF")
    writer.append(scan)
    writer.write(both := BytesIO())
    clerk, url = as_("clerk"), act_url(story, "seal_file", sent(story, both.getvalue()).pk)
    asked = submit(clerk, url, reason="Private", words=SECRET)
    assert "Page 2 has no text, as in a scan." in text_of(asked)
    assert not Seal.objects.exists()
    clerk.post(url, answers_on(asked) | {"confirmed": "on"})
    assert Seal.objects.count() == 1
