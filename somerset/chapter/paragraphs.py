"""The plain words and the readings are the manual's own tables, so the two cannot drift apart."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from django.conf import settings

PREFIX = "15-8-"
CITED = re.compile(
    r"(?<![\w.])\d{1,2}(?:\(\w{1,2}\))+(?:[a-z]{1,2}\b(?:\.\d+)?)?|(?<=\()(?:[4-9]|1[0-4])(?=\))"
)
NOTES = {
    "Checklist": "The Village Engineer judges this, and the portal asks for that judgment.",
    "Permit condition": "This is printed on every permit.",
}


class Paragraph(NamedTuple):
    section: str
    citations: list[str]  # without their prefix
    words: str
    note: str = ""

    @property
    def first(self) -> str:
        return self.citations[0]

    @property
    def in_the_portal(self) -> str:
        if not self.note:
            return ""
        return NOTES.get(self.note, f"{self.note.replace('No software', 'The portal has no part in this')}.")


class Reading(NamedTuple):
    citations: list[str]
    question: str
    position: str


def _rows(page: str) -> Iterator[tuple[str, list[str]]]:
    """Each row of a table, with the heading above it."""
    heading = ""
    for line in (settings.ASSETS / "docs" / page).read_text("utf-8").splitlines():
        if line.startswith("## "):
            heading = line.removeprefix("## ")
        elif line.startswith("| "):
            plain = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", line).replace("`", "")
            yield heading, [cell.strip() for cell in plain.strip("|").split("|")]


@cache
def paragraphs() -> list[Paragraph]:
    return [
        Paragraph(section, cells[0].split(", "), cells[1], cells[4] if len(cells) > 4 else "")
        for section, cells in _rows("chapter.md")
        if section.startswith(PREFIX) and cells[0][0].isdecimal()
    ]


@cache
def readings() -> list[Reading]:
    return [Reading(CITED.findall(" ".join(cells)), *cells[-2:]) for _, cells in _rows("readings.md")]


def _parts(citation: str) -> list[str]:
    return re.findall(r"\w+", citation.removeprefix(PREFIX))


def within(inner: str, outer: str) -> bool:
    return _parts(inner)[: len(_parts(outer))] == _parts(outer)


def paragraphs_under(citation: str) -> list[Paragraph]:
    """Or else the nearest that it is part of."""
    parts = _parts(citation)
    for depth in range(len(parts), 0, -1):
        outer = " ".join(parts[:depth])
        if found := [each for each in paragraphs() if any(within(own, outer) for own in each.citations)]:
            return found
    return []


def readings_on(citation: str) -> list[Reading]:
    return [
        each
        for each in readings()
        if any(within(own, citation) or within(citation, own) for own in each.citations)
    ]
