"""Template tags that link a finding or a figure to the sheet or page that it came from."""

import re
from urllib.parse import urlencode

from django import template
from django.urls import reverse
from django.utils.html import format_html

from casework.cases.models import Document
from drawings.sheets import MOST_SHEETS
from permits.plans.import_suggestions import files_in_view
from permits.plans.models import FigureSource
from standards.findings import Finding

register = template.Library()


@register.simple_tag(takes_context=True)
def sheet_link(context: template.Context, finding: Finding) -> str:
    """Link to the sheet on which the applicant says that the finding's pond or device is drawn."""
    if not (case := context.get("case")):
        return ""
    shown_on = (context.get("subject") or case.application).shown_on
    named = (name for name in shown_on if re.match(rf"{re.escape(name)}($|[,:]| \()", finding.subject))
    if (name := max(named, key=len, default=None)) is None:
        return ""
    url = f"{reverse('sheet_showing', args=[case.pk])}?{urlencode({'name': name})}"
    return format_html('<p class="minor"><a href="{}">See {} on its sheet</a></p>', url, name)


def _pages_read(context: template.Context) -> dict[tuple[str, str], tuple[Document, int]]:
    """Return the file and page of each figure that was read from a file that this reader may open."""
    case, request = context["case"], context["request"]
    sources = list(FigureSource.objects.filter(application__case=case))
    in_view = files_in_view(case.application, case.roles_of(request.user)) if sources else ()
    documents = {document.sha256: document for document in in_view}
    return {
        (place, value): (documents[source.sha256], page)
        for source in sources
        if source.sha256 in documents
        for place, (value, page) in source.pages.items()
        if page <= MOST_SHEETS
    }


@register.simple_tag(takes_context=True)
def page_link(context: template.Context, place: str, value: str) -> str:
    """Link to the report's page from which a figure was read, if the figure still has that value."""
    if not (context.get("case") and (request := context.get("request"))):
        return ""
    if not hasattr(request, "pages_read"):  # a page can ask hundreds of times
        request.pages_read = _pages_read(context)
    if (source := request.pages_read.get((place, value))) is None:
        return ""
    document, page = source
    url = reverse("sheet", args=[document.pk, page])
    return format_html(
        '<a class="minor" href="{}">Page {}<span class="usa-sr-only"> of {}</span></a>', url, page, document
    )
