"""What a sheet is called, and its scale, from its own words."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from drawings.frames import Box, Point

NUMBER = re.compile(r"(?<![\w./-])[A-Z]{1,3}[-–.]?\d{1,3}(?:[.-]\d{1,2})?[A-Z]?(?![\w/=-]|\.\d)")
SCALE = re.compile(r"""(?<![\d/.])1 ?(?:"|”|″|''|in\.?|inch) ?= ?(\d{1,4}) ?(?:'|’|′|ft|feet)""", re.I)
LEAST_HEIGHT_PT = 9  # of a capital letter. A title block's number is the largest writing near it
CORNER = (0.7, 0.6)  # a title block's number lies right of and below these shares of the sheet


class Name(NamedTuple):
    number: str = ""
    title: str = ""


def from_title(text: str) -> Name:
    """Return the sheet's number and title in a bookmark or a page label, such as `[3] C-301 Grading plan`."""
    text = re.sub(r"^\[\d+\]", "", " ".join(text.split()))[:120]
    # The longest, since a short one beside it is a revision or a phase, as in "R2 C-301".
    if (match := max(NUMBER.finditer(text), key=lambda number: len(number[0]), default=None)) is None:
        return Name(title="" if re.fullmatch(r"(?i)\W*(page|sheet)? ?[\divx]*", text) else text.strip())
    rest = re.sub(r"(?i)^\W*sheets?\b", "", text[: match.start()] + text[match.end() :])
    return Name(match[0].replace("–", "-"), " ".join(rest.split()).strip(" -–:"))


def from_title_block(words: Iterable[tuple[str, Box]], size: Point) -> str:
    """Return the sheet's number in its title block, or "".

    `words` are those that look like a sheet's number, each with the place of its first letter.
    """
    candidates = [
        (round(max(right - left, bottom - top)), right + bottom, word)
        for word, (left, top, right, bottom) in words
        if left > CORNER[0] * size[0] and top > CORNER[1] * size[1]
    ]
    height, _, word = max(candidates, default=(0, 0, ""))
    return word.replace("–", "-") if height >= LEAST_HEIGHT_PT else ""


def scale_in(text: str) -> int | None:
    """Return the feet to an inch, if the sheet states one scale and no other."""
    stated = {int(feet) for feet in SCALE.findall(text)} - {0}
    return stated.pop() if len(stated) == 1 else None


def key_of(number: str) -> str:
    """Return a sheet's number in the form that is compared.

    C-301, C301 and c.301 are one sheet. C3.01 and C30.1 are not.
    """
    return re.sub(r"(?<=[A-Z])[-. ]", "", number.upper())
