"""The names of the Village, its county, its officers and its Chapter."""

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
    attorney: str
    commission: str
    board: str


NAMES = Names(**CHAPTER_FILE["names"])


def section(paragraph: str) -> str:
    """Return the citation of a paragraph, such as "7(c)(3)a", with the Chapter's number."""
    return f"{NAMES.chapter}-{paragraph}"
