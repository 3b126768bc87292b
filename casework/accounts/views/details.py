"""Changing a name or an e-mail address: one's own, or anyone's by the clerk."""

from datetime import timedelta
from typing import Any

from allauth.account.models import EmailAddress
from django import forms
from django.conf import settings
from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.db.models import EmailField, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from casework.accounts.access import PUBLIC, SIGNED_IN, SignedInRequest, allow
from casework.accounts.forms import DetailsForm
from casework.accounts.models import Role, User
from casework.accounts.staff import mark_email_verified
from casework.accounts.views.links import check_own_password, show_link
from casework.cases.kinds import subject_of
from casework.cases.locks import lock_calendar, lock_case
from casework.cases.models import Case, ConflictOfInterest
from casework.cases.status import refresh_status
from casework.exceptions import Refused
from casework.letters.outbox import has_mail_server, notify, readdress
from casework.pages import bind, form_page, page_of, search_words
from casework.people.changing import follow_account
from casework.village.models import OfficeChange, Village
from ordinance.names import NAMES

SALT, LINK_LIFETIME = "new e-mail address", timedelta(days=3)
EMAIL_TAKEN = "That address cannot be used for this account. Enter another."


def _is_taken(email: str, user: User) -> bool:
    return User.objects.filter(email__iexact=email).exclude(pk=user.pk).exists()


def _lock_cases_of(user: User) -> list[Case]:
    """Lock and return the cases to which this user is a party."""
    return [lock_case(pk) for pk in Case.objects.of_party(user).order_by("pk").values_list("pk", flat=True)]


def _send_confirmation_link(request: SignedInRequest, user: User, email: str, password: str) -> str:
    """Check the password of whoever asks, and send and return a link that confirms the new address."""
    if not (has_mail_server() or request.user.is_clerk):
        raise Refused(
            f"This portal cannot send e-mail yet. Ask the {NAMES.clerk} to change your address.", "email"
        )
    check_own_password(request, password)
    if _is_taken(email, user):
        raise Refused(EMAIL_TAKEN, "email")
    token = signing.dumps([user.pk, user.email, email, user.get_session_auth_hash()], salt=SALT)
    link = settings.PORTAL_URL + reverse("confirm_new_address", args=[token])
    body = (
        f"To use this address on the {Village.current()} storm water permit portal, open this link within "
        f"{LINK_LIFETIME.days} days:\n{link}\n\nIf you did not ask for this, do nothing."
    )
    notify([email], "Confirm your new e-mail address", body, secret=True)
    return link


def _details_page(request: SignedInRequest, user: User, then: str, **context: Any) -> HttpResponse:
    """Show and save the form for a user's name and address. `then` names the page to go to next."""

    def save(form: DetailsForm) -> HttpResponse:
        name, email = form.cleaned_data["name"], form.cleaned_data["email"].lower()
        changes = [f"renamed {name}"] * (name != user.name)
        if is_new := email != user.email.lower():
            # Outside the transaction, or a refusal would roll back the count of tries.
            link = _send_confirmation_link(request, user, email, form.cleaned_data["password"])
            changes.append(f"given a link to move to {email}")
        with transaction.atomic():
            if changes and (user.offices or user != request.user):
                text = f"The account of {user} was {' and '.join(changes)}."
                OfficeChange.objects.create(by=request.user, text=text)
            user.rename(name)
            user.save(update_fields=["name", "former_names"])
            for case in _lock_cases_of(user):
                refresh_status(case)
        if is_new and not has_mail_server():
            return show_link(request, user, link, f"move to {email}")
        waits = f" The address changes when the link that is being e-mailed to {email} is opened." * is_new
        messages.success(request, f"Saved.{waits}")
        return redirect(then)

    form = bind(request, DetailsForm, initial={"name": user.name, "email": user.email})
    return form_page(request, form, save, **context)


@allow(SIGNED_IN)
def own_details(request: SignedInRequest) -> HttpResponse:
    return _details_page(request, request.user, "account", title="Your name and e-mail address")


@allow(Role.CLERK)
def account_list(request: SignedInRequest) -> HttpResponse:
    """List everyone's accounts, for the clerk to search."""
    words = search_words(request)
    users = User.objects.filter(
        *(Q(name__icontains=word) | Q(email__icontains=word) for word in words.split()[:6]), is_active=True
    )
    return render(
        request, "casework/accounts/everyone.html", {"words": words, "page": page_of(request, users)}
    )


@allow(Role.CLERK)
def account_details(request: SignedInRequest, pk: int) -> HttpResponse:
    """Let the clerk change someone's name or e-mail address."""
    user = get_object_or_404(User, pk=pk, is_active=True)
    intro = (
        "Do this only if they asked you in person, or you have called them back at a number that you know."
    )
    return _details_page(request, user, "accounts", title=f"The account of {user}", intro=intro)


@transaction.atomic
def _change_email(user: User, email: str) -> None:
    """Change a user's e-mail address, on their account and on their cases, and tell the old address."""
    lock_calendar()
    Village.lock()
    if _is_taken(email, user):
        raise Refused(EMAIL_TAKEN)
    old_email, user.email = user.email, email
    user.save(update_fields=["email"])
    EmailAddress.objects.filter(user=user).delete()
    mark_email_verified(user)
    # A new address frees nobody from a conflict of interest.
    for conflict in ConflictOfInterest.objects.filter(identifier=old_email.lower()):
        ConflictOfInterest.objects.get_or_create(
            case_id=conflict.case_id,
            identifier=email,
            defaults={"named_as": conflict.named_as, "cleared": conflict.cleared},
        )
    for case in _lock_cases_of(user):
        subject = subject_of(case)
        for field in subject._meta.concrete_fields:  # where its letters go
            if (
                isinstance(field, EmailField)
                and field.value_from_object(subject).lower() == old_email.lower()
            ):
                type(subject)._default_manager.filter(pk=subject.pk).update(**{field.name: email})
        readdress(case, old_email, email)
    follow_account(user, old_email)
    body = f"Your account now uses {email}. If you did not ask for this, tell the {NAMES.clerk} at once."
    notify([old_email], "Your e-mail address was changed", body)


def _read_link(token: str) -> tuple[User, str] | None:
    """Return the user and the new address that a link names, or None if the link is no good.

    A link works once, and not after the password has changed."""
    try:
        pk, old_email, email, auth_hash = signing.loads(token, salt=SALT, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=pk, email=old_email, is_active=True).first()
    return (user, email) if user and user.get_session_auth_hash() == auth_hash else None


@allow(PUBLIC)
def confirm_new_address(request: HttpRequest, token: str) -> HttpResponse:
    if (change := _read_link(token)) is None:
        messages.warning(request, "That link has been used or is too old. Sign in to see your address.")
        return redirect("home")
    user, email = change

    def save(form: forms.Form) -> HttpResponse:
        _change_email(user, email)
        messages.success(request, f"From now on, sign in with {email}.")
        return redirect("home")

    intro = f"Notices will go to {email}, and you will sign in with it."
    return form_page(
        request,
        bind(request, forms.Form),
        save,
        title="Use this e-mail address",
        intro=intro,
        button="Use it",
    )
