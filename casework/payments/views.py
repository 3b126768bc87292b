"""Going to Stripe to pay, coming back, and Stripe's webhook."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from casework.accounts.access import PUBLIC, SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import COUNTER, Role
from casework.cases.views import find_case
from casework.exceptions import Refused
from casework.localtime import now
from casework.payments import gateway
from casework.payments.checkouts import begin_checkout
from casework.payments.lookups import look_up
from casework.payments.models import Checkout, StripeAccount
from casework.payments.queries import balance_url, has_account
from casework.words import money
from ordinance.names import NAMES

State = Checkout.State
OUTCOMES = {
    State.OPEN: (messages.INFO, "Nothing has been paid. Stripe's page was left before the end."),
    State.EXPIRED: (messages.INFO, "Nothing was paid, and that page at Stripe has closed."),
    State.VERIFYING: (
        messages.INFO,
        "Nothing has been paid yet. Stripe will e-mail the steps to verify the bank account, and the payment "
        "counts from the day that it then goes to the bank.",
    ),
    State.CLEARING: (messages.SUCCESS, "The payment of {} has gone to the bank, which takes a few days."),
    State.PAID: (messages.SUCCESS, "Stripe confirms the payment of {}."),
    State.FAILED: (messages.ERROR, "The bank payment of {} failed."),
}


@allow(SIGNED_IN)
def pay_online(request: SignedInRequest, pk: int, account: str) -> HttpResponse:
    """Send a party on to Stripe's page.

    A redirect from a form would be stopped by the content security policy's `form-action`, so this answers
    with a page that leads on at once. That holds for a Village's own domain at Stripe too."""
    case, roles = find_case(request, pk)
    if not has_account(case, account):
        raise Http404
    if Role.APPLICANT not in roles:
        raise PermissionDenied
    if request.method != "POST":
        return redirect(balance_url(case))
    try:
        checkout = begin_checkout(case, account, request.user)
    except gateway.StripeFailed:
        messages.error(request, "Online payment is not working just now. Try later, or pay another way.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        context = {"title": "Pay online", "case": case, "checkout": checkout}
        response = render(request, "casework/payments/leaving.html", context)
        response["Refresh"] = f"0; url={checkout.url}"
        return response
    return redirect(balance_url(case))


@allow(SIGNED_IN)
def back_from_stripe(request: SignedInRequest, pk: int, token: UUID) -> HttpResponse:
    """Ask Stripe how a checkout ended, and say so. Coming back proves nothing by itself."""
    case, roles = find_case(request, pk)
    checkout = get_object_or_404(case.checkouts, token=token)
    if not roles & {Role.APPLICANT, *COUNTER}:
        raise PermissionDenied
    try:
        look_up(checkout)
    except gateway.StripeFailed as failure:
        why = "Stripe has not yet said how it ended." if Role.APPLICANT in roles else str(failure)
        messages.warning(
            request, f"{why} If the payment was made, do not pay again: the portal keeps asking."
        )
    else:
        level, words = OUTCOMES[State(checkout.state)]
        messages.add_message(request, level, words.format(money(checkout.amount)))
        if checkout.discrepancies.filter(settled_on=None).exists():
            messages.warning(
                request, f"The {NAMES.clerk} must look into it, and has been told. Do not pay again."
            )
    return redirect(balance_url(case))


def _checkout_named_in(event: dict[str, Any]) -> Checkout | None:
    about = event.get("data", {}).get("object", {})
    named = Q(session_id=str(about.get("id"))) | Q(payment_id=str(about.get("payment_intent")))
    return Checkout.objects.filter(named).first()


@allow(PUBLIC)
@csrf_exempt
@require_POST
def webhook(request: HttpRequest) -> HttpResponse:
    """Take a signed event as a reason to look its checkout up. Nothing else in it is believed, so its age,
    order and version do not matter. The Village's other payments at Stripe are ignored."""
    signature = request.headers.get("Stripe-Signature", "")
    event = gateway.signed_event(request.body, signature, StripeAccount.current().signing_secret)
    if event is None:
        return HttpResponse("The signature is missing, wrong or too old.", "text/plain", 400)
    StripeAccount.objects.update(last_webhook_at=now())
    if checkout := _checkout_named_in(event):
        try:
            look_up(checkout)
        except gateway.StripeFailed:
            return HttpResponse("It could not be looked up. Send it again.", "text/plain", 503)
    return HttpResponse(status=200)
