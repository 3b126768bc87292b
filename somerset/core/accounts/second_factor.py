"""Staff sign in with a code from their phone as well as a password."""

from typing import Any

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin

from somerset.core.accounts.access import PUBLIC
from somerset.core.accounts.models import User
from somerset.core.localtime import today
from somerset.core.notices.outbox import notify
from somerset.core.village.models import OfficeChange, Village

ON_THE_WAY = ("mfa_activate_totp", "account_reauthenticate")


def lacks_second_factor(user: User) -> bool:
    if not (settings.STAFF_SECOND_FACTOR and user.offices):
        return False
    return (
        not Authenticator.objects.filter(user=user, type=Authenticator.Type.TOTP).exists()
        and not Village.current().is_demo
    )


class SecondFactorMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        if PUBLIC in view.allowed or (
            request.resolver_match and request.resolver_match.url_name in ON_THE_WAY
        ):
            return None
        return (
            redirect("mfa_activate_totp")
            if isinstance(request.user, User) and lacks_second_factor(request.user)
            else None
        )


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
