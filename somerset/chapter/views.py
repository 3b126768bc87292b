"""The Chapter's pages, and the clerk's page for its official text."""

import re

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from casework.accounts.access import PUBLIC, SignedInRequest, allow
from casework.accounts.models import Role, User
from casework.cases.models import Audience
from casework.documents.views import download
from casework.editions.links import asked_for
from casework.village.models import OfficeChange
from casework.village.settings import setting
from somerset.chapter.amendments import amendments_on, names_under, stated
from somerset.chapter.forms import OfficialTextForm
from somerset.chapter.paragraphs import paragraphs, paragraphs_under, readings_on
from somerset.models import OfficialText

LONGEST_CITATION = 40


@allow(PUBLIC)
def chapter(request: HttpRequest, citation: str = "") -> HttpResponse:
    """Show the Chapter in plain words: all of it, or one citation with the portal's readings of it."""
    shown, citation = asked_for(request), citation[:LONGEST_CITATION]
    rows = paragraphs_under(citation, shown.edition) if citation else paragraphs(shown.edition)
    if not rows:
        raise Http404
    context = {
        "citation": citation and "".join(re.findall(r"[\w().-]", citation)),
        "paragraphs": rows,
        "readings": readings_on(citation, shown.edition) if citation else [],
        "figures": stated(names_under(citation), shown.edition) if citation else [],
        "amendments": amendments_on(citation, shown),
        "shown_edition": shown,
        "official": OfficialText.current(),
    }
    return render(request, "somerset/chapter/chapter.html", context)


@allow(PUBLIC)
def official_file(request: HttpRequest) -> FileResponse:
    """Send the PDF of the Chapter's official text, if the clerk has uploaded one."""
    if (document := OfficialText.current().document) is None:
        raise Http404
    return download(document)


@setting(
    "official-text",
    "The Chapter's official text",
    by=(Role.CLERK,),
    form=OfficialTextForm,
    start=lambda: {"initial": {"url": OfficialText.current().url}},
)
def save_official_text(by: User, form: OfficialTextForm) -> str:
    official, answers = OfficialText.current(), form.cleaned_data
    if document := answers["document"]:
        document.audience = Audience.RECORD
        document.save()
        official.document = document
    elif answers["no_document"]:
        official.document = None
    official.url = answers["url"]
    official.save()
    OfficeChange.objects.create(by=by, text="The Chapter's official text was changed.")
    return "Saved. Anyone can reach it from the pages that explain the Chapter."


@allow(Role.CLERK)
def official_text(request: SignedInRequest) -> HttpResponse:
    """Show the form where the clerk links to the official text or uploads it."""
    return save_official_text.page(request, "office")
