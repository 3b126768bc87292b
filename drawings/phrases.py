"""Finding a phrase wherever it is drawn. Only its letters and digits count, so that case, accents, spacing
and punctuation hide nothing. It is followed by where the letters lie, and not only by the order in which
the file holds them, so it may run in any direction and go on in the next line, column or page."""

import ctypes
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import hypot
from typing import Any, NamedTuple

from drawings.decoding import decode
from drawings.frames import Box, Point, bounding_box
from drawings.pages import AnnotationText

HYPHENS = "-\u00ad\u2010\u2011\x02\ufffe"  # PDFium gives the last two for one that ends a line
PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
REPLACEMENT, LONGEST_LIGATURE = b"ActualText", 3
MOST_BETWEEN = 2  # spaces and marks between two letters that are blacked out as one stretch
# In heights of a letter.
SAME_LINE, MOST_GAP, MOST_LEADING = 0.5, 2, 3.5


def folded(text: str) -> str:
    """Return the text's letters and digits, in lower case and without their accents."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(PLAIN)
    return "".join(letter for letter in letters if letter.isalnum() and unicodedata.category(letter) != "Lm")


class Glyph(NamedTuple):
    """One character, in its page's own coordinates."""

    text: str
    box: Box
    origin: Point
    heading: Point  # of length 1, the way that its line runs
    height: float
    is_inferred: bool = False  # a space that PDFium put in for a gap
    string: int | None = None  # the same for characters that were drawn in one go

    @property
    def along(self) -> float:
        return self.origin[0] * self.heading[0] + self.origin[1] * self.heading[1]

    def offset_of(self, other: "Glyph") -> Point | None:
        """Return how far ahead of this one, and how far below it, another lies, if both run the same way."""
        (across, up), height = self.heading, max(self.height, other.height, 0.01)
        if across * other.heading[0] + up * other.heading[1] < 0.95:
            return None
        x, y = other.origin[0] - self.origin[0], other.origin[1] - self.origin[1]
        return (x * across + y * up) / height, (x * up - y * across) / height

    def goes_on_from(self, last: "Glyph", between: int) -> bool:
        """Say whether it is next on the same line, with this many other characters between the two."""
        offset = last.offset_of(self)
        return offset is not None and -0.1 < offset[0] < MOST_GAP + between and abs(offset[1]) < SAME_LINE


@dataclass(eq=False)
class Letter:
    """One folded letter or digit, with its place among the others."""

    text: str
    glyph: Glyph
    page: int
    before: str = ""  # the spaces and punctuation on either side
    after: str = ""
    starts_line: bool = False
    following: "Letter | None" = field(default=None, repr=False)  # in the file's order

    @property
    def ends_line(self) -> bool:
        return self.following is None or self.following.starts_line


class Piece(NamedTuple):
    """The part of a mention that is on one line, as boxes that together cover it."""

    page: int
    boxes: list[Box]


def _drop_replacement_text(page: Any) -> None:
    """Make the open page read as it is drawn. A tagged PDF may give other text for a stretch of letters,
    which PDFium spreads evenly over the first of its strings. That is right only for a ligature."""
    from pypdfium2 import raw

    for drawn in page.get_objects([raw.FPDF_PAGEOBJ_TEXT], max_depth=64):
        for index in range(raw.FPDFPageObj_CountMarks(drawn)):
            mark = raw.FPDFPageObj_GetMark(drawn, index)
            if len(_replacement_in(mark)) > LONGEST_LIGATURE:
                raw.FPDFPageObjMark_RemoveParam(drawn, mark, REPLACEMENT)


def _replacement_in(mark: Any) -> str:
    from pypdfium2 import raw

    if not raw.FPDFPageObjMark_GetParamBlobValue(mark, REPLACEMENT, None, 0, size := ctypes.c_ulong()):
        return ""
    buffer = (ctypes.c_ubyte * size.value)()
    raw.FPDFPageObjMark_GetParamBlobValue(mark, REPLACEMENT, buffer, len(buffer), size)
    return decode(bytes(buffer)).text


def glyphs_on(page: Any) -> Iterator[Glyph]:
    """Yield the characters that are drawn on a page, in the file's order."""
    from pypdfium2 import raw

    _drop_replacement_text(page)
    writing, matrix, x, y = page.get_textpage(), raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    for index in range(writing.count_chars()):
        raw.FPDFText_GetMatrix(writing, index, matrix)
        raw.FPDFText_GetCharOrigin(writing, index, x, y)
        loose, tight = writing.get_charbox(index, loose=True), writing.get_charbox(index)
        length = hypot(matrix.a, matrix.b) or 1
        is_known = raw.FPDFText_HasUnicodeMapError(writing, index) != 1
        yield Glyph(
            chr(min(raw.FPDFText_GetUnicode(writing, index), 0x10FFFF)) if is_known else "\ufffd",
            bounding_box([loose[:2], loose[2:], tight[:2], tight[2:]]),
            (x.value, y.value),
            (matrix.a / length, matrix.b / length),
            abs(raw.FPDFText_GetFontSize(writing, index)) * hypot(matrix.c, matrix.d),
            raw.FPDFText_IsGenerated(writing, index) == 1,
            ctypes.cast(raw.FPDFText_GetTextObject(writing, index), ctypes.c_void_p).value,
        )


def glyphs_of(notes: Iterable[AnnotationText]) -> Iterator[Glyph]:
    """Yield the characters of annotations. Each takes its whole note's box, since no more is known."""
    for text, (left, bottom, right, top), _ in notes:
        for character in f"{text} ":
            yield Glyph(character, (left, bottom, right, top), (left, bottom), (1, 0), top - bottom)


def _letters(glyphs: Iterable[Glyph], page: int) -> Iterator[Letter]:
    last: Letter | None = None
    between = ""
    for glyph in glyphs:
        if not (texts := folded(glyph.text)):
            between += "~" if glyph.is_inferred else glyph.text
        for text in texts:
            goes_on = last is not None and glyph.goes_on_from(last.glyph, len(between))
            letter = Letter(text, glyph, page, between, starts_line=not goes_on)
            if last:
                last.after, last.following = between, letter
            yield letter
            last, between = letter, ""
    if last:
        last.after = between


def _may_follow(last: Letter, letter: Letter, *, at_a_break: bool) -> bool:
    """Say whether a line that starts with `letter` can go on from one that ends with `last`. Between words,
    or after a hyphen, that may also be in another cell, column or page."""
    may_leap = at_a_break or any(hyphen in last.after for hyphen in HYPHENS)
    if letter.page != last.page:
        return may_leap and letter.page == last.page + 1
    if (offset := last.glyph.offset_of(letter.glyph)) is None:
        return False
    ahead, below = offset
    if abs(below) < SAME_LINE:
        return ahead > 0 and (may_leap or ahead < MOST_GAP)
    if below > 0:
        return below < MOST_LEADING and ahead < MOST_GAP
    return may_leap and ahead > 0


def _is_by_chance(letters: Sequence[Letter], breaks: set[int]) -> bool:
    """Say whether the letters only happen to run on from one word into the next, as Lee does in "while
    eating"."""
    first, last = letters[0], letters[-1]
    is_whole = (first.starts_line or first.before) and (last.ends_line or last.after)
    spaced = (at for at, letter in enumerate(letters[:-1], 1) if letter.after.startswith(" "))
    return not is_whole and not breaks.issuperset(spaced)


class _Reading(NamedTuple):
    """One way to spell the start of a phrase, and the letters of every way that ends where it does."""

    path: list[Letter]
    letters: set[Letter]


class TextIndex:
    """The letters of some pages, to search."""

    def __init__(self) -> None:
        self._all: dict[str, list[Letter]] = defaultdict(list)
        self._starts: dict[tuple[int, str], list[Letter]] = defaultdict(list)  # of lines and of strings

    def add(self, page: int, glyphs: Iterable[Glyph]) -> None:
        string = None
        for letter in _letters(glyphs, page):
            self._all[letter.text].append(letter)
            if letter.starts_line or letter.glyph.string != string:
                self._starts[page, letter.text].append(letter)
            string = letter.glyph.string

    def _next(self, last: Letter, text: str, *, at_a_break: bool) -> Iterator[Letter]:
        """Yield each letter with this text that a reader could take to come after `last`."""
        following = last.following
        if following and following.text == text:
            yield following
        if following and not last.ends_line and following.glyph.string == last.glyph.string:
            return
        for letter in (*self._starts[last.page, text], *self._starts[last.page + 1, text]):
            if last.ends_line and letter.starts_line:
                if _may_follow(last, letter, at_a_break=at_a_break):
                    yield letter
            elif letter is not last and letter.page == last.page and letter.glyph.goes_on_from(last.glyph, 0):
                yield letter  # PDFium shuffles a slanting line that was drawn a letter at a time

    def _readings(self, phrase: str) -> Iterator[set[Letter]]:
        """Yield the letters of each way in which the pages spell the phrase."""
        words = [word for part in re.split(r"[\W_]+", phrase) if (word := folded(part))]
        wanted = "".join(words)
        breaks = {len("".join(words[:count])) for count in range(1, len(words))}
        for first in self._all[wanted[:1]]:
            readings = {first: _Reading([first], {first})}  # by the letter that each has reached
            for at, text in enumerate(wanted[1:], 1):
                earlier, readings = readings, {}
                for last, (path, letters) in earlier.items():
                    for letter in self._next(last, text, at_a_break=at in breaks):
                        readings.setdefault(letter, _Reading([*path, letter], {letter})).letters.update(
                            letters
                        )
                if not readings:
                    break
            yield from (letters for path, letters in readings.values() if not _is_by_chance(path, breaks))

    def find(self, phrase: str) -> list[list[Piece]]:
        """Return each mention of the phrase. Two readings that share a letter are one mention."""
        mentions: list[set[Letter]] = []
        for letters in self._readings(phrase):
            joined = letters.union(*(mention for mention in mentions if mention & letters))
            mentions = [*(mention for mention in mentions if not mention & letters), joined]
        return [[_piece(line) for line in _lines(mention)] for mention in mentions]


def _lines(letters: Iterable[Letter]) -> list[list[Letter]]:
    """Return the letters as they lie in lines, from the top down."""
    lines: list[list[Letter]] = []
    for letter in sorted(letters, key=lambda letter: (letter.page, letter.glyph.along)):
        for line in lines:
            last = line[-1]
            if last.page == letter.page and letter.glyph.goes_on_from(last.glyph, MOST_BETWEEN):
                line.append(letter)
                break
        else:
            lines.append([letter])
    return sorted(lines, key=lambda line: (line[0].page, -line[0].glyph.box[3]))


def _piece(line: Sequence[Letter]) -> Piece:
    boxes = [letter.glyph.box for letter in line]
    pairs = pairwise([boxes[0], *boxes])  # a box over each two also covers what is between them
    return Piece(
        line[0].page, [bounding_box([one[:2], one[2:], other[:2], other[2:]]) for one, other in pairs]
    )
