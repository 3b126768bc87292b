"""Asking Stripe where a checkout stands. A webhook, a payer's return and the sweep all come through here."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from time import monotonic

from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Coalesce

from casework.acts.context import ActContext
from casework.cases.locks import lock_case
from casework.deadlines.sweep import catch_up, settle
from casework.localtime import as_of, now
from casework.payments import gateway
from casework.payments.models import Checkout, StripeAccount
from casework.payments.queries import payable
from casework.payments.recording import record_statement, tell_clerk
from casework.words import day, money

log = logging.getLogger(__name__)
State = Checkout.State

ASKED_EVERY = {
    State.OPEN: timedelta(0),
    State.VERIFYING: timedelta(hours=1),
    State.CLEARING: timedelta(hours=1),
    State.PAID: timedelta(days=1),
}
FOLLOWED_FOR = timedelta(days=180)  # for refunds and disputes
RETRY_AFTER = timedelta(minutes=5)
SILENCE_BORNE = timedelta(hours=3)  # past the time to ask, before the clerk is told
SECONDS_A_SWEEP = 20  # the sweep's mail waits behind this


@contextmanager
def _locked(checkout: Checkout) -> Iterator[ActContext]:
    """Lock and settle the checkout's case, and read the checkout afresh. On leaving, bring the case up to
    date."""
    with transaction.atomic():
        case = lock_case(checkout.case_id)
        with as_of(now()):
            settle(case)
            checkout.refresh_from_db()
            yield (ctx := ActContext(case, "online_payment", on_behalf="Stripe"))
            catch_up(ctx)


def _interval(checkout: Checkout) -> timedelta:
    return ASKED_EVERY.get(State(checkout.state), ASKED_EVERY[State.PAID])


def _next_look(checkout: Checkout, is_disputed: bool) -> datetime | None:
    is_followed = is_disputed or now() < checkout.opened_at + FOLLOWED_FOR
    return now() + _interval(checkout) if checkout.state in ASKED_EVERY and is_followed else None


def _note_silence(checkout: Checkout, why: str) -> None:
    """Arrange to ask again, and tell the clerk once if the checkout has long gone without an answer."""
    silent_for = now() - checkout.answered_at - _interval(checkout)
    again = now() + (RETRY_AFTER if silent_for < SILENCE_BORNE else timedelta(hours=1))
    Checkout.objects.filter(pk=checkout.pk).update(look_up_at=again if silent_for < FOLLOWED_FOR else None)
    if silent_for < SILENCE_BORNE or not checkout.look_up_at:
        return
    with _locked(checkout) as ctx:
        if not checkout.discrepancies.filter(is_silence=True).exists():
            text = (
                f"The portal cannot learn what became of an online payment of {money(checkout.amount)}, "
                f"begun on {day(checkout.begun_on)}. {why} Check the key under Office, and look for the "
                "payment at Stripe."
            )
            tell_clerk(ctx, checkout, text, is_silence=True)


def look_up(checkout: Checkout) -> None:
    """Ask Stripe about a checkout, and only then lock its case and record whatever is new."""
    try:
        statement = gateway.fetch_statement(StripeAccount.current().key, checkout.session_id)
    except gateway.StripeFailed as failure:
        _note_silence(checkout, str(failure))
        raise
    with _locked(checkout) as ctx:
        record_statement(ctx, checkout, statement)
        silences = checkout.discrepancies.filter(is_silence=True)
        silences.update(is_silence=False, settled_on=Coalesce("settled_on", Value(ctx.today)))
        checkout.answered_at, checkout.look_up_at = now(), _next_look(checkout, statement.is_disputed)
        checkout.save()


def close(checkout: Checkout) -> None:
    """Close a checkout's page at Stripe, and record its payment if that came first."""
    with suppress(gateway.StripeFailed):  # the look-up says how it stands, whatever the reason
        gateway.expire_session(StripeAccount.current().key, checkout.session_id)
    look_up(checkout)


def _follow(checkout: Checkout) -> None:
    """Look up a checkout, and close it if it asks for what is no longer the balance."""
    look_up(checkout)
    if checkout.state == State.OPEN and checkout.amount != payable(checkout.case, checkout.account):
        close(checkout)


def follow_checkouts() -> None:
    """Look up each checkout whose time has come, so that no payment depends on a webhook. One that fails
    does not stop the rest."""
    stop_at = monotonic() + SECONDS_A_SWEEP
    for checkout in Checkout.objects.filter(look_up_at__lte=now()).order_by("look_up_at"):
        try:
            _follow(checkout)
        except gateway.StripeFailed as failure:
            log.warning("Checkout %s could not be looked up. %s", checkout.pk, failure)
            if isinstance(failure, gateway.Unreachable):
                return
        except Exception:
            log.exception("Checkout %s could not be recorded.", checkout.pk)
            _note_silence(Checkout.objects.get(pk=checkout.pk), "Stripe's answer could not be recorded.")
        if monotonic() > stop_at:
            return
