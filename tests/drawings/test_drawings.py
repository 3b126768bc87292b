"""Marks and stamps on sheets. Where they land is checked by PDFium, which did not write them."""

import signal
from io import BytesIO

import pypdfium2
import pytest
from PIL import Image, ImageChops
from pypdf import PdfReader, PdfWriter
from pypdf.actions import JavaScript
from pypdf.annotations import Link
from pypdf.generic import RectangleObject, StreamObject, TextStringObject

from drawings import names, rendering
from drawings.annotating import write_marked
from drawings.comments import read_marks
from drawings.comparing import best_shift, overlay
from drawings.frames import bounding_box
from drawings.marks import Mark, measurement
from drawings.pdf_objects import as_pdf
from drawings.sandbox import Unfinished, Unreadable, run_in_sandbox
from drawings.stamping import StampPlacement, box_at, clearest_place, write_stamped

MARKS = {
    "pin": [(150, 220)],
    "box": [(100, 120), (300, 260)],
    "cloud": [(100, 120), (300, 260)],
    "arrow": [(100, 300), (310, 130)],
    "length": [(100, 100), (300, 100), (300, 250)],
    "area": [(100, 100), (300, 100), (200, 280)],
}
TURNS = (0, 90, 180, 270)


@pytest.fixture
def awkward(tmp_path):
    """A sheet at each rotation, cropped, on paper whose corner is not at 0, 0."""
    writer = PdfWriter()
    for turn in TURNS:
        page = writer.add_blank_page(1000, 800)
        page.mediabox, page.cropbox = (
            RectangleObject([-50, 20, 950, 820]),
            RectangleObject([30, 90, 830, 690]),
        )
        page.rotate(turn)
        writer.add_annotation(page, Link(rect=(40, 100, 90, 130), url="https://example.org/"))
    writer.add_open_action(JavaScript("app.alert('It ran')"))
    writer.add_attachment("macro.txt", b"attached")
    writer.write(path := tmp_path / "awkward.pdf")
    return path


def on_screen(page, x, y):
    """Return where PDFium's own conversion puts a point on the screen, to a tenth of a point."""
    wide, high = (round(side * 10) for side in page.get_size())
    across, down = pypdfium2.PdfPosConv(page, (0, 0, wide, high, 0)).to_bitmap(x, y)
    return across / 10, down / 10


def inked(page):
    return ImageChops.invert(page.render(grayscale=True).to_pil().convert("L")).getbbox()


@pytest.mark.parametrize("shape", MARKS)
def test_each_exported_mark_is_within_two_points_of_its_place(awkward, tmp_path, shape):
    marks = [Mark(number, shape, MARKS[shape], "Look (here) \\ ½", 7, "Engineer") for number in range(1, 5)]
    write_marked(awkward, target := tmp_path / "marked.pdf", dict.fromkeys(range(1, 5), "C-1"), marks)
    for page, rendered in zip(PdfReader(target).pages, pypdfium2.PdfDocument(target), strict=True):
        (annotation,) = (reference.get_object() for reference in page.annotations)
        flat = annotation.get("/L") or annotation.get("/Vertices") or annotation["/Rect"]
        points = [on_screen(rendered, *point) for point in zip(flat[::2], flat[1::2], strict=True)]
        left, top, right, bottom = bounding_box(points)
        points = {
            "pin": [((left + right) / 2, (top + bottom) / 2)],
            "box": [(left, top), (right, bottom)],
            "cloud": [(left, top), (right, bottom)],
        }.get(shape, points)
        assert points == [pytest.approx(point, abs=2) for point in MARKS[shape]]
        assert annotation["/Contents"] == "Look (here) \\ ½"
        assert inked(rendered) == pytest.approx(
            bounding_box(MARKS[shape]), abs=10
        )  # its number is 8 pt in radius


def test_a_copy_carries_no_script_link_or_attachment(awkward, tmp_path):
    write_marked(awkward, target := tmp_path / "marked.pdf", {1: "C-1"}, [])
    for part in (b"/JavaScript", b"/URI", b"/EmbeddedFile"):
        assert part in awkward.read_bytes()
        assert part not in target.read_bytes()


def test_the_portal_does_not_read_back_its_own_marks(awkward, tmp_path):
    write_marked(
        awkward, target := tmp_path / "marked.pdf", {1: "C-1"}, [Mark(1, "pin", [(9, 9)], "Ours", 1)]
    )
    assert read_marks(target) == []


def test_a_stamp_lands_upright_in_its_box(awkward, tmp_path):
    picture = Image.new("L", (324, 126), 160)
    picture.paste(0, (0, 0, 60, 40))
    picture.save(stamp := tmp_path / "stamp.pdf")
    boxes = [box_at((0.4, 0.3), page.get_size()) for page in pypdfium2.PdfDocument(awkward)]
    sheets = [StampPlacement(awkward, number, "C-1", box) for number, box in enumerate(boxes, 1)]
    write_stamped(sheets, stamp, target := tmp_path / "stamped.pdf")
    for page, box in zip(pypdfium2.PdfDocument(BytesIO(target.read_bytes())), boxes, strict=True):
        assert inked(page) == pytest.approx(box, abs=2)
        assert page.render(grayscale=True).to_pil().convert("L").getpixel((box[0] + 8, box[1] + 8)) < 40


def test_lengths_and_areas():
    assert measurement("length", [(0, 0), (81, 108)], 40) == "75.0 ft, at 1 in = 40 ft"
    assert measurement("area", [(0, 0), (360, 0), (360, 180), (0, 180)], 40).startswith(
        "20,000 sq ft (0.46 acres)"
    )


@pytest.mark.parametrize(("text", "feet"), [("SCALE: 1\" = 30'", 30), ("Sheet 1 of 30", None)])
def test_a_stated_scale_is_read(text, feet):
    assert names.scale_in(text) == feet


def copies(source, folder):
    """Return the marked-up copy and the stamped one, with nothing dark added."""
    Image.new("L", (324, 126), 255).save(stamp := folder / "stamp.pdf")
    write_marked(source, marked := folder / "marked.pdf", {1: "C-1"}, [])
    write_stamped(
        [StampPlacement(source, 1, "C-1", (300, 300, 400, 340))], stamp, stamped := folder / "stamped.pdf"
    )
    return marked, stamped


def stream(content, **entries):
    (stream_object := StreamObject()).update(as_pdf(entries))
    stream_object.set_data(content)
    return stream_object


@pytest.mark.parametrize("by_default", ["/ON", "/OFF"])
def test_a_layer_that_was_turned_off_stays_off_in_a_copy(tmp_path, by_default):
    writer = PdfWriter()
    page = writer.add_blank_page(600, 400)
    on, off = (writer._add_object(as_pdf({"Type": "/OCG", "Name": TextStringObject(name)})) for name in "AB")
    states = {"OFF": [off]} if by_default == "/ON" else {"BaseState": "/OFF", "ON": [on]}
    writer.root_object.update(as_pdf({"OCProperties": {"OCGs": [on, off], "D": states}}))
    drawn = stream(b"/OC /A BDC 10 380 10 10 re f EMC /OC /B BDC 100 200 50 50 re f EMC")
    page.update(
        as_pdf({"Resources": {"Properties": {"A": on, "B": off}}, "Contents": writer._add_object(drawn)})
    )
    writer.write(source := tmp_path / "layers.pdf")
    for path in (source, *copies(source, tmp_path)):
        assert inked(pypdfium2.PdfDocument(path)[0]) == (10, 10, 20, 20), path.name


def test_a_digital_seal_is_shown_and_copied_but_is_not_a_comment(tmp_path):
    writer = PdfWriter()
    looks = writer._add_object(stream(b"0 0 9 9 re f", Subtype="/Form", BBox=[0, 0, 9, 9]))
    seal = {"Subtype": "/Widget", "FT": "/Sig", "Rect": [10, 380, 20, 390], "AP": {"N": looks}}
    field = writer.add_annotation(
        writer.add_blank_page(600, 400), as_pdf(seal | {"T": TextStringObject("PE")})
    )
    writer.root_object.update(as_pdf({"AcroForm": {"Fields": [field.indirect_reference]}}))
    writer.write(source := tmp_path / "sealed.pdf")
    for path in (source, *copies(source, tmp_path)):
        rendering.read(path, tmp_path, [1])
        assert Image.open(tmp_path / "1.jpg").convert("L").getpixel((50, 50)) < 40, path.name
        assert read_marks(path) == []


def test_the_renderer_has_nothing_to_run_a_script_with():
    assert not {"V8", "XFA"} & set(pypdfium2.PDFIUM_INFO.flags)


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-256"])
def test_a_set_that_is_locked_only_against_changes_is_copied(tmp_path, algorithm):
    writer = PdfWriter()
    writer.add_blank_page(600, 400).replace_contents(stream(b"10 380 10 10 re f"))
    writer.encrypt("", "the engineer's", algorithm=algorithm)
    writer.write(source := tmp_path / "locked.pdf")
    for path in copies(source, tmp_path):
        assert inked(pypdfium2.PdfDocument(path)[0]) == (10, 10, 20, 20)


@pytest.mark.parametrize("turn", [90, 270])
def test_a_gray_scan_that_was_fed_sideways_lies_on_its_original(tmp_path, turn):
    sheet = Image.new("L", (600, 400), "white")
    sheet.paste(0, (40, 60, 200, 120))
    sheet.save(old := tmp_path / "old.png")
    sheet.rotate(turn, expand=True).point(lambda level: level * 0.9).save(new := tmp_path / "new.png")
    red, _, blue = overlay(old, new, *best_shift(old, new)).split()
    assert ImageChops.difference(red, blue).getbbox() is None


def test_a_stamp_keeps_its_distance_from_the_drawing(tmp_path):
    sheet = Image.new("L", (2592, 1728), "white")
    sheet.paste(0, (0, 240, 2592, 244))  # just under the first place that is tried
    sheet.save(picture := tmp_path / "sheet.png")
    _, top, _, bottom = clearest_place(picture, sheet.size)
    assert top > 244 + 10 or bottom < 240 - 10


@pytest.mark.parametrize("in_parts", [False, True])
def test_sheets_that_share_their_drawing_each_keep_it_and_get_one_stamp(tmp_path, in_parts):
    writer = PdfWriter()
    border = writer._add_object(stream(b"10 380 10 10 re f 2 0 0 2 0 0 cm"))  # it leaves the scale changed
    resources = writer._add_object(as_pdf({"XObject": {}}))
    for _ in range(3):
        shared = {"Contents": [border] if in_parts else border, "Resources": resources}
        writer.add_blank_page(600, 400).update(as_pdf(shared))
    writer.write(source := tmp_path / "shared.pdf")
    Image.new("L", (324, 126), 0).save(stamp := tmp_path / "stamp.pdf")
    sheets = [
        StampPlacement(source, at, "C-1", (500 - 100 * at, 100, 581 - 100 * at, 131.5)) for at in (1, 2, 3)
    ]
    write_stamped(sheets, stamp, target := tmp_path / "stamped.pdf")
    for page, sheet in zip(pypdfium2.PdfDocument(target), sheets, strict=True):
        assert inked(page) == pytest.approx((10, 10, *sheet.box[2:]), abs=2)
        assert page.render(grayscale=True).to_pil().histogram()[0] == pytest.approx(100 + 81 * 31.5, rel=0.1)


def test_a_file_is_not_blamed_when_the_portal_is_being_stopped():
    with pytest.raises(InterruptedError):
        run_in_sandbox(signal.raise_signal, signal.SIGTERM)
    with pytest.raises(Unfinished):
        run_in_sandbox(signal.raise_signal, signal.SIGKILL)


def test_only_a_sandbox_that_fails_by_itself_blames_the_file():
    with pytest.raises(Unfinished):
        run_in_sandbox(signal.pause, seconds=0.3)
    for failing in ((signal.raise_signal, signal.SIGSEGV), (bytes, 2**32)):
        with pytest.raises(Unreadable, match="damaged"):
            run_in_sandbox(*failing)
