"""Words are taken out wherever they are drawn. What must go is drawn in red, and what must stay in blue."""

import re
from math import cos, radians, sin
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image

from drawings.pages import open_pdf
from drawings.pdf_objects import add_stream
from drawings.redaction import LINE_WORK, NO_TEXT, PATTERN, PICTURES, UNKNOWN_LETTERS, Area, redact
from tests.pdfs import FONTS, Handmade, count_of, pixels, sample

RED, BLUE, BLACK, SIZE = "1 0 0", "0 0 1", "0 0 0", 14
SPELLINGS = {
    "Lee O'Sample": ["Lee O'Sample", "LEE O’SAMPLE", "lee o‘sample", "Lee  O`Sample", "Lee\xa0OSample"],
    "Renée Sample-Roe": ["Renee Sample–Roe", "RENÉE SAMPLE ROE", "R e n é e  S a m p l e - R o e"],
    "715-555-0177": ["(715) 555-0177", "715.555.0177", "7155550177"],
}


def lettered(lines, angle=0, *, singly=False, backward=False):
    """Return a content stream with lines of colored parts, turned about the middle of the page."""
    strings = []
    for row, parts in enumerate(lines):
        column = 0
        for color, text in parts:
            for part in text if singly else [text]:
                place = f"1 0 0 1 {-140 + 0.6 * SIZE * column:.2f} {-1.8 * SIZE * row} Tm"
                strings.append(f"BT /F {SIZE} Tf {color} rg {place} <{part.encode('cp1252').hex()}> Tj ET")
                column += len(part)
    across, up = cos(radians(angle)), sin(radians(angle))
    drawn = " ".join(reversed(strings) if backward else strings)
    return f"q {across:.5f} {up:.5f} {-up:.5f} {across:.5f} 300 300 cm {drawn} Q"


def redacted(source, folder, *phrases, areas=()):
    return redact(source, copy := Path(folder, "copy.pdf"), phrases, areas, False), copy


@st.composite
def mentions(draw):
    phrase = draw(st.sampled_from(list(SPELLINGS)))
    written = draw(st.sampled_from(SPELLINGS[phrase]))
    cut = draw(st.none() | st.integers(2, len(written) - 2))
    if cut is None:
        return phrase, [written]
    hyphen = draw(st.sampled_from(["-", "\xad", ""]))
    return phrase, [written[:cut].rstrip() + hyphen, written[cut:].lstrip()]


@example(
    mention=("715-555-0177", ["71", "55550177"]),
    angle=245,
    turn=90,
    unit=1,
    carrier="/Stamp",
    singly=True,
    backward=False,
)
@given(
    mention=mentions(),
    angle=st.sampled_from([0, 90, 180, 270]) | st.integers(0, 359),
    turn=st.sampled_from([0, 90, 180, 270]),
    unit=st.sampled_from([1, 1.5]),
    carrier=st.sampled_from(["page", "form", "/FreeText", "/Stamp", "/Widget", "bare box", "bare field"]),
    singly=st.booleans(),
    backward=st.booleans(),
)
def test_no_phrase_is_left_however_it_is_spelled_broken_turned_or_carried(
    mention, angle, turn, unit, carrier, singly, backward
):
    phrase, parts = mention
    edged = [
        re.fullmatch(r"(\W*)(.*?)(\W*)", part).groups() for part in parts
    ]  # a hyphen or bracket may stay
    lines = [list(zip((BLACK, RED, BLACK), line, strict=True)) for line in edged]
    lines[0].insert(0, (BLACK, "To "))
    lines[-1].append((BLACK, " today"))
    drawn = lettered(lines, angle, singly=singly, backward=backward)
    pdf, other = Handmade(), f"BT /F 20 Tf {BLUE} rg 20 20 Td (Leek Samp 555) Tj ET"
    if carrier == "form":
        resources = FONTS | {"XObject": {"X": pdf.form(drawn)}}
        pdf.page(f"{other} /X Do", Rotate=turn, UserUnit=unit, Resources=resources)
    else:
        pdf.page(f"{other} {drawn if carrier == 'page' else ''}", Rotate=turn, UserUnit=unit)
    bare = [letters for _, letters, _ in edged]
    typed = {"DA": f"/Helv 14 Tf {RED} rg", "Rotate": angle // 90 * 90}
    if carrier.startswith("/"):
        pdf.annotate(carrier, (0, 0, 600, 600), AP={"N": pdf.form(drawn)})
    elif carrier == "bare box":
        pdf.annotate("/FreeText", (100, 200, 500, 550), Contents="\n".join(bare), **typed)
    elif carrier == "bare field":
        field = pdf.annotate("/Widget", (100, 200, 500, 550), FT="/Tx", T="A", V=" ".join(bare), **typed)
        if singly:  # which here stands for a file that lists its fields
            pdf.set(AcroForm={"Fields": [field]})
    with TemporaryDirectory() as folder:
        source = pdf.save(Path(folder, "source.pdf"))
        report, copy = redacted(source, folder, phrase)
        assert count_of("red", source) > 30
        assert (count_of("red", copy), len(report.mentions[0])) == (0, 1)
        assert count_of("blue", copy) > 0.8 * count_of("blue", source)


@pytest.mark.parametrize(
    ("name", "phrase", "lines"),
    [
        ("redact-name-in-a-mark", "Robin Sample", [1, 1]),
        ("redact-other-spelling", "Lee O'Sample", [1, 1]),
        ("redact-wrapped-name", "Robin Sample", [1, 2]),
        ("shx-text", "c301", [1]),
    ],
)
def test_each_mention_is_counted_and_blacked_out(tmp_path, name, phrase, lines):
    report, copy = redacted(sample(name), tmp_path, phrase)
    assert sorted(map(len, report.mentions[0])) == lines
    drawn = pixels(copy)
    high, wide, _ = drawn.shape
    for _, *corners in (area for mention in report.mentions[0] for area in mention):
        left, top, right, bottom = (
            round(share * side / 100) for share, side in zip(corners, (wide, high) * 2, strict=True)
        )
        assert drawn[top:bottom, left:right].mean() < 10


def test_a_name_is_followed_onto_the_next_page_past_a_footer_and_a_header(tmp_path):
    pdf = Handmade().page(lettered([[(BLUE, "We met  "), (RED, "Robin")], [], [], [], [(BLUE, "Page 1")]]))
    pdf.page(lettered([[(BLUE, "Minutes")], [], [], [(RED, "Sample"), (BLUE, "  there.")]]))
    report, copy = redacted(pdf.save(tmp_path / "two.pdf"), tmp_path, "Robin Sample")
    assert [[area.page for area in mention] for mention in report.mentions[0]] == [[1, 2]]
    assert count_of("red", copy) == 0 < count_of("blue", copy)


def test_letters_that_only_run_on_between_other_words_stay(tmp_path):
    source = Handmade().page(lettered([[(BLUE, "while eating")]])).save(tmp_path / "one.pdf")
    assert redacted(source, tmp_path, "Lee", "...")[0].mentions == [[], []]


def test_what_could_not_be_searched_is_named_unless_its_whole_page_goes(tmp_path):
    words, picture = lettered([[(RED, "Robin")]]), "q 99 0 0 99 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q"
    outline = "0 0 m " + " ".join(f"{step} {step % 7} l" for step in range(50)) + " f"
    unmapped = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Courier"}
    unmapped["Encoding"] = {"Differences": [82, "/g17"]}
    pdf = Handmade().page(words).page(picture).page(f"{words} {picture}").page(f"{words} {outline}")
    pdf.page(words, Resources={"Font": {"F": unmapped}}).page(picture).page()
    report, _ = redacted(pdf.save(tmp_path / "mixed.pdf"), tmp_path, "Robin", areas=[Area(6)])
    assert report.unsearched == [(2, NO_TEXT), (3, PICTURES), (4, LINE_WORK), (5, UNKNOWN_LETTERS)]


@pytest.mark.parametrize("stated", ["Ask Robin Sample", "the owner"])
def test_a_tagged_file_is_searched_as_it_is_drawn(tmp_path, stated):
    drawn = lettered([[(BLUE, "Ask  "), (RED, "Robin")], [(RED, "Sample")]])
    pdf = Handmade().page(f"/Span <</ActualText ({stated})>> BDC {drawn} EMC")
    report, copy = redacted(pdf.save(tmp_path / "tagged.pdf"), tmp_path, "Robin Sample")
    assert (len(report.mentions[0]), count_of("red", copy)) == (1, 0)


def test_a_ligature_that_only_its_tag_identifies_is_still_found(tmp_path):
    drawn = f"BT /F 14 Tf {RED} rg 99 99 Td (Whit) Tj /Span <</ActualText (fi)>> BDC (X) Tj EMC (eld) Tj ET"
    pdf = Handmade().page(drawn)
    report, copy = redacted(pdf.save(tmp_path / "tagged.pdf"), tmp_path, "Whitfield")
    assert (len(report.mentions[0]), count_of("red", copy)) == (1, 0)


def test_a_background_of_repeated_words_is_named_and_plain_hatching_is_not(tmp_path):
    pdf, words = Handmade(), lettered([[(RED, "Robin")]])
    tiling = {"PatternType": 1, "PaintType": 1, "TilingType": 1, "XStep": 600, "YStep": 600}
    for drawn, resources in ((words, FONTS), ("0 0 m 9 9 l S", {})):
        tile = add_stream(pdf.writer, drawn.encode(), BBox=(0, 0, 600, 600), Resources=resources, **tiling)
        pdf.page(f"/Pattern cs /P scn 0 0 600 600 re f {words}", Resources=FONTS | {"Pattern": {"P": tile}})
    assert redacted(pdf.save(tmp_path / "tiled.pdf"), tmp_path, "Robin")[0].unsearched == [(1, PATTERN)]


def test_the_copy_of_a_sheet_with_its_own_unit_has_its_true_size(tmp_path):
    _, copy = redacted(sample("user-unit"), tmp_path, "Scale")
    assert open_pdf(copy).get_page_size(0) == (36 * 72, 24 * 72)


def test_a_photograph_is_redacted_as_a_picture(tmp_path):
    Image.new("RGB", (300, 200), "red").save(source := tmp_path / "photograph.pdf")
    redact(source, copy := tmp_path / "copy", [], [Area(1, 0, 0, 50, 100)], True)
    picture = Image.open(copy)
    assert [picture.getpixel((x, 50))[0] > 200 for x in (50, picture.width - 50)] == [False, True]
