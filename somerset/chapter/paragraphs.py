"""The Chapter's plain words and readings, taken from the manual's tables so that the two always agree."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode

from ordinance.edition import Edition
from ordinance.names import NAMES
from somerset.help.manual import PARSER, source_of

PREFIX = f"{NAMES.chapter}-"
SHORT_CITATION = re.compile(
    r"(?<![\w.])\d{1,2}(?:\(\w{1,2}\))+(?:[a-z]{1,2}\b(?:\.\d+)?)?|(?<= \()(?:[4-9]|1[0-4])(?=\))"
)
NOTES = {
    "Checklist": f"The {NAMES.engineer} judges this, and the portal asks for that judgment.",
    "Permit condition": "This is printed on every permit.",
}


class Paragraph(NamedTuple):
    """A row of docs/chapter.md: a paragraph of the Chapter in plain words."""

    section: str
    citations: list[str]  # without their prefix
    words: str
    note: str = ""

    @property
    def first(self) -> str:
        return self.citations[0]

    @property
    def in_the_portal(self) -> str:
        """Return the manual's note as a sentence on what the portal does about this paragraph."""
        if not self.note:
            return ""
        return NOTES.get(self.note, f"{self.note.replace('No software', 'The portal has no part in this')}.")


class Reading(NamedTuple):
    """A row of docs/readings.md: the portal's position on a point where the Chapter is unclear."""

    citations: list[str]
    question: str
    position: str


def _plain_text(node: SyntaxTreeNode) -> str:
    """Return the words of a heading or a cell without their Markdown."""
    return "".join(part.content for part in node.walk() if part.type in ("text", "code_inline"))


def table_rows(markdown: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the cells of each row below a table's head, with the second-level heading above that table.

    The cells are plain text. HTML in them is not parsed, so a page shows it as it was typed."""
    heading = ""
    for node in SyntaxTreeNode(PARSER.parse(markdown)).walk(include_self=False):
        if node.tag == "h2":
            heading = _plain_text(node)
        elif node.tag == "tbody":
            for row in node.children:
                yield heading, [_plain_text(cell) for cell in row.children]


@lru_cache(maxsize=8)
def paragraphs(edition: Edition) -> list[Paragraph]:
    return [
        Paragraph(section, cells[0].split(", "), cells[1], cells[4] if len(cells) > 4 else "")
        for section, cells in table_rows(source_of("chapter", edition))
        if section[:1].isdecimal() and cells[0][0].isdecimal()
    ]


@lru_cache(maxsize=8)
def readings(edition: Edition) -> list[Reading]:
    return [
        Reading(SHORT_CITATION.findall(" ".join(cells)), *cells[-2:])
        for _, cells in table_rows(source_of("readings", edition))
    ]


def _parts(citation: str) -> list[str]:
    return re.findall(r"\w+", citation.removeprefix(PREFIX))


def within(inner: str, outer: str) -> bool:
    """Return whether `inner` cites the same paragraph as `outer`, or a part of it."""
    return _parts(inner)[: len(_parts(outer))] == _parts(outer)


def paragraphs_under(citation: str, edition: Edition) -> list[Paragraph]:
    """Return the paragraphs that a citation covers. If there are none, widen it until there are."""
    parts = _parts(citation)
    for depth in range(len(parts), 0, -1):
        outer = " ".join(parts[:depth])
        covered = [row for row in paragraphs(edition) if any(within(cited, outer) for cited in row.citations)]
        if covered:
            return covered
    return []


def readings_on(citation: str, edition: Edition) -> list[Reading]:
    """Return the readings that cite this paragraph, a part of it, or one that it is part of."""
    return [
        reading
        for reading in readings(edition)
        if any(within(cited, citation) or within(citation, cited) for cited in reading.citations)
    ]
