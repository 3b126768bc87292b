"""Granting and taking away Village roles."""

from collections.abc import Collection
from typing import Any

from allauth.account.forms import default_token_generator
from allauth.account.models import EmailAddress
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.db import transaction
from django.urls import reverse

from casework.accounts.models import STAFF, Role, User
from casework.cases.reassignment import hand_on
from casework.exceptions import Refused
from casework.letters.outbox import notify
from casework.village.models import OfficeChange, Village
from ordinance.names import NAMES


def mark_email_verified(user: User) -> None:
    """Mark a user's e-mail address as verified, with no link to open."""
    EmailAddress.objects.update_or_create(
        user=user, email=user.email, defaults={"verified": True, "primary": True}
    )


@transaction.atomic
def set_roles(
    by: User | None,
    *,
    email: str,
    name: str,
    roles: Collection[str],
    license_number: str = "",
    hand_to: User | None = None,
) -> User:
    """Give the account with this address exactly these staff roles, making the account if need be.

    Someone new is invited to choose a password. The cases of someone left with no role are handed on."""
    Village.lock()  # two clerks must not remove each other at once
    user, _ = User.objects.get_or_create(email=email.lower())
    former_offices = user.offices
    user.rename(name)
    user.license_number = license_number
    for role in STAFF:
        setattr(user, f"is_{role}", role in roles)
    unconfirmed = not EmailAddress.objects.filter(user=user, verified=True).exists()
    if unconfirmed:
        # Anyone could have signed up with this address; only its owner may inherit the role.
        user.set_unusable_password()
    user.save()
    if not User.objects.holding(Role.CLERK).exists():
        raise Refused(f"Someone must stay {NAMES.clerk}, or nobody could manage staff accounts.", "roles")
    if not user.offices:
        hand_on(by, user, former_offices, hand_to)
    offices = ", ".join(role.label for role in user.offices) or "none"
    OfficeChange.objects.create(by=by, text=f"Roles of {name} ({user.email}) set to: {offices}.")
    if unconfirmed and by and roles:
        mark_email_verified(user)
        _invite(user, offices)
    return user


@transaction.atomic
def pass_address_on(by: User, holder: User, **successor: Any) -> User:
    """Give an office's e-mail address to a new person, and return their account.

    The old account is closed, and keeps its name on all that it did."""
    Village.lock()
    former_offices, email = holder.offices, holder.email
    holder.email, holder.is_active = f"former-{holder.pk}@account.invalid", False
    for role in STAFF:
        setattr(holder, f"is_{role}", False)
    holder.save()
    EmailAddress.objects.filter(user=holder).delete()
    OfficeChange.objects.create(
        by=by, text=f"The account of {holder} was closed, and its address {email} passed on."
    )
    user = set_roles(by, **successor)
    hand_on(by, holder, former_offices, user)
    return user


def password_link(user: User) -> str:
    """Return a link at which this user can choose a password, once."""
    key = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return settings.PORTAL_URL + reverse("account_reset_password_from_key", kwargs=key)


def _invite(user: User, offices: str) -> None:
    body = (
        f"You have a staff account on the {Village.current()} storm water permit portal, as: {offices}.\n\n"
        f"Choose your password within 3 days:\n{password_link(user)}\n\n"
        'After that, use "Forgot your password?" on the sign-in page.'
    )
    notify([user.email], "Choose a password for your staff account", body, secret=True)
