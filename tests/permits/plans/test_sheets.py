"""Drawings: seeing, commenting, comparing and stamping."""

from io import BytesIO

import pypdfium2
import pytest
import zxingcpp
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.urls import reverse
from PIL import Image
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import Rectangle, Text

from casework.acts.forms import NeedsConfirmation
from casework.cases.acts.office import add_note
from casework.deadlines.sweep import sweep
from casework.documents.acts import lift_seal, seal_file
from casework.documents.sheets import SheetSet
from casework.documents.uploads import store
from casework.letters.models import Letter
from drawings.sheets import MOST_SHEETS
from permits.decisions.acts.decisions import approve
from permits.plans.acts.documents import add_document
from permits.plans.approved_set import current_set
from permits.plans.submittal import submittal_of, working_submittal
from permits.plans.views.comparisons import Side, pairs
from permits.review.acts.requests import answer_request, request_information, send_revision
from permits.review.findings import open_points
from somerset.demo.plan_set import SETS, sample_drawings
from tests.support import DATA, act_url, body_of, fresh, letter_text, strike, submit, text_in_pdf, text_of


@pytest.fixture
def drawn(_replayed):
    return _replayed("drawn", lambda draft: draft.draw().file().pay())


def latest(story):
    return submittal_of(story.application.plan).drawings[0]


def sheet_url(document, number=3, name="sheet", *more):
    return reverse(name, args=[document.pk, number, *more])


def ask(story):
    story.review("request_information", "See the sheets.")
    points = open_points(story.application)
    request_information(story.application, story.inspector, version=story.version, points=points)


def noted(story, content, name="set.pdf"):
    add_note(
        story.application,
        story.clerk,
        text="A set.",
        document=(document := store(ContentFile(content, name))),
    )
    return document


def blank(*sizes):
    writer = PdfWriter()
    for size in sizes:
        writer.add_blank_page(*size)
    writer.write(file := BytesIO())
    return file.getvalue()


def stamped(story, client):
    client.get(reverse("approved_set", args=[story.application.case_id]))
    approved = current_set(fresh(story))
    with approved.document.file.open("rb") as file:
        return approved, file.read()


def test_sheets_are_named_from_the_title_block_and_searched(drawn, as_):
    page = as_("engineer").get(sheet_url(latest(drawn)), {"q": "wet  POND"})
    assert [sheet.label for sheet in page.context["sheets"]] == ["C-001", "C-101", "C-301", "C-501", "L-101"]
    assert "C-301" in [sheet.label for sheet, _ in page.context["hits"]]
    assert page.context["script"]["found"]
    assert page.context["script"]["scale"] == 30


def test_sheets_pictures_and_tiles_are_for_whoever_may_see_the_document(drawn, as_):
    filed, private = latest(drawn), noted(drawn, blank((600, 400)))
    for document, allowed in ((filed, {"applicant", "engineer"}), (private, {"engineer"})):
        urls = [
            sheet_url(document, 1),
            sheet_url(document, 1, "sheet_picture"),
            sheet_url(document, 1, "sheet_tile", 1, 0, 0),
            sheet_url(filed, 1, "sheet_against", document.pk, 1),
            sheet_url(filed, 1, "sheet_overlay", document.pk, 1),
        ]
        for handle in ("applicant", "applicant2", "engineer"):
            client = as_(handle)
            assert {client.get(url).status_code for url in urls} == {200 if handle in allowed else 404}, (
                handle
            )
        assert {Client().get(url).status_code for url in urls} == {302}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"%PDF-1.4 and no more", "It is damaged"),
        (lambda: (DATA / "encrypted.pdf").read_bytes(), "protected by a password"),
        (lambda: blank((10**6, 10**6)), "which the portal cannot show"),
        (lambda: blank(*[(100, 100)] * (MOST_SHEETS + 1)), "at most 500"),
    ],
    ids=["damaged", "password", "absurd", "too many"],
)
def test_a_file_that_cannot_be_shown_says_why_and_still_downloads(story, as_, content, message):
    document, client = noted(story, content()), as_("engineer")
    assert message in text_of(client.get(sheet_url(document, 1)))
    assert client.get(sheet_url(document, 1, "sheet_picture")).status_code == 422
    assert body_of(client.get(document.get_absolute_url())) == content()


def test_a_picture_is_one_sheet(story, as_):
    Image.new("RGB", (900, 300), "red").save(file := BytesIO(), "PNG")
    answer = as_("engineer").get(sheet_url(noted(story, file.getvalue(), "plan.png"), 1, "sheet_picture"))
    shown = Image.open(BytesIO(body_of(answer)))
    assert shown.width / shown.height == pytest.approx(3, abs=0.01)


def test_a_mark_is_private_until_sent_and_then_follows_its_sheet(drawn, as_):
    first, applicant = latest(drawn), as_("applicant")
    place = {"drawing": first.pk, "sheet": 3, "shape": "length", "points": "100,100 280,100", "scale": 30}
    submit(as_("engineer"), act_url(drawn, "add_comment"), text="Too close to the creek", **place)
    assert "Too close" not in text_of(applicant.get(sheet_url(first)))
    assert applicant.get(reverse("comment_place", args=[drawn.application.case_id, 1])).status_code == 404

    ask(drawn)
    assert "Too close to the creek Measured: 75.0 ft" in text_of(applicant.get(sheet_url(first)))
    letter = Letter.objects.get(kind="information_request")
    assert "C-301" in letter_text(letter.case, letter.kind)
    marked = letter.case.documents.get(name__startswith="Marked up")
    assert "Too close" in PdfReader(marked.file.path).pages[2].annotations[0].get_object()["/Contents"]
    assert "comment_form" not in as_("engineer").get(sheet_url(marked)).context

    answer_request(drawn.draw(2).application, drawn.applicant, note="Moved.")
    for document in (first, second := latest(drawn)):
        SheetSet(document).read_all()
    compared = pairs(Side("", [first]), Side("", [second]))
    assert [((pair.new or pair.old).sheet.label, pair.result) for pair in compared] == [
        ("C-001", "Changed"),
        ("C-101", "The same"),
        ("C-102", "New"),
        ("C-301", "Changed"),
        ("C-501", "The same"),
        ("L-101", "Gone"),
    ]
    assert "Carried forward from C-301" in text_of(applicant.get(sheet_url(second, 4)))
    assert "Too close" not in text_of(applicant.get(sheet_url(second, 3)))
    assert "A later version" in text_of(applicant.get(sheet_url(first)))


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"sheet": 9}, "Choose a sheet"),
        ({"points": "99999,5"}, "must be on the sheet"),
        ({"points": "nan,nan"}, "such as 120,80"),
        ({"shape": "box"}, "not finished"),
        ({"shape": "length", "points": "1,1 9,9"}, "Set the sheet's scale"),
        ({"shape": "area", "points": "0,0 90,90 90,0 0,90", "scale": 30}, "crosses itself"),
    ],
)
def test_a_wrong_place_is_refused_and_the_words_are_kept(drawn, as_, wrong, message):
    place = {"drawing": latest(drawn).pk, "sheet": 3, "shape": "pin", "points": "5,5"} | wrong
    page = text_of(submit(as_("engineer"), act_url(drawn, "add_comment"), text="My words", **place))
    assert message in page
    assert "My words" in page
    assert not drawn.application.comments.exists()


def test_marks_made_elsewhere_come_in_once(drawn, as_):
    writer = PdfWriter()
    page = writer.add_page(PdfReader(latest(drawn).file.path).pages[2])  # only the sheet that was marked
    writer.add_annotation(page, Text(rect=(490, 1218, 510, 1238), text="Where is boring 5?"))
    writer.add_annotation(page, Rectangle(rect=(100, 1528, 300, 1628)))
    writer.write(file := BytesIO())

    def bring_in():
        return submit(
            as_("engineer"), act_url(drawn, "import_marks"), document=ContentFile(file.getvalue(), "m.pdf")
        )

    bring_in()
    assert list(
        drawn.application.comments.values_list("sheet_name", "shape", "points", "text", "sent_on")
    ) == [
        ("C-301", "pin", [[500, 500]], "Where is boring 5?", None),
        ("C-301", "box", [[100, 100], [300, 200]], "See the mark.", None),
    ]
    assert "no new annotations" in text_of(bring_in())


def test_approval_stamps_a_copy_whose_code_says_whether_it_stands(drawn, as_):
    original = latest(drawn).file.read()
    drawn.permit()
    approved, content = stamped(drawn, as_("applicant"))
    for page in pypdfium2.PdfDocument(content):
        assert drawn.application.case.number in page.get_textpage().get_text_range()
    assert zxingcpp.read_barcode(page.render(scale=2).to_pil()).text == approved.link
    assert "deemed" not in text_in_pdf(content).lower()
    assert latest(drawn).file.read() == original
    assert "This is the current approved set" in text_of(Client().get(approved.link))

    place = {"drawing": latest(drawn).pk, "sheet": 1, "points": "600,500", "sheets": "every"}
    submit(as_("inspector"), act_url(drawn, "place_stamp"), **place)
    _, moved = stamped(drawn, as_("applicant"))
    code = zxingcpp.read_barcode(pypdfium2.PdfDocument(moved)[3].render(scale=2).to_pil())
    assert (code.position.top_left.x / 2, code.position.top_left.y / 2) == pytest.approx((600, 500), abs=160)
    assert "This is the current approved set" in text_of(Client().get(approved.link))


def test_sealing_a_drawing_seals_the_set_that_was_stamped_from_it(drawn, as_):
    approved, _ = stamped(drawn.permit(), as_("applicant"))
    sealing = {"document": latest(drawn), "reason": "A private figure"}
    with pytest.raises(NeedsConfirmation, match="was made from it"):
        seal_file(drawn.application, drawn.clerk, **sealing)
    seal_file(drawn.application, drawn.clerk, confirmed=True, **sealing)
    assert "This was sealed" in text_in_pdf(stamped(drawn, as_("applicant"))[1])
    assert current_set(fresh(drawn)) == approved
    with pytest.raises(NeedsConfirmation, match="stays sealed"):
        lift_seal(drawn.application, drawn.clerk, seal=drawn.application.case.seals.first(), reason="A slip")


def test_the_code_of_a_struck_approval_says_not_to_build(drawn, as_):
    approve(drawn.application, drawn.inspector, version=1)
    approved, _ = stamped(drawn, as_("inspector"))
    strike(drawn.application, drawn.inspector, "approve")
    assert "no longer stands" in text_of(Client().get(approved.link))


def test_a_deemed_approvals_stamp_says_so(drawn, as_, at):
    at("2027-07-09")
    sweep()
    assert "deemed approved" in text_in_pdf(stamped(drawn, as_("applicant"))[1]).lower()


def test_a_mark_shows_without_a_script_until_it_is_taken_back(drawn, as_):
    engineer, url = as_("engineer"), sheet_url(latest(drawn))
    place = {"drawing": latest(drawn).pk, "sheet": 3, "shape": "arrow", "points": "100,100 280,100"}
    submit(engineer, act_url(drawn, "add_comment"), text="Wrong sheet", **place)
    assert 'points="100.0,100.0 280.0,100.0 "' in engineer.get(url).text
    submit(engineer, act_url(drawn, "close_comment", drawn.application.comments.get().pk))
    assert not engineer.get(url).context["marks"]


def test_a_sheet_stays_rotated_after_a_form_on_it(drawn, as_):
    engineer, url = as_("engineer"), sheet_url(latest(drawn))
    rotated = {"Referer": f"http://testserver{url}?turn=90"}
    assert engineer.get(url, headers=rotated).url == f"{url}?turn=90"
    assert engineer.get(url, {"turn": 0}, headers=rotated).context["turn"] == 0
    assert engineer.get(sheet_url(latest(drawn), 2), headers=rotated).context["turn"] == 0


def test_sheets_that_were_not_matched_can_be_matched_by_hand(drawn, as_):
    engineer, old, new = as_("engineer"), latest(drawn), noted(drawn, blank((400, 600)))
    url = reverse("compare", args=[drawn.application.case_id])
    assert "Match two sheets yourself" in text_of(engineer.get(url, {"old": old.pk, "new": new.pk}))
    chosen = {"earlier": f"{old.pk}-3", "later": f"{new.pk}-1"}
    assert "Earlier: C-301" in text_of(engineer.get(url, chosen, follow=True))
    assert as_("applicant").get(url, chosen, follow=True).status_code == 404


def test_a_drawing_that_is_a_picture_is_marked_up_and_stamped(ready, as_):
    Image.new("L", (3000, 2000), 235).save(file := BytesIO(), "JPEG", dpi=(100, 100))
    add_document(
        ready.application,
        ready.applicant,
        document=store(ContentFile(file.getvalue(), "plan.jpg")),
        items=["drawings"],
        engineer_name="Sample project engineer",
        license_number="E-99999",
        replaces=True,
    )
    story = ready.file().pay().mark(1, "pin", [(500, 500)], "Where is north?")
    ask(story)
    marked = story.application.case.documents.get(name="Marked up plan.pdf")
    assert "north" in PdfReader(marked.file.path).pages[0].annotations[0].get_object()["/Contents"]
    answer_request(story.upload().application, story.applicant, note="It is up.")
    approved, content = stamped(story.permit(), as_("applicant"))
    assert (
        zxingcpp.read_barcode(pypdfium2.PdfDocument(content)[0].render(scale=2).to_pil()).text
        == approved.link
    )


def test_a_new_issue_can_replace_the_old_everywhere_or_sheet_by_sheet(drawn, as_):
    def send_issue_two(replaces):
        with sample_drawings(2).file.open("rb") as file:
            answers = {"document": ContentFile(file.read(), "Issue 2.pdf"), "items": ["drawings"]}
        seal = {"engineer_name": "Pat", "license_number": "E-99999"}
        submit(
            as_("applicant"), act_url(drawn, "add_document", "drawings"), replaces=replaces, **answers, **seal
        )
        return working_submittal(drawn.application).drawings

    with transaction.atomic():
        assert [document.name for document in send_issue_two("everywhere")] == ["Issue 2.pdf"]
        transaction.set_rollback(True)
    for document in (both := send_issue_two("on")):
        SheetSet(document).read_all()
    assert len(both) == 2
    send_revision(drawn.application, drawn.applicant, confirmed=True, note="Issue 2")
    drawn.review()
    approve(drawn.application, drawn.inspector, version=drawn.version)
    sheets = {sheet.name: sheet.on.document for sheet in submittal_of(drawn.application.plan).current}
    assert sheets == dict.fromkeys(SETS[2], both[1]) | {"L-101": both[0]}


def test_two_sheets_of_one_name_that_came_together_as_different_parts_are_questioned(ready):
    for version, item in ((1, "pre_maps"), (2, "drawings")):
        seal = {"engineer_name": "Pat", "license_number": "E-99999"}
        SheetSet(document := sample_drawings(version)).read_all()
        add_document(ready.application, ready.applicant, document=document, items=[item], **seal)
    with pytest.raises(NeedsConfirmation, match="More than one sheet is named C-001"):
        approve(ready.file().pay().application, ready.inspector, version=1)


def test_a_locked_drawing_is_named_when_it_is_uploaded(ready, as_):
    locked = ContentFile((DATA / "encrypted.pdf").read_bytes(), "locked.pdf")
    answers = {"items": ["drawings"], "replaces": "no", "engineer_name": "Pat", "license_number": "E-99999"}
    page = submit(as_("applicant"), act_url(ready, "add_document", "drawings"), document=locked, **answers)
    assert "The Village cannot view it in the portal" in text_of(page)


def test_a_sheet_that_was_turned_on_its_side_keeps_its_name(story):
    with sample_drawings(1).file.open("rb") as file:
        writer = PdfWriter(clone_from=BytesIO(file.read()))
    writer.pages[2].rotate(90)
    writer.write(turned := BytesIO())
    assert SheetSet(noted(story, turned.getvalue())).drawn(3).block_name == "C-301"
