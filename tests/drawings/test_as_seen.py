"""What is stamped, printed, measured and brought in is what the viewer shows."""

import json

import numpy
import pypdfium2
import pytest
from PIL import Image
from pypdf import PdfReader
from pypdf.generic import ByteStringObject, TextStringObject

from drawings import rendering
from drawings.annotating import write_marked
from drawings.binding import bind
from drawings.comments import ALSO_HERE, read_marks
from drawings.marks import Mark, measurement
from drawings.pdf_objects import as_pdf
from drawings.pictures import thumbnail_of
from drawings.stamping import StampPlacement, write_stamped
from tests.pdfs import Handmade, count_of, pixels, sample


def stamped(source, folder, box=(0, 0, 0.9, 0.35)):
    Image.new("RGB", (324, 126), "blue").save(stamp := folder / "stamp.pdf")
    write_stamped([StampPlacement(source, 1, "C-1", box)], stamp, target := folder / "stamped.pdf")
    return target


def copies(source, folder):
    write_marked(source, marked := folder / "marked.pdf", {1: "C-1"}, [])
    bind([source], bound := folder / "bound.pdf")
    return stamped(source, folder), marked, bound


def read(source, folder, is_picture=False):
    (outline, *_) = rendering.outline(source, folder, is_picture)
    rendering.read(folder / "sheets.pdf" if is_picture else source, folder, [1])
    return outline | json.loads((folder / "1.json").read_text())


def test_a_sheet_with_its_own_unit_is_sized_measured_marked_and_stamped_truly(tmp_path):
    source = sample("user-unit")
    sheet = read(source, tmp_path)
    assert (sheet["width"] / 72, sheet["height"] / 72, sheet["stated_scale"]) == (36, 24, 40)
    ink = numpy.asarray(Image.open(tmp_path / "1.jpg").convert("L"))[1040:1060].min(axis=0) < 128
    length = ink.sum() * sheet["width"] / len(ink)
    assert float(measurement("length", [(0, 0), (length, 0)], 40).split()[0]) == pytest.approx(200, abs=1)
    assert rendering.find(source, 1, "scale")[0] == pytest.approx((200, 1508, 290, 1528), abs=4)
    write_marked(
        source, marked := tmp_path / "m.pdf", {1: "C"}, [Mark(1, "box", [(200, 100), (400, 300)], "")]
    )
    assert PdfReader(marked).pages[0].annotations[0]["/Rect"] == [100, 714, 200, 814]
    drawn = pixels(stamped(source, tmp_path, (2000, 200, 2324, 326)))  # which PDFium draws at half its size
    rows, columns = numpy.nonzero(drawn[..., 2] - drawn[..., 0] > 80)
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == pytest.approx(
        (1000, 100, 1162, 163), abs=2
    )


def test_a_sheet_that_autocad_lettered_in_lines_has_its_name_scale_and_words(tmp_path):
    sheet = read(sample("shx-text"), tmp_path)
    assert (sheet["block_name"], sheet["stated_scale"]) == ("C-301", 30)
    assert rendering.find(sample("shx-text"), 1, "c-301") == [(2300, 1608, 2450, 1648)]
    assert read_marks(sample("shx-text")) == []


def test_no_annotation_hides_the_stamp(tmp_path):
    target = stamped(sample("stamp-under-white-out"), tmp_path, (230, 150, 554, 276))
    assert count_of("blue", target) == pytest.approx(324 * 126, rel=0.01)


def test_a_page_that_leaves_its_state_unrestored_does_not_move_the_stamp(tmp_path):
    source = Handmade().page("0 0 9 9 re W n q q").save(tmp_path / "clipped.pdf")
    assert count_of("blue", stamped(source, tmp_path, (0, 0, 324, 126))) == pytest.approx(324 * 126, rel=0.01)


def test_a_text_box_that_stores_no_appearance_is_kept(tmp_path):
    for copy in copies(sample("no-appearance"), tmp_path):
        assert "NOT FOR CONSTRUCTION" in pypdfium2.PdfDocument(copy)[0].get_textpage().get_text_range()
        assert count_of("red", copy) > 1000


RED, TYPED = [1, 0, 0], "/Helv 20 Tf 1 0 0 rg"
UNDRAWN = {
    "/Line": {"L": [100, 100, 200, 200], "LE": ["/None", "/OpenArrow"], "C": RED},
    "/PolyLine": {"Vertices": [100, 100, 150, 200, 200, 100], "C": RED, "BS": {"W": 3}},
    "/Polygon": {"Vertices": [100, 100, 150, 200, 200, 100], "IC": RED},
    "/Square": {"C": RED},
    "/Ink": {"InkList": [[100, 100, 200, 200]], "C": RED},
    "/Highlight": {"QuadPoints": [120, 150, 180, 150, 120, 130, 180, 130], "C": RED},
    "/Stamp": {"Name": "/NotApproved", "C": RED},
    "/FreeText": {"RC": "<p>Void</p>", "DA": TYPED},
    "/Widget": {"FT": "/Tx", "T": "Name", "V": "Typed", "DA": TYPED},
}


@pytest.mark.parametrize("subtype", UNDRAWN)
def test_an_annotation_that_stores_no_appearance_is_shown_and_copied(tmp_path, subtype):
    pdf = Handmade().page("130 135 9 9 re f", Rotate=90)
    annotation = pdf.annotate(subtype, **UNDRAWN[subtype])
    pdf.set(AcroForm={"Fields": [annotation] if subtype == "/Widget" else []})
    source = pdf.save(tmp_path / "source.pdf")
    assert count_of("red", source) > 50
    for copy in copies(source, tmp_path):  # a form's letters are smoothed a little differently
        assert abs(pixels(copy) - pixels(source))[2:].max() < 100, copy.name


@pytest.mark.parametrize("flags", [0, 2, 4, 20, 36])
def test_a_stored_appearance_is_copied_just_as_it_is_seen(tmp_path, flags):
    pdf = Handmade().page(Rotate=270)
    looks = pdf.form("1 0 0 rg 10 10 30 10 re f", (10, 10, 50, 50), Matrix=[0, 1, -1, 0, 7, 7])
    pdf.annotate("/Stamp", (300, 200, 100, 300), AP={"N": {"On": looks}}, AS="/On", F=flags)
    source = pdf.save(tmp_path / "source.pdf")
    assert bool(count_of("red", source)) == (flags in (0, 4, 20))
    for copy in copies(source, tmp_path):
        assert abs(pixels(copy) - pixels(source))[2:].max() < 40, copy.name


@pytest.mark.parametrize("by_usage", [False, True])
def test_binding_keeps_each_parts_hidden_layers_hidden(tmp_path, by_usage):
    pdf = Handmade()
    usage = {"Usage": {"View": {"ViewState": "/OFF"}, "Print": {"PrintState": "/ON"}}} if by_usage else {}
    layer = pdf.writer._add_object(as_pdf({"Type": "/OCG", "Name": TextStringObject("Old")} | usage))
    pdf.set(OCProperties={"OCGs": [layer], "D": {"OFF": [] if by_usage else [layer]}})
    content = "0 0 1 rg 0 0 9 9 re f /OC /L BDC 1 0 0 rg 50 50 50 50 re f EMC"
    pdf.page(content, Resources={"Properties": {"L": layer}})
    pdf.annotate("/Square", C=RED, OC={"Type": "/OCMD", "OCGs": [layer]}, Contents="Hidden")
    source = pdf.save(tmp_path / "layers.pdf")
    assert bind([source, source], bound := tmp_path / "bound.pdf") == 2
    assert (count_of("red", bound), count_of("blue", bound), read_marks(source)) == (0, 162, [])


@pytest.mark.parametrize(
    ("kind", "size", "dpi", "inches"),
    [
        ("PNG", (3456, 2304), (96, 96), (36, 24)),
        ("JPEG", (2592, 1728), (72, 72), (36, 24)),
        ("TIFF", (1734, 1078), (204, 98), (8.5, 11)),
        ("TIFF", (850, 1100), (1, 1), (8.5, 11)),
    ],
)
def test_a_picture_has_its_true_size(tmp_path, kind, size, dpi, inches):
    Image.new("L", size, 200).save(source := tmp_path / "scan", kind, dpi=dpi)
    (sheet,) = rendering.outline(source, tmp_path, True)
    assert (sheet["width"] / 72, sheet["height"] / 72) == pytest.approx(inches, abs=0.001)


@pytest.mark.parametrize(
    ("kind", "depth", "white"), [("PNG", "<u2", 65535), ("TIFF", ">u2", 65535), ("TIFF", "<f4", 1)]
)
def test_a_deep_gray_scan_keeps_its_grays(tmp_path, kind, depth, white):
    levels = numpy.repeat([[0.1, 0.5, 1]], 100, axis=1).repeat(100, axis=0)
    Image.fromarray((levels * white).astype(depth)).save(source := tmp_path / "scan", kind)
    read(source, tmp_path, is_picture=True)
    with source.open("rb") as file:
        for picture in (Image.open(tmp_path / "1.jpg").convert("L"), thumbnail_of(file, 300)):
            grays = [picture.getpixel((picture.width * sixth // 6, 20)) for sixth in (1, 3, 5)]
            assert grays == pytest.approx([25, 128, 255], abs=4)


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("reply-to-a-reply", ["Make the orifice 6 in.\nIs 6 in enough?\nNo. Use 8 in."]),
        ("rich-text-only", ["Add a forebay."]),
        ("grouped-marks", ["Protect this inlet.", ALSO_HERE, ALSO_HERE]),
    ],
)
def test_marks_keep_their_words_and_places(name, texts):
    marks = read_marks(sample(name))
    assert [mark.text for mark in marks] == texts
    assert len({mark.points[0] for mark in marks}) == len(texts)


def test_hidden_and_canceled_marks_are_left_out_and_no_reply_is_lost(tmp_path):
    pdf = Handmade().page()

    def set_status(on, state):
        return pdf.annotate("/Text", IRT=on, State=state, StateModel="Review", Contents="Set by Pat", F=30)

    pdf.annotate("/Square", Contents="Hidden", F=2)
    set_status(pdf.annotate("/Square", Contents="Canceled"), "Cancelled")
    set_status(set_status(pdf.annotate("/Square", Contents="Reopened"), "Cancelled"), "Accepted")
    pdf.annotate("/Text", IRT=pdf.annotate("/Popup"), Contents="Its mark was deleted")
    ours = pdf.annotate("/Square", NM="somerset-comment-3", Subj="Comment 3", Contents="Ours")
    pdf.annotate("/Text", IRT=ours, Contents="Still wrong")
    one = pdf.annotate("/Text", Contents="One")
    one.get_object().update(as_pdf({"IRT": pdf.annotate("/Text", IRT=one, Contents="Other")}))
    pdf.annotate("/Text", Contents=ByteStringObject("\ufeff≥ 6 in".encode()))
    assert [mark.text for mark in read_marks(pdf.save(tmp_path / "marked.pdf"))] == [
        "Reopened",
        "Its mark was deleted",
        "About comment 3:\nStill wrong",
        "Other\nOne",
        "≥ 6 in",
    ]
