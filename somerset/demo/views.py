"""The pages that only a demo has: its roles, signing in as one, its things to try and its mail."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from casework.accounts.access import PUBLIC, allow
from casework.accounts.models import User
from casework.letters.models import OutboxMessage
from casework.pages import page_of
from casework.village.models import Village
from somerset.demo.making import making
from somerset.demo.people import PEOPLE
from somerset.demo.tours import TOURS
from somerset.views import home

View = Callable[..., HttpResponse]


def demo_only(view: View) -> View:
    """Open a view to everyone in the demo. A live portal has no such page."""

    @wraps(view)
    def guarded(request: HttpRequest, **named: Any) -> HttpResponse:
        if not Village.current().is_demo:
            raise Http404
        return view(request, **named)

    return allow(PUBLIC)(guarded)


@demo_only
def roles(request: HttpRequest) -> HttpResponse:
    return render(request, "somerset/demo/roles_page.html")


@demo_only
def progress(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"percent": making.percent, "done": not making.is_under_way})


@demo_only
def thing_to_try(request: HttpRequest, handle: str, number: int) -> HttpResponse:
    """Lead to the page of one of a role's things to try, which has its own rule of access."""
    if handle not in TOURS or not 1 <= number <= len(TOURS[handle].things):
        raise Http404
    if url := TOURS[handle].things[number - 1].url():
        return redirect(url)
    messages.warning(request, "That sample case has been changed since the demo was made. Try another.")
    return redirect("demo_roles")


@demo_only
@require_POST
def sign_in(request: HttpRequest, handle: str) -> HttpResponse:
    """Sign in as a sample person, and go to the thing that they chose to try, or else to their own work."""
    emails = [person.email for person in PEOPLE if person.handle == handle]
    login(request, get_object_or_404(User, email__in=emails, is_active=True))
    if (number := request.POST.get("try", "")) in ("1", "2", "3"):
        return redirect("demo_try", handle, number)
    return redirect(f"{home(request)['Location']}?tour=open")


@demo_only
def mail(request: HttpRequest) -> HttpResponse:
    """Show the e-mail that the demo would have sent, so that a visitor can follow a sign-up link."""
    notices = (
        OutboxMessage.objects.filter(withdrawn__isnull=True)
        .select_related("letter")
        .defer("letter__html")
        .reverse()
    )
    if to := request.GET.get("to", "").strip().replace("\0", ""):
        notices = notices.filter(to__icontains=to)
    return render(request, "somerset/demo/mail.html", {"page": page_of(request, notices, 25), "to": to})
