"""Staff sign in with a code from their phone as well as a password."""

from typing import Any

from allauth.account.authentication import get_authentication_records
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.views import activate_totp
from django.conf import settings
from django.contrib.auth import logout
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin

from casework.accounts.access import PUBLIC, TOKEN, SignedInRequest
from casework.accounts.models import User
from casework.letters.outbox import notify
from casework.localtime import today
from casework.village.models import OfficeChange, Village
from ordinance.names import NAMES

PROVED = "second_factor"  # the session's key for the authenticator that gave its code
SETUP_PAGES = ("mfa_activate_totp", "account_reauthenticate")


def _authenticator_id(user: User) -> int | None:
    """Return the id of the user's authenticator app, if they have set one up."""
    pk: int | None = (
        Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP)
        .values_list("pk", flat=True)
        .first()
    )
    return pk


def _needs_second_factor(user: User) -> bool:
    return settings.STAFF_SECOND_FACTOR and bool(user.offices)


def lacks_second_factor(user: User) -> bool:
    """Say whether this user must set up a phone and has not. The demo asks nobody to."""
    return _needs_second_factor(user) and not _authenticator_id(user) and not Village.current().is_demo


def set_up_phone(request: SignedInRequest) -> HttpResponse:
    """Show allauth's page for setting up a phone. The code given there counts for this session."""
    had_phone, response = _authenticator_id(request.user), activate_totp(request)
    if not had_phone:
        request.session[PROVED] = _authenticator_id(request.user)
    return response


class SecondFactorMiddleware(MiddlewareMixin):
    """Keep staff out until their session has itself given a code.

    A session that was opened before the phone was set up is ended."""

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        if view.allowed & {PUBLIC, TOKEN} or not (
            isinstance(user := request.user, User) and _needs_second_factor(user)
        ):
            return None
        if (authenticator_id := _authenticator_id(user)) is None:
            is_setting_up = request.resolver_match and request.resolver_match.url_name in SETUP_PAGES
            return None if is_setting_up or Village.current().is_demo else redirect("mfa_activate_totp")
        if request.session.get(PROVED) != authenticator_id:
            used = [
                record["id"]
                for record in get_authentication_records(request, user)
                if record["method"] == "mfa"
            ]
            if not Authenticator.objects.filter(user=user, pk__in=used).exists():
                logout(request)
                return redirect_to_login(request.get_full_path())
            request.session[PROVED] = authenticator_id
        return None


@transaction.atomic
def reset_second_factor(user: User, by: User | None) -> None:
    """Remove a user's sign-in codes, revoke their tokens, and tell them."""
    Authenticator.objects.filter(user=user).delete()
    user.tokens.filter(revoked_on=None).update(revoked_on=today())  # the lost phone may hold them
    OfficeChange.objects.create(by=by, text=f"The second factor of {user} was reset.")
    notify(
        [user.email],
        "Your sign-in codes were reset",
        "Set up your phone again the next time you sign in. If you did not ask for this, tell the "
        f"{NAMES.clerk} at once.",
    )
