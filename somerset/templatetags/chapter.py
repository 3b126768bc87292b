"""The tag that gives a paragraph of the Chapter in plain words."""

from django import template

from casework.cases.models import Case
from somerset.chapter.paragraphs import paragraphs_under

register = template.Library()


@register.simple_tag
def plain_words(citation: str, case: Case) -> str:
    """Return what a citation covers, with the numbers of this case's edition."""
    covered = paragraphs_under(citation, case.edition)
    return " ".join(f"{paragraph.words.rstrip('.')}." for paragraph in covered)
