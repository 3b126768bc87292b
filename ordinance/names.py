"""The names of the Village, its county, its officers and its Chapter."""

import re
from dataclasses import dataclass

from ordinance.source import CHAPTER_FILE


@dataclass(frozen=True)
class Names:
    village: str
    post_office: str
    county: str
    state: str
    state_code: str
    zip_code: str
    chapter: str
    inspector: str
    engineer: str
    clerk: str
    president: str
    attorney: str
    commission: str
    board: str

    @property
    def last_address_line(self) -> str:
        return f"{self.post_office}, {self.state_code} {self.zip_code}"


NAMES = Names(**CHAPTER_FILE["names"])


def section(paragraph: str) -> str:
    """Return the citation of a paragraph, such as "7(c)(3)a", with the Chapter's number."""
    return f"{NAMES.chapter}-{paragraph}"


def with_names(text: str) -> str:
    """Return the portal's own text with each name that it gives in braces, such as {engineer}."""
    return re.sub(r"\{(\w+)\}", lambda named: getattr(NAMES, named[1], named[0]), text)
