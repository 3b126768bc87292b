"""Every call to Stripe. None may be made while a case is locked, since Stripe can be slow.

The library is imported late, because most portals never use it and it is slow to load."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django.conf import settings

from casework.exceptions import Refused
from casework.localtime import now
from casework.payments.statements import Statement, read_statement
from casework.village.models import Village

if TYPE_CHECKING:
    from stripe import StripeClient
    from stripe.checkout import Session

LEAST, MOST = Decimal("0.50"), Decimal("999999.99")  # that Stripe takes in one payment
OPEN_FOR = timedelta(hours=1)
EVENTS = (
    "checkout.session.completed",
    "checkout.session.expired",
    "checkout.session.async_payment_succeeded",
    "checkout.session.async_payment_failed",
    "charge.dispute.funds_withdrawn",
    "charge.dispute.funds_reinstated",
    "refund.created",
    "refund.updated",
    "refund.failed",
)


class StripeFailed(Refused):
    """Stripe did not do what was asked. The message is never Stripe's own, which can quote the key."""


class Unreachable(StripeFailed):
    """No other call would fare better just now."""


@contextmanager
def _client(key: str) -> Iterator[StripeClient]:
    """Yield the library's client, and turn each of its errors into `StripeFailed`."""
    if Village.current().is_demo or not settings.STRIPE_API_URL:
        raise Unreachable("This portal is a demonstration, so it never contacts Stripe.")
    if not key:
        raise Unreachable("The portal has no key for Stripe that it can read.")
    import stripe

    stripe.enable_telemetry = False  # which would keep a file in the home folder
    http = stripe.RequestsClient(timeout=settings.STRIPE_TIMEOUT)
    try:
        yield stripe.StripeClient(
            key, base_addresses={"api": settings.STRIPE_API_URL}, max_network_retries=0, http_client=http
        )
    except stripe.AuthenticationError:
        raise Unreachable("Stripe does not accept the key.") from None
    except stripe.PermissionError:
        raise Unreachable("The key lacks a permission that the portal needs.") from None
    except stripe.InvalidRequestError as error:
        about = ", ".join(filter(None, [error.code, error.param, error.request_id]))
        raise StripeFailed(f"Stripe turned down the request ({about or error.http_status}).") from None
    except stripe.StripeError:
        raise Unreachable("Stripe is not answering.") from None
    finally:
        http.close()


def open_session(
    key: str, *, amount: Decimal, title: str, back_to: str, reference: str = "", email: str = ""
) -> Session:
    """Have Stripe make a page on which exactly this amount can be paid. `back_to` is a path in the portal."""
    price: Any = {"currency": "usd", "unit_amount": int(amount * 100), "product_data": {"name": title}}
    payer: Any = {"client_reference_id": reference, "customer_email": email} if email else {}
    with _client(key) as client:
        return client.v1.checkout.sessions.create(
            {
                "mode": "payment",
                "submit_type": "pay",
                "allowed_payment_method_types": ["card", "us_bank_account"],
                "adaptive_pricing": {"enabled": False},
                "line_items": [{"quantity": 1, "price_data": price}],
                "payment_intent_data": {"description": title},
                "expires_at": int((now() + OPEN_FOR).timestamp()),
                "success_url": settings.PORTAL_URL + back_to,
                "cancel_url": settings.PORTAL_URL + back_to,
            }
            | payer
        )


def expire_session(key: str, session_id: str) -> None:
    """Close a session's page. Stripe turns this down if the session was paid or has already expired."""
    with _client(key) as client:
        client.v1.checkout.sessions.expire(session_id)


def fetch_statement(key: str, session_id: str) -> Statement:
    """Ask Stripe for all that has happened to a session's money."""
    expand = ["payment_intent.latest_charge.failure_balance_transaction"]
    with _client(key) as client:
        session = client.v1.checkout.sessions.retrieve(session_id, {"expand": expand}).to_dict()
        payment, refunds, disputes = session["payment_intent"], [], []
        if payment and payment["status"] == "succeeded":
            its: Any = {"payment_intent": payment["id"], "limit": 100}
            listed = client.v1.refunds.list(its | {"expand": ["data.failure_balance_transaction"]})
            refunds = [refund.to_dict() for refund in listed.auto_paging_iter()]
            disputes = [dispute.to_dict() for dispute in client.v1.disputes.list(its).auto_paging_iter()]
    return read_statement(session, refunds, disputes)


def check_key(key: str) -> list[str]:
    """Make each kind of call that a payment needs, moving no money. Return the ways to pay that Stripe
    would offer."""
    session = open_session(key, amount=Decimal(200), title="A check of the portal's key", back_to="/")
    expire_session(key, session.id)
    fetch_statement(key, session.id)
    with _client(key) as client:
        client.v1.payment_intents.list({"limit": 1})
        client.v1.charges.list({"limit": 1})
        client.v1.balance_transactions.list({"limit": 1})
        client.v1.refunds.list({"limit": 1})
        client.v1.disputes.list({"limit": 1})
    return list(session.payment_method_types)


def signed_event(body: bytes, signature: str, secret: str) -> dict[str, Any] | None:
    """Return a webhook's event, or None unless Stripe signed it within the last five minutes."""
    import stripe

    try:
        stripe.WebhookSignature.verify_header(body, signature, secret, stripe.Webhook.DEFAULT_TOLERANCE)
        event = json.loads(body)
    except (stripe.SignatureVerificationError, ValueError, TypeError):  # the last: it is not ASCII
        return None
    return event if isinstance(event, dict) else None
