"""With no mail server, the clerk hands over the links that only an e-mail would carry."""

from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.cache import add_never_cache_headers

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.forms import OwnPasswordForm
from casework.accounts.models import Role, User
from casework.accounts.staff import mark_email_verified, password_link
from casework.exceptions import Refused
from casework.letters.outbox import has_mail_server
from casework.localtime import today
from casework.pages import bind, form_page
from casework.village.models import OfficeChange


def check_own_password(request: SignedInRequest, password: str) -> None:
    """Refuse unless this is the password of whoever asks. Tries are counted, so call it outside a
    transaction."""
    if not ratelimit.consume(request, action="manage_email"):
        raise Refused("That was too many tries. Wait a minute, and try again.")
    if not request.user.check_password(password):
        raise Refused("Enter your own password.", "password")


def show_link(request: SignedInRequest, user: User, link: str, purpose: str) -> HttpResponse:
    """Show the clerk someone's link this once, and record that where the office and its owner see it."""
    assert request.user.is_clerk
    if user != request.user:
        User.objects.filter(pk=user.pk).update(link_shown_on=today())
    text = f"The link for {user} ({user.email}) to {purpose} was shown to the clerk, to hand over."
    OfficeChange.objects.create(by=request.user, text=text)
    page = render(request, "casework/accounts/link.html", {"person": user, "link": link, "purpose": purpose})
    add_never_cache_headers(page)
    return page


@allow(Role.CLERK)
def get_password_link(request: SignedInRequest, pk: int) -> HttpResponse:
    """Give the clerk a link for someone who cannot get one by e-mail, to start or to get back in."""
    user = get_object_or_404(User, pk=pk, is_active=True)
    if has_mail_server():
        raise Http404

    def save(form: OwnPasswordForm) -> HttpResponse:
        check_own_password(request, form.cleaned_data["password"])
        with transaction.atomic():
            if not EmailAddress.objects.filter(user=user, verified=True).exists():
                user.set_unusable_password()  # anyone could have signed up with this address
                user.save(update_fields=["password"])
                mark_email_verified(user)
            return show_link(request, user, password_link(user), "choose a password")

    intro = (
        f"Whoever has the link can sign in as {user.email}. Do this only if they asked you in person, or you "
        "have called them back at a number that you know. Their pages will say that you were given it."
    )
    form = bind(request, OwnPasswordForm)
    return form_page(
        request, form, save, title=f"Get a password link for {user}", intro=intro, button="Show it"
    )
