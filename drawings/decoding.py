"""Turning the bytes of a user's file into text. Every reader can import this package."""

import re
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

# A byte order mark outranks these. Latin-1 takes any bytes, so the library never goes on to guess.
ENCODINGS = ["utf-8", "windows-1252", "latin-1"]
DOS_END_OF_FILE = re.compile(r"(?<!\x1a)\x1a++\s*+\Z")


class Decoded(NamedTuple):
    text: str
    is_unicode: bool


def decode(content: bytes) -> Decoded:
    """Return the text of a file that was saved as UTF-8, UTF-16 or Windows-1252."""
    detected = UnicodeDammit(content, user_encodings=ENCODINGS)
    return Decoded(
        text=DOS_END_OF_FILE.sub("", detected.unicode_markup or ""),
        is_unicode=str(detected.original_encoding).startswith("utf"),
    )
