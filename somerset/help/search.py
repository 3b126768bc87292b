"""Finding the parts of the manual that answer a question."""

import re
from functools import cache, lru_cache
from heapq import nlargest
from math import log
from typing import NamedTuple

from rapidfuzz import fuzz, process

from casework.words import searchable
from ordinance.edition import FIRST_EDITION, Edition
from somerset.help.manual import Page, Section, page, page_names

MOST_WORDS, MOST_RESULTS, EXCERPT = 12, 15, 240
IN_A_HEADING = 3  # a word there counts for this many in the text
FOR_LOOKING_UP = {"api", "readings", "reference", "running"}  # pages that give way to a task's own
WORD = re.compile(r"\w+")
ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|al|e|s)$")
FILLER = re.compile(
    "a|am|an|and|are|can|do|does|for|how|i|if|in|is|it|my|of|on|or|the|to|what|when|where|who"
)


class Result(NamedTuple):
    page: Page
    section: Section
    excerpt: str


def _stems(text: str) -> list[str]:
    """Return a text's words without their endings, so that "bounced" finds "bounces"."""
    return [ENDING.sub("", word) for word in WORD.findall(searchable(text)) if not FILLER.fullmatch(word)]


@lru_cache(maxsize=4)
def _index(edition: Edition, query: str) -> list[tuple[Page, Section, list[str]]]:
    return [
        (found, section, _stems(section.heading or found.title) * IN_A_HEADING + _stems(section.text))
        for found in (page(name, edition, query) for name in page_names())
        for section in found.sections
    ]


@cache
def _vocabulary() -> list[str]:
    return sorted({stem for _, _, stems in _index(FIRST_EDITION, "") for stem in stems})


def _as_the_manual_spells(stem: str) -> str:
    nearest = process.extractOne(stem, _vocabulary(), scorer=fuzz.ratio, score_cutoff=85)
    return nearest[0] if nearest else stem


def _excerpt(text: str, wanted: set[str]) -> str:
    """Return the text from the sentence that has the most of the words."""
    sentences = re.split(r"(?<=[.?]) ", text)
    best = max(sentences, key=lambda sentence: len(wanted.intersection(_stems(sentence))))
    rest = " ".join(sentences[sentences.index(best) :])
    return rest if len(rest) <= EXCERPT else f"{rest[:EXCERPT].rpartition(' ')[0]} …"


def search(question: str, edition: Edition = FIRST_EDITION, query: str = "") -> list[Result]:
    """Return the sections that best match the question's words. A rare word counts for more than a common
    one, and a slip in spelling is forgiven."""
    wanted, index = set(map(_as_the_manual_spells, _stems(question)[:MOST_WORDS])), _index(edition, query)
    counts = [{stem: stems.count(stem) for stem in wanted if stem in stems} for _, _, stems in index]
    rarity = {stem: log(1 + len(index) / (1 + sum(stem in had for had in counts))) for stem in wanted}
    scores = {
        at: sum(rarity[stem] * count / (count + 1) for stem, count in had.items())
        * (0.7 if index[at][0].name in FOR_LOOKING_UP else 1)
        for at, had in enumerate(counts)
        if had
    }
    best = (index[at] for at in nlargest(MOST_RESULTS, scores, key=scores.__getitem__))
    return [Result(found, section, _excerpt(section.text, wanted)) for found, section, _ in best]
