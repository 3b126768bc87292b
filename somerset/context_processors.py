"""What every page shows around its content."""

from collections.abc import Iterator
from datetime import timedelta
from functools import cache
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import reverse

from casework.accounts.models import COUNTER, OFFICE, STAFF, Role, User
from casework.cases.models import Party
from casework.deadlines.closures import unconfirmed_years
from casework.disk import has_room
from casework.letters.models import any_undelivered_message, undelivered
from casework.letters.outbox import has_mail_server
from casework.localtime import today
from casework.query_cache import query_cache
from casework.village.models import Village
from casework.words import counted, day
from ordinance.names import NAMES
from somerset.health import clocks_stopped

LINK_IS_TOLD_FOR = timedelta(days=30)
NAVIGATION = (
    ("Next meeting", "next_meeting", (Role.COMMISSION,)),
    ("Your work", "work", OFFICE),
    ("All cases", "all_applications", STAFF),
    ("Appeals", "docket", (Role.COMMISSION, *COUNTER)),
    ("Map", "map", STAFF),
    ("Ponds", "ponds", STAFF),
    ("Reports", "reports", OFFICE),
    ("Office", "office", OFFICE),
    ("Your applications", "my_applications", (Role.APPLICANT,)),
)


class Banner(NamedTuple):
    """A warning at the top of a page, with any link to where it can be put right."""

    text: str
    link_text: str = ""
    url: str = ""


@cache
def _navigation(user_roles: frozenset[Role]) -> list[tuple[str, str]]:
    return [(title, reverse(name)) for title, name, roles in NAVIGATION if user_roles & set(roles)]


def _menu_roles(user: User) -> frozenset[Role]:
    """Return the roles whose pages are in this user's menu. Staff are applicants once they have a case."""
    is_applicant = not user.offices or Party.objects.filter(user=user).exists()
    return frozenset(user.roles if is_applicant else user.offices)


def _warnings(user: User, village: Village) -> Iterator[Banner]:
    """Yield what this member of staff should know is wrong with the portal or its setup."""
    if clocks_stopped(village):
        yield Banner(
            "The clocks have stopped or hit an error, so reminders and mail may not be going out. Tell "
            "whoever runs the portal."
        )
    if not has_room():
        yield Banner(
            "The portal's disk is nearly full, and soon nothing can be saved. Tell whoever runs the portal."
        )
    at_counter = bool(user.roles & set(COUNTER))
    if any_undelivered_message() and (failing := undelivered(user).count()):
        yield Banner(
            f"{counted(failing, 'e-mail')} could not be sent.",
            "See what failed",
            reverse("undelivered") if at_counter else "",
        )
    if not at_counter:
        return
    if not has_mail_server():
        yield Banner(
            "No mail server is set up, so no e-mail reaches anyone, sign-up links included. Mail every "
            "letter yourself.",
            "Connect the Village's mailbox",
            reverse("mailbox"),
        )
    if not village.address:
        yield Banner(
            "Letters have no return address until the clerk enters the Village's details.",
            "Open the office pages",
            reverse("office"),
        )
    if years := unconfirmed_years():
        text = (
            f"The clerk has not confirmed the office calendar for {' or '.join(map(str, years))}. "
            "Deadlines depend on it."
        )
        yield Banner(text, "Check the calendar", reverse("calendar", args=[years[0]]))


def _link_warning(user: User) -> list[Banner]:
    """Return the warning that the clerk had a way into this user's account. Nobody can dismiss it."""
    if not user.link_shown_on or today() > user.link_shown_on + LINK_IS_TOLD_FOR:
        return []
    text = (
        f"On {day(user.link_shown_on)} the {NAMES.clerk} was given a link that opens your account. If it was "
        f"not handed to you, change your password and tell the {NAMES.president}."
    )
    return [Banner(text)]


def _is_for_staff(request: HttpRequest) -> bool:
    """Return whether only staff may open this page.

    A member of staff can be an applicant too, and sees none of the office's warnings on those pages."""
    allowed: frozenset[str] = getattr(
        request.resolver_match and request.resolver_match.func, "allowed", frozenset()
    )
    return bool(allowed) and allowed <= set(STAFF)


@query_cache()
def page_frame(request: HttpRequest) -> dict[str, Any]:
    """Add the Village's details, the user's navigation and any warnings to a template's context."""
    village, user = Village.current(), getattr(request, "user", None)
    request.village = village  # type: ignore[attr-defined]  # for the content security policy
    if not isinstance(user, User):
        return {"village": village, "has_mail_server": has_mail_server}
    of_the_office = _warnings(user, village) if user.offices and _is_for_staff(request) else ()
    return {
        "village": village,
        "has_mail_server": has_mail_server,
        "navigation": _navigation(_menu_roles(user)),
        "warnings": [*_link_warning(user), *of_the_office],
    }
