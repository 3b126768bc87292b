"""The address of the Help link."""

from django import template
from django.template import Context
from django.urls import reverse

from casework.cases.models import Case
from somerset.help.parts import help_url

register = template.Library()


@register.simple_tag(takes_context=True)
def help_for_this_page(context: Context, query: str) -> str:
    request, case = context.get("request"), context.get("case")
    return help_url(request, case if isinstance(case, Case) else None, query) if request else reverse("help")
