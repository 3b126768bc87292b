"""The manual's pages, its search and its pictures."""

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control

from casework.accounts.access import PUBLIC, allow
from casework.editions.links import asked_for
from casework.pages import search_words
from somerset.help import manual
from somerset.help.search import search


@allow(PUBLIC)
def help_page(request: HttpRequest, name: str = manual.CONTENTS) -> HttpResponse:
    """Show a page of the manual, or its contents, or what it has on a question."""
    if name not in (manual.CONTENTS, *manual.page_names()):
        raise Http404
    shown = asked_for(request)
    if question := search_words(request):
        results = search(question, shown.edition, shown.query)
        found = {"question": question, "results": results, "shown_edition": shown}
        return render(request, "somerset/help/results.html", found)
    page = manual.page(name, shown.edition, shown.query)
    context = {"manual": page, "is_contents": name == manual.CONTENTS, "shown_edition": shown}
    return render(request, "somerset/help/page.html", context)


@allow(PUBLIC)
@cache_control(max_age=3600)
def help_picture(request: HttpRequest, name: str) -> FileResponse:
    pictures = {path.stem: path for path in (manual.FOLDER / "images").glob("*.png")}
    if name not in pictures:
        raise Http404
    return FileResponse(pictures[name].open("rb"))
