"""Template tags by which a permit's letters and pages state what the Plan Commission decided."""

from django import template
from django.template.defaultfilters import linebreaksbr, truncatewords

from appeals.models import Appeal, Procedure
from appeals.variances import appeals_of, variances_of
from permits.applications.models import Application

register = template.Library()


@register.simple_tag
def variances(application: Application) -> list[Appeal]:
    return list(variances_of(application))


@register.simple_tag
def published_rulings(application: Application) -> list[Appeal]:
    return list(appeals_of(application).exclude(case__public_text=""))


@register.simple_tag
def appeal_procedure() -> Procedure:
    """Return the times to appeal, which the foot of a letter states."""
    return Procedure.current()


@register.filter
def at_most(text: str, words: int | None) -> str:
    """Cut a text to one paragraph of so many words, or with no limit keep it whole, line for line."""
    return truncatewords(text, words) if words else linebreaksbr(text)
