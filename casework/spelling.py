"""One spelling for the many ways in which people type a name or an address."""

import re

from django.db.models import Q
from rapidfuzz import process
from rapidfuzz.distance import OSA

from casework.words import searchable

MOST_WORDS = 12
ORDINALS = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
]
ABBREVIATIONS = {
    **{word: word[0] for word in ("north", "south", "east", "west")},
    **{word: f"{at}{word[-2:]}" for at, word in enumerate(ORDINALS, 1)},
    **{
        "street": "st",
        "saint": "st",
        "avenue": "ave",
        "av": "ave",
        "road": "rd",
        "drive": "dr",
        "lane": "ln",
    },
    **{"court": "ct", "circle": "cir", "boulevard": "blvd", "highway": "hwy", "place": "pl", "trail": "trl"},
    **{"county": "co", "company": "co", "incorporated": "inc", "corporation": "corp", "mount": "mt"},
    **{"association": "assn", "assoc": "assn", "parkway": "pkwy", "terrace": "ter"},
}


def words_in(text: str) -> list[str]:
    """Split a text into words, without case or accents.

    Apostrophes and the stops in "L.L.C." are dropped. Other marks part one word from the next."""
    text = re.sub(r"['’‘ʼ`´]|(?<=\b\w)\.(?=\w\b)", "", searchable(text.replace("´", "")))
    return re.findall(r"[^\W_]+", text.replace("&", " and "))


def normalize_spelling(text: str) -> str:
    """Return a text in its one spelling: "410 North Second Street" is "410 n 2nd st"."""
    return " ".join(ABBREVIATIONS.get(word, word) for word in words_in(text))


def _run_together(typed: str) -> str:
    """Return a typed number without its hyphens or other marks, and blank for anything else."""
    words = words_in(typed)
    return "".join(words) if len(words) > 1 and re.search(r"\d", typed) else ""


def as_search_text(text: str) -> str:
    """Return a text as it is stored for `has_words`: every spelling of each word, between spaces."""
    typed = searchable(text).split()
    spellings = [*typed, *words_in(text), *normalize_spelling(text).split(), *map(_run_together, typed)]
    return f" {' '.join(dict.fromkeys(filter(None, spellings)))} "


def _has_word(column: str, word: str) -> Q:
    """Return the condition that a search column has this word, or a word that it is part of.

    A short form must stand alone, since "N" is a part of too many words."""
    contains = f"{column}__contains"
    short = ABBREVIATIONS.get(word, word)
    if short not in ABBREVIATIONS.values():
        return Q(**{contains: word})
    alone = Q(**{contains: f" {short} "})
    return alone | Q(**{contains: word}) if len(word) > 2 else alone


def has_words(column: str, text: str) -> list[Q]:
    """Return the conditions that a search column has every word of this text, however it is spelled."""
    conditions = []
    for typed in searchable(text).split()[:MOST_WORDS]:
        as_typed = Q(**{f"{column}__contains": typed})
        if number := _run_together(typed):
            conditions.append(as_typed | Q(**{f"{column}__contains": number}))
        else:
            conditions += [_has_word(column, word) for word in words_in(typed)[:MOST_WORDS]] or [as_typed]
    return conditions


def word_near(word: str, search_text: str) -> str:
    """Return the first word of a search column that is at most one slip from this word, or blank.

    A slip is one letter changed, added, left out or swapped with the next."""
    near = process.extract_iter(word, search_text.split(), scorer=OSA.distance, score_cutoff=1)
    return next((candidate for candidate, _, _ in near), "")
