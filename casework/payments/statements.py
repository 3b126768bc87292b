"""Reading Stripe's objects as a list of dated movements of money.

Each has a lasting key and Stripe's own day, so it is the same whenever and however often it is read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from typing import Any

from django.utils.timezone import get_default_timezone

from casework.localtime import today
from casework.payments.models import Checkout

StripeObject = dict[str, Any]
DECIDED_DISPUTES = ("won", "lost", "warning_closed", "prevented")


class Kind(Enum):
    """The value says what Stripe did, before an amount."""

    PAID = "received"
    RETURNED = "took back"  # the bank did not pay, or the payer disputed it
    REFUNDED = "refunded"
    REINSTATED = "gave the Village back"  # once a dispute was won
    NOT_REFUNDED = "could not deliver a refund of"


@dataclass(frozen=True)
class Movement:
    source: str  # the id of Stripe's object
    kind: Kind
    cents: int
    at: int | None  # Stripe's time, in seconds. None: it gives none
    reason: str = ""
    by_bank: bool = False

    @property
    def key(self) -> str:
        return f"{self.kind.name} {self.source}"

    @property
    def amount(self) -> Decimal:
        return Decimal(self.cents).scaleb(-2)

    @property
    def on(self) -> date:
        """Return the Village's day on which it happened, or today if Stripe does not say."""
        if self.at is None:
            return today()
        return min(datetime.fromtimestamp(self.at, get_default_timezone()).date(), today())


@dataclass(frozen=True)
class Statement:
    """Where one Checkout Session stands at Stripe."""

    state: Checkout.State
    payment_id: str = ""
    movements: tuple[Movement, ...] = ()  # the earliest first
    is_real: bool = True  # in dollars, and not in Stripe's test mode
    is_disputed: bool = False  # and not yet decided


def _of_refund(refund: StripeObject) -> Iterator[Movement]:
    yield Movement(refund["id"], Kind.REFUNDED, refund["amount"], refund["created"])
    if refund["status"] in ("failed", "canceled"):
        at = (refund.get("failure_balance_transaction") or {}).get("created")
        yield Movement(refund["id"], Kind.NOT_REFUNDED, refund["amount"], at)


def _of_dispute(dispute: StripeObject) -> Iterator[Movement]:
    """Yield what a dispute took and gave back. An inquiry takes nothing, and Stripe's own fee is left out."""
    why = f"The payer's bank took it back, for this reason: {dispute['reason'].replace('_', ' ')}."
    for moved in dispute["balance_transactions"]:
        if moved["amount"] < 0:
            yield Movement(moved["id"], Kind.RETURNED, -moved["amount"], moved["created"], why)
        elif moved["amount"] > 0:
            yield Movement(moved["id"], Kind.REINSTATED, moved["amount"], moved["created"])


def read_statement(
    session: StripeObject, refunds: list[StripeObject], disputes: list[StripeObject]
) -> Statement:
    """Return a session's statement. A bank payment counts from the day that it was sent to the bank, as a
    check does from the day that it arrived. A card that was declined on Stripe's page is no payment."""
    if session["status"] != "complete":
        return Statement(Checkout.State.EXPIRED if session["status"] == "expired" else Checkout.State.OPEN)
    payment = session["payment_intent"]
    charge = payment["latest_charge"]
    if charge is None:
        gave_up = payment["status"] in ("requires_payment_method", "canceled")
        return Statement(Checkout.State.FAILED if gave_up else Checkout.State.VERIFYING, payment["id"])
    state = Checkout.State.PAID if charge["status"] == "succeeded" else Checkout.State.CLEARING
    later = [movement for refund in refunds for movement in _of_refund(refund)]
    later += [movement for dispute in disputes for movement in _of_dispute(dispute)]
    if charge["status"] == "failed":
        state, at = Checkout.State.FAILED, (charge.get("failure_balance_transaction") or {}).get("created")
        why = charge.get("failure_message") or "The bank did not pay it."
        later.append(Movement(charge["id"], Kind.RETURNED, charge["amount"], at, why))
    later.sort(key=lambda movement: (movement.at is None, movement.at, list(Kind).index(movement.kind)))
    paid = Movement(payment["id"], Kind.PAID, charge["amount"], charge["created"])
    by_bank = charge["payment_method_details"]["type"] == "us_bank_account"
    return Statement(
        state,
        payment["id"],
        tuple(replace(movement, by_bank=by_bank) for movement in (paid, *later)),
        is_real=session["livemode"] and charge["currency"] == "usd",
        is_disputed=any(dispute["status"] not in DECIDED_DISPUTES for dispute in disputes),
    )
