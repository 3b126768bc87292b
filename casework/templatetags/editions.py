"""Tags that give a page the figures of its case's edition of the Chapter, and say which edition that is."""

import re
from typing import Any

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html

from casework.cases.editions import awaits_its_edition, changes_on, days_of_change, what_it_means
from casework.cases.models import Case
from casework.editions.history import key_on
from casework.editions.links import ShownEdition
from casework.localtime import today
from ordinance.edition import Edition
from ordinance.names import NAMES
from ordinance.phrases import phrase

CITATION = re.compile(re.escape(NAMES.chapter) + r"-\d+(?:\(\w{1,2}\))*(?:(?<=\))[a-z]{1,2}\b(?:\.\d+)?)?")

register = template.Library()


def _shown_in(context: Context) -> ShownEdition | None:
    """Return the edition of the page's case, or the one that its address asked for, if there is either."""
    case = context.get("case")
    return ShownEdition(case.key_in_use) if isinstance(case, Case) else context.get("shown_edition")


@register.simple_tag(takes_context=True)
def limit(context: Context, name: str, edition: Edition | None = None) -> str:
    """Return one of the Chapter's figures in words: the case's, or today's on a page that has no case."""
    return phrase(name, edition or (_shown_in(context) or ShownEdition(key_on(today()))).edition)


@register.simple_tag(takes_context=True)
def edition_query(context: Context) -> str:
    """Return what a link to Help or the Chapter needs, to keep to this page's edition."""
    shown = _shown_in(context)
    return shown.query if shown else ""


@register.simple_tag(takes_context=True)
def cite(context: Context, citation: str) -> str:
    """Return a citation in parentheses, linked to its paragraph if it is one of the Chapter's."""
    if not (paragraph := CITATION.match(citation)):
        return format_html('<span class="cite">({})</span>', citation)
    address = reverse("chapter", args=[paragraph[0]]) + edition_query(context)
    return format_html('<span class="cite">(<a href="{}">{}</a>)</span>', address, citation)


@register.inclusion_tag("casework/cases/edition.html")
def edition_notice(case: Case) -> dict[str, Any]:
    """Say that a case is not under today's edition, or that the rules will change before it has one."""
    if awaits_its_edition(case):
        return {"coming": [(what_it_means(on), changes_on(on)) for on in days_of_change()]}
    shown = ShownEdition(case.key_in_use)
    return {} if shown.is_todays else {"case": case, "kept": shown}
