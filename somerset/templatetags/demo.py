"""The tags that offer the demo's roles, and the things to try of whoever is signed in."""

from typing import Any

from django import template

from somerset.demo.making import making
from somerset.demo.people import PASSWORD, PEOPLE
from somerset.demo.tours import TOURS

register = template.Library()


@register.inclusion_tag("somerset/demo/roles.html")
def demo_roles() -> dict[str, Any]:
    return {"tours": TOURS, "people": PEOPLE, "password": PASSWORD, "making": making}


@register.inclusion_tag("somerset/demo/bar.html", takes_context=True)
def demo_bar(context: template.RequestContext) -> dict[str, Any]:
    email = getattr(context.get("user"), "email", "")
    handle = next((person.handle for person in PEOPLE if person.email == email), "")
    return {
        "handle": handle,
        "tour": TOURS.get(handle),
        "is_open": "tour" in context.request.GET,
        "making": making,
    }
