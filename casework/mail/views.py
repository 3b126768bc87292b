"""The office's page of undelivered mail, and its test of the mail server."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import COUNTER
from casework.letters.models import undelivered
from casework.letters.outbox import FOLDER
from casework.localtime import now
from casework.mail.delivery import SMTP, backend, email_to
from casework.mail.smtp_errors import in_words
from casework.pages import page_of
from casework.village.models import OfficeChange, Village


@allow(*COUNTER)
def undelivered_mail(request: SignedInRequest) -> HttpResponse:
    context = {
        "page": page_of(request, undelivered(request.user)),
        "has_server": backend(Village.current()) == SMTP,
    }
    return render(request, "casework/mail/undelivered.html", context)


@allow(*COUNTER)
@require_POST
@transaction.atomic
def retry_or_give_up(request: SignedInRequest, pk: int) -> HttpResponse:
    """Try an undelivered e-mail again now, or stop trying."""
    message = get_object_or_404(undelivered(request.user), pk=pk)
    if "give_up" in request.POST:
        message.try_at = None
        OfficeChange.objects.create(
            by=request.user, text=f"Stopped trying to send an e-mail to {message.to}."
        )
        messages.success(request, "The portal has stopped trying. Reach this person another way.")
    else:
        message.try_at = now()
        messages.success(request, "The portal will try again within a minute.")
    message.refused = False
    message.save(update_fields=["try_at", "refused"])
    return redirect("undelivered")


@allow(*COUNTER)
@require_POST
def send_test(request: SignedInRequest) -> HttpResponse:
    """Send the user a test e-mail. It skips the outbox, so that the page can say what the server answered."""
    village, to = Village.current(), request.user.email
    if backend(village) == FOLDER:
        messages.warning(request, "No test was sent, because this portal has no mail server.")
        return redirect("undelivered")
    body = (
        "This test came from the storm water permit portal. If it went to your junk folder, so will letters."
    )
    try:
        email_to(to, "A test from the permit portal", body, village).send()
    except (OSError, ValueError) as error:
        messages.error(request, f"The test was not sent. {in_words(error)} Tell whoever runs the portal.")
    else:
        messages.success(request, f"The mail server took a test for {to}. Check your inbox and junk folder.")
    return redirect("undelivered")
