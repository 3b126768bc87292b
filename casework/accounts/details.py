"""Changing a name or an e-mail address: one's own, or anyone's by the clerk."""

from datetime import timedelta
from typing import Any

from allauth.account.models import EmailAddress
from allauth.core import ratelimit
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
from casework.accounts.staff import confirm_address
from casework.cases.kinds import subject_of
from casework.cases.locks import lock_case
from casework.cases.models import Case, ConflictOfInterest
from casework.cases.status import refresh_status
from casework.letters.outbox import notify, readdress
from casework.pages import Refused, bind, form_page, page_of, search_words
from casework.village.models import OfficeChange, Village

SALT, GOOD_FOR = "new e-mail address", timedelta(days=3)
TAKEN = "That address cannot be used for this account. Enter another."


def _is_taken(email: str, user: User) -> bool:
    return User.objects.filter(email__iexact=email).exclude(pk=user.pk).exists()


def _own_cases(user: User) -> list[Case]:
    return [lock_case(pk) for pk in Case.objects.of_party(user).order_by("pk").values_list("pk", flat=True)]


def _ask_to_confirm(request: SignedInRequest, user: User, email: str, password: str) -> None:
    if not ratelimit.consume(request, action="manage_email"):
        raise Refused("That was too many tries. Wait a minute, and try again.")
    if not request.user.check_password(password):
        raise Refused("Enter your own password.", "password")
    if _is_taken(email, user):
        raise Refused(TAKEN, "email")
    token = signing.dumps([user.pk, user.email, email, user.get_session_auth_hash()], salt=SALT)
    link = settings.PORTAL_URL + reverse("confirm_new_address", args=[token])
    body = (
        f"To use this address on the {Village.current()} storm water permit portal, open this link within "
        f"{GOOD_FOR.days} days:\n{link}\n\nIf you did not ask for this, do nothing."
    )
    notify([email], "Confirm your new e-mail address", body, secret=True)


def _details_page(request: SignedInRequest, user: User, then: str, **context: Any) -> HttpResponse:
    def save(form: DetailsForm) -> HttpResponse:
        name, email = form.cleaned_data["name"], form.cleaned_data["email"].lower()
        changes = [f"renamed {name}"] * (name != user.name)
        if is_new := email != user.email.lower():
            # Outside the transaction, or a refusal would roll back the count of tries.
            _ask_to_confirm(request, user, email, form.cleaned_data["password"])
            changes.append(f"sent a link to move to {email}")
        with transaction.atomic():
            if changes and (user.offices or user != request.user):
                text = f"The account of {user} was {' and '.join(changes)}."
                OfficeChange.objects.create(by=request.user, text=text)
            user.rename(name)
            user.save(update_fields=["name", "former_names"])
            for case in _own_cases(user):
                refresh_status(case)
        waits = f" The address changes when the link that was sent to {email} is opened." * is_new
        messages.success(request, f"Saved.{waits}")
        return redirect(then)

    form = bind(request, DetailsForm, initial={"name": user.name, "email": user.email})
    return form_page(request, form, save, **context)


@allow(SIGNED_IN)
def own_details(request: SignedInRequest) -> HttpResponse:
    return _details_page(request, request.user, "account", title="Your name and e-mail address")


@allow(Role.CLERK)
def accounts(request: SignedInRequest) -> HttpResponse:
    words = search_words(request)
    found = User.objects.filter(
        *(Q(name__icontains=word) | Q(email__icontains=word) for word in words.split()[:6]), is_active=True
    )
    return render(
        request, "casework/accounts/everyone.html", {"words": words, "page": page_of(request, found)}
    )


@allow(Role.CLERK)
def details_of(request: SignedInRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk, is_active=True)
    intro = (
        "Do this only if they asked you in person, or you have called them back at a number that you know."
    )
    return _details_page(request, user, "accounts", title=f"The account of {user}", intro=intro)


@transaction.atomic
def _move(user: User, email: str) -> None:
    Village.lock()
    if _is_taken(email, user):
        raise Refused(TAKEN)
    was, user.email = user.email, email
    user.save(update_fields=["email"])
    EmailAddress.objects.filter(user=user).delete()
    confirm_address(user)
    for named in ConflictOfInterest.objects.filter(
        identifier=was.lower()
    ):  # a new address frees nobody from a case
        ConflictOfInterest.objects.get_or_create(
            case_id=named.case_id,
            identifier=email,
            defaults={"named_as": named.named_as, "cleared": named.cleared},
        )
    for case in _own_cases(user):
        subject = subject_of(case)
        for field in subject._meta.concrete_fields:  # where its letters go
            if isinstance(field, EmailField) and field.value_from_object(subject).lower() == was.lower():
                type(subject)._default_manager.filter(pk=subject.pk).update(**{field.name: email})
        readdress(case, was, email)
    body = f"Your account now uses {email}. If you did not ask for this, tell the Village Clerk at once."
    notify([was], "Your e-mail address was changed", body)


def _named_by(token: str) -> tuple[User, str] | None:
    """A link works once, and not after the password has changed."""
    try:
        pk, was, email, password = signing.loads(token, salt=SALT, max_age=GOOD_FOR)
    except signing.BadSignature:
        return None
    user = User.objects.filter(pk=pk, email=was, is_active=True).first()
    return (user, email) if user and user.get_session_auth_hash() == password else None


@allow(PUBLIC)
def confirm_new_address(request: HttpRequest, token: str) -> HttpResponse:
    if (named := _named_by(token)) is None:
        messages.warning(request, "That link has been used or is too old. Sign in to see your address.")
        return redirect("home")
    user, email = named

    def save(form: forms.Form) -> HttpResponse:
        _move(user, email)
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
