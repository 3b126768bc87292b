"""The page that the link on a letter opens, with its forms and its files."""

from contextlib import suppress
from typing import Any, NamedTuple

from allauth.core import ratelimit
from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from casework.accounts.access import PUBLIC, allow
from casework.accounts.models import Role
from casework.acts.forms import ActForm
from casework.acts.wrapper import Act, AlreadyDone, LinkHolder
from casework.cases.state_machine import STRUCK
from casework.cases.views import show_photograph
from casework.documents.views import download
from casework.exceptions import Refused
from casework.pages import bind, form_page
from casework.query_cache import query_cache
from casework.village.models import Village
from permits.applications.models import Application
from permits.inspections.acts.corrective_actions import report_correction
from permits.land.background import background_of
from permits.land.site_map import map_of
from permits.maintenance.acts.reports import submit_maintenance_report
from permits.maintenance.reply_links import read_reply_link
from permits.owners.acts.asking import ask_for_time, ask_question, name_successor
from permits.owners.holders import Holder, Share, holder_for
from permits.owners.page import OwnerPage

MOST_MB = 100  # of one sending, with all its photographs


class Errand(NamedTuple):
    """Something that an owner can send, in the words of their page."""

    act: Act[Application]
    title: str
    intro: str
    thanks: str


ERRANDS = {
    "done": Errand(
        report_correction,
        "Report it as done",
        "A photograph helps. The Village checks, and then closes it or says what is still needed.",
        "The Village has your report. It will check, and tell you what it finds.",
    ),
    "report": Errand(
        submit_maintenance_report,
        "Send a maintenance report",
        "It goes on the Village's record.",
        "The Village has your report. Thank you.",
    ),
    "question": Errand(
        ask_question,
        "Ask a question",
        "The Village will write back, and its answer will be on your page. If water is about to flood a home "
        "or a road, call instead.",
        "The Village has your question. It will write back, and its answer will be here too.",
    ),
    "time": Errand(
        ask_for_time,
        "Ask for more time",
        "The date stands unless the Village agrees to move it. It will write to you with its answer.",
        "The Village has your request. The date stands until it answers.",
    ),
    "successor": Errand(
        name_successor,
        "Say who has taken your place",
        "The Village will check this. Until it changes its record, its letters go where they do now.",
        "Thank you. The Village will check this. Until then, its letters go where they do now.",
    ),
}


def _share_of(token: str) -> Share | None:
    """Return what a link opens today, or None if it is mistyped or was made for a former owner."""
    link = read_reply_link(token)
    if not (link and link.is_current) or link.application.state == STRUCK:
        return None
    return holder_for(link.application, link.holder) or Share(link.application, link.holder, link.practices)


def _offered(share: Share) -> set[str]:
    """Return the names of the errands that this owner has now."""
    is_known = isinstance(share, Holder)
    offered = {
        "done": share.open_actions,
        "report": share.application.maintained_since and (share.practices or share.is_alone),
        "question": is_known,
        "time": is_known and share.owes_something,
        "successor": is_known,
    }
    return {name for name, is_offered in offered.items() if is_offered}


def _form_for(request: HttpRequest, share: Share, errand: Errand, item: str) -> ActForm[Application]:
    is_a_request = errand.act not in (report_correction, submit_maintenance_report)
    whose: dict[str, Any] = {"holder": share} if is_a_request else {}
    return bind(
        request, errand.act.form, subject=share.application, item=item, roles=[Role.APPLICANT], **whose
    )


def _errand_page(request: HttpRequest, token: str, share: Share, errand: Errand, item: str) -> HttpResponse:
    """Show an errand's form, and do its act in the owner's name."""
    for action, key in (("public_form", None), ("owner_page", str(share.application.pk))):
        if refused := ratelimit.consume_or_429(request, action=action, key=key):
            return refused
    is_too_large = sum(file.size or 0 for _, files in request.FILES.lists() for file in files) > MOST_MB << 20
    if is_too_large:
        request.FILES.clear()
    form = _form_for(request, share, errand, item)
    if is_too_large:
        form.add_error(None, f"Those files come to more than {MOST_MB} MB. Choose fewer, and send it again.")

    def still_theirs(application: Application) -> None:
        """Refuse if the practice passed to someone else while the case's lock was awaited."""
        now = _share_of(token)
        if now is None or now.practices != share.practices:
            raise Refused("The record of who is responsible has just changed. Open your page again.")

    def save(form: ActForm[Application]) -> HttpResponse:
        actor = LinkHolder(f"{share.person or 'The owner'}, through the link on a notice")
        inputs = form.cleaned_data
        if errand.act is submit_maintenance_report:
            inputs = inputs | {"practices": share.practices}
        with suppress(AlreadyDone):
            errand.act(share.application, actor, guard=still_theirs, confirmed=True, **inputs)
        messages.success(request, errand.thanks)
        return redirect(request.path)

    context = {"title": errand.title, "intro": errand.intro, "share": share, "page_url": request.path}
    return form_page(request, form, save, "permits/owners/form.html", **context)


@query_cache()
def _overview(request: HttpRequest, share: Share) -> HttpResponse:
    drawn = map_of(share.application.case.site, share.application, share.practices, closely=True)
    background = background_of(Village.current())
    context = {
        "share": share,
        "page": OwnerPage(share),
        "offered": _offered(share),
        "place": share.application.case.site.place,
        "map": drawn,
        "tiles": drawn and background and list(drawn["frame"].tiles(background.url, background.closest_zoom)),
        "credit": background and background.credit,
        "page_url": request.path,
    }
    response = render(request, "permits/owners/page.html", context)
    # A background's server asks who is using it. It is told the portal's name, and never the link.
    response["Referrer-Policy"] = "strict-origin"
    return response


@allow(PUBLIC)
@never_cache
def owner_page(request: HttpRequest, token: str) -> HttpResponse:
    """Show the owner's page, or the form that `do` names. With an `action` alone, that is reported done."""
    if (share := _share_of(token)) is None:
        is_ours = read_reply_link(token) is not None
        return render(
            request, "permits/owners/no_page.html", {"is_ours": is_ours}, status=200 if is_ours else 404
        )
    item = request.GET.get("action", "")
    name = request.GET.get("do") or ("done" if item else "report" if request.method == "POST" else "")
    is_theirs = name != "done" or item in (str(action.pk) for action in share.open_actions)
    if name in _offered(share) and is_theirs:
        response = _errand_page(request, token, share, ERRANDS[name], item)
    else:
        if request.method == "POST":
            messages.warning(request, "Nothing was sent, because that is no longer asked of you.")
        response = _overview(request, share)
    response["X-Robots-Tag"] = "noindex"
    return response


def _page_or_404(token: str) -> OwnerPage:
    if (share := _share_of(token)) is None:
        raise Http404
    return OwnerPage(share)


@allow(PUBLIC)
@never_cache
@query_cache()
def photograph(request: HttpRequest, token: str, pk: int) -> FileResponse:
    if (document := _page_or_404(token).photograph(pk)) is None:
        raise Http404
    return show_photograph(document)


@allow(PUBLIC)
@never_cache
def agreement(request: HttpRequest, token: str) -> FileResponse:
    if (document := _page_or_404(token).agreement["document"]) is None:
        raise Http404
    return download(document)
