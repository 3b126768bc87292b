"""Several long lists on one page, each shown a part at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django import template
from django.core.paginator import Page, Paginator
from django.http import QueryDict

register = template.Library()


class Part(NamedTuple):
    """One page of a list, with the links to its neighbors."""

    rows: "Page[Any]"
    name: str  # in the address, and of the element that a link comes back to
    asked_for: bool
    previous_url: str
    next_url: str


@register.simple_tag(takes_context=True)
def part_of(context: template.RequestContext, rows: Sequence[Any], size: int, *name_parts: object) -> Part:
    """Return the part of a list that the request asks for. `name_parts` tell the page's lists apart."""
    name = "-".join(map(str, name_parts))
    query = context.request.GET if hasattr(context, "request") else QueryDict()  # a PDF has the first part
    page = Paginator(rows, size).get_page(query.get(name))

    def url(number: int) -> str:
        changed = query.copy()
        changed[name] = str(number)
        return f"?{changed.urlencode()}#{name}" if number in page.paginator.page_range else ""

    return Part(page, name, name in query, url(page.number - 1), url(page.number + 1))
