"""The manual's pages as HTML and as plain sections. They are the files that docs/README.md lists."""

import re
from functools import cache, lru_cache
from itertools import cycle, pairwise
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it import MarkdownIt
from markdown_it.token import Token

from ordinance.edition import FIRST_EDITION, Edition
from ordinance.phrases import phrase

FOLDER = settings.ASSETS / "docs"
CONTENTS = "README"
PARSER = MarkdownIt("commonmark", {"html": False}).enable("table")
# A figure of the Chapter, which the files give as the first edition has it. Its value names a phrase.
MARKED_FIGURE = re.compile(r'<data value="([\w:]+)">([^<]*)</data>')
PAGES_KEPT = 128


class Section(NamedTuple):
    """A heading of a page, with the words under it."""

    heading: str
    anchor: str  # blank for what comes before the first heading
    text: str


class Page(NamedTuple):
    name: str
    title: str
    html: SafeString  # without its title
    sections: list[Section]
    query: str  # what its links need to keep to its edition

    @property
    def url(self) -> str:
        return url_of(self.name, self.query)

    @property
    def headings(self) -> list[Section]:
        return [section for section in self.sections if section.anchor]


def url_of(part: str, query: str = "") -> str:
    """Return the address of a page or a part of it, named as `page` or `page#anchor`."""
    name, mark, anchor = part.partition("#")
    return reverse("help", args=[] if name == CONTENTS else [name]) + query + mark + anchor


def source_of(name: str, edition: Edition = FIRST_EDITION) -> str:
    """Return a page's Markdown, with an edition's figures."""
    text = (FOLDER / f"{name}.md").read_text("utf-8")
    return MARKED_FIGURE.sub(lambda marked: phrase(marked[1], edition), text)


@cache
def page_names() -> list[str]:
    return list(dict.fromkeys(re.findall(r"\]\(([\w-]+)\.md", source_of(CONTENTS))))


def _words(inline: Token) -> str:
    parts = (part for part in inline.children or () if part.type != "image")
    return "".join(" " if part.type == "softbreak" else part.content for part in parts)


def _in_the_portal(target: str, query: str) -> str:
    """Return where one of the manual's links leads in the portal, or nothing if that is not served."""
    link = urlsplit(target)
    if link.scheme or not link.path:
        return target
    if link.path == "chapter.md":
        return reverse("chapter") + query
    name = link.path.removesuffix(".md")
    is_served = name in (CONTENTS, *page_names())
    return url_of(f"{name}#{link.fragment}".rstrip("#"), query) if is_served else ""


def _point_at_the_portal(inline: Token, query: str) -> None:
    """Give links and pictures their addresses in the portal. A link to the source code becomes plain text."""
    is_served = True
    for part in inline.children or ():
        if part.type == "image":
            name = str(part.attrs["src"]).removeprefix("images/").removesuffix(".png")
            part.attrSet("src", reverse("help_picture", args=[name]))
        elif part.type == "link_open":
            part.attrSet("href", _in_the_portal(str(part.attrs["href"]), query))
            is_served = bool(part.attrs["href"])
        if part.type in ("link_open", "link_close"):
            part.hidden = not is_served


def _label_tables(tokens: list[Token]) -> None:
    """Give each cell the name of its column, which a phone shows in place of the table's head."""
    columns: list[str] = []
    for token, following in pairwise(tokens):
        if token.type == "table_open":
            token.attrSet("class", "rows")
            columns = []
        elif token.type == "th_open":
            token.attrs = {"scope": "col"}
            columns.append(_words(following))
        elif token.type == "tr_open":
            labels = cycle(columns)
        elif token.type == "td_open":
            label = next(labels)
            token.attrs = {"data-label": label} if label else {}


@lru_cache(maxsize=PAGES_KEPT)
def page(name: str, edition: Edition = FIRST_EDITION, query: str = "") -> Page:
    """Return a page of the manual. Its anchors are the ones that a code host gives the same headings."""
    _, title, _, *tokens = PARSER.parse(source_of(name, edition))
    parts: list[tuple[str, list[str]]] = [("", [])]
    for before, token in pairwise([title, *tokens]):
        if before.type == "heading_open":
            before.attrSet("id", slugify(_words(token)))
            parts.append((_words(token), []))
        elif token.type in ("inline", "fence"):
            parts[-1][1].append(_words(token) if token.type == "inline" else token.content)
        elif token.type in ("td_close", "th_close"):
            parts[-1][1].append("·")
        _point_at_the_portal(token, query)
    _label_tables(tokens)
    sections = [Section(heading, slugify(heading), " ".join(texts)) for heading, texts in parts]
    html = mark_safe(PARSER.renderer.render(tokens, PARSER.options, {}))
    return Page(name, _words(title), html, sections, query)
