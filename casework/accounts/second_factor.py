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

PROVED = "second_factor"  # in the session
ON_THE_WAY = ("mfa_activate_totp", "account_reauthenticate")


def _phone(user: User) -> int | None:
    pk: int | None = (
        Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP)
        .values_list("pk", flat=True)
        .first()
    )
    return pk


def _covered(user: User) -> bool:
    return settings.STAFF_SECOND_FACTOR and bool(user.offices)


def lacks_second_factor(user: User) -> bool:
    return _covered(user) and not _phone(user) and not Village.current().is_demo


def set_up_phone(request: SignedInRequest) -> HttpResponse:
    had, response = _phone(request.user), activate_totp(request)
    if not had:
        request.session[PROVED] = _phone(request.user)
    return response


class SecondFactorMiddleware(MiddlewareMixin):
    """A session must itself have given a code. One that was opened before the phone was set up is ended."""

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        if view.allowed & {PUBLIC, TOKEN} or not (isinstance(user := request.user, User) and _covered(user)):
            return None
        if (phone := _phone(user)) is None:
            on_the_way = request.resolver_match and request.resolver_match.url_name in ON_THE_WAY
            return None if on_the_way or Village.current().is_demo else redirect("mfa_activate_totp")
        if request.session.get(PROVED) != phone:
            used = [
                each["id"] for each in get_authentication_records(request, user) if each["method"] == "mfa"
            ]
            if not Authenticator.objects.filter(user=user, pk__in=used).exists():
                logout(request)
                return redirect_to_login(request.get_full_path())
            request.session[PROVED] = phone
        return None


@transaction.atomic
def reset_second_factor(user: User, by: User | None) -> None:
    Authenticator.objects.filter(user=user).delete()
    user.tokens.filter(revoked_on=None).update(revoked_on=today())  # the lost phone may hold them
    OfficeChange.objects.create(by=by, text=f"The second factor of {user} was reset.")
    notify(
        [user.email],
        "Your sign-in codes were reset",
        "Set up your phone again the next time you sign in. If you did not ask for this, tell the Village "
        "Clerk at once.",
    )
