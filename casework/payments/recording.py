"""Putting what Stripe says on the ledger of a locked case. What does not fit is left to the clerk."""

from django.db import transaction

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.cases.kinds import subject_of
from casework.cases.models import Audience
from casework.cases.subjects import Subject
from casework.exceptions import Refused
from casework.ledger import models as ledger
from casework.ledger.posting import pay, refund, return_payment, reverse
from casework.ledger.queries import balance, entries_of_record, standing
from casework.letters.facts import AN_EVENT
from casework.letters.outbox import notify_parties, notify_staff
from casework.payments.models import Checkout
from casework.payments.queries import takes_money
from casework.payments.statements import Kind, Movement, Statement
from casework.words import day, money

State = Checkout.State
BY_STRIPE = ("pi_", "re_", "pyr_")  # how the ids of its payments and refunds begin
STANDS_FOR: dict[str, Kind] = {ledger.Kind.PAYMENT: Kind.PAID, ledger.Kind.RETURNED: Kind.RETURNED}


def tell_clerk(ctx: ActContext, checkout: Checkout, text: str, *, is_silence: bool = False) -> None:
    """Give the clerk a question about a checkout, as a task and by e-mail."""
    checkout.discrepancies.create(case=ctx.case, text=text, is_silence=is_silence)
    ctx.record(text, audience=Audience.OFFICE)
    notify_staff(ctx.case, [Role.CLERK], "An online payment needs looking into", text)


def _standing(ctx: ActContext, checkout: Checkout, kind: ledger.Kind) -> list[ledger.LedgerEntry]:
    return standing(subject_of(ctx.case), checkout.account, kind)


def _is_entered(ctx: ActContext, checkout: Checkout, moved: Movement, kind: ledger.Kind) -> bool:
    """Say whether the clerk has entered this under Stripe's number. Refuse if its amount or day differs."""
    its = [entry for entry in _standing(ctx, checkout, kind) if entry.reference == moved.source]
    for entry in its:
        if (abs(entry.amount), entry.on) != (moved.amount, moved.on):
            raise Refused(f"It was entered by hand as {money(abs(entry.amount))}, for {day(entry.on)}.")
    return bool(its)


def _refuse_if_entered_by_hand(
    ctx: ActContext, checkout: Checkout, moved: Movement, kind: ledger.Kind
) -> None:
    """Refuse money that the clerk may have seen at Stripe and entered first."""
    for entry in _standing(ctx, checkout, kind):
        if (
            abs(entry.amount) == moved.amount
            and entry.on >= checkout.begun_on
            and entry.method not in (ledger.Method.CHECK, ledger.Method.CASH, ledger.Method.CREDIT)
            and not entry.reference.startswith(BY_STRIPE)
        ):
            raise Refused(f"One of that amount, entered by hand for {day(entry.on)}, may be the same one.")


def _payment(ctx: ActContext, checkout: Checkout) -> ledger.LedgerEntry:
    """Return the checkout's payment as it stands on this account, or refuse and say where it went."""
    for entry in _standing(ctx, checkout, ledger.Kind.PAYMENT):
        if entry.reference == checkout.payment_id:
            return entry
    its = ledger.LedgerEntry.objects.filter(kind=ledger.Kind.PAYMENT, reference=checkout.payment_id)
    if elsewhere := its.filter(reversal=None).last():
        raise Refused(f"It was moved to {elsewhere.case.number}.")
    raise Refused("The payment itself does not stand on this case's ledger.")


def _is_returned(ctx: ActContext, checkout: Checkout) -> bool:
    latest = ctx.case.ledger.filter(account=checkout.account, reference=checkout.payment_id).last()
    return latest is not None and latest.kind == ledger.Kind.RETURNED


def _pay(ctx: ActContext, checkout: Checkout, moved: Movement) -> None:
    pay(
        ctx,
        subject_of(ctx.case),
        checkout.account,
        amount=moved.amount,
        on=moved.on,
        method=ledger.Method.BANK if moved.by_bank else ledger.Method.CARD,
        reference=checkout.payment_id,
        payer=checkout.payer.name,
        is_correction=True,
    )


def _record_paid(ctx: ActContext, checkout: Checkout, moved: Movement) -> None:
    if _is_entered(ctx, checkout, moved, ledger.Kind.PAYMENT):
        return
    if moved.amount > balance(ctx.case, checkout.account):
        _refuse_if_entered_by_hand(ctx, checkout, moved, ledger.Kind.PAYMENT)
    _pay(ctx, checkout, moved)


def _record_returned(ctx: ActContext, checkout: Checkout, moved: Movement) -> None:
    if _is_returned(ctx, checkout):
        return
    payment = _payment(ctx, checkout)
    if payment.paid != moved.amount:
        raise Refused(f"The payment was of {money(payment.paid)}.")
    return_payment(ctx, subject_of(ctx.case), payment, on=moved.on, reason=moved.reason, is_correction=True)
    text = f"Stripe took back {money(moved.amount)} on {day(moved.on)}. {moved.reason}"
    notify_staff(ctx.case, [Role.CLERK], "An online payment was returned", text)


def _record_reinstated(ctx: ActContext, checkout: Checkout, moved: Movement) -> None:
    if not _is_returned(ctx, checkout):
        raise Refused("The ledger does not show that money as having been taken back.")
    _pay(ctx, checkout, moved)


def _record_refunded(ctx: ActContext, checkout: Checkout, moved: Movement) -> None:
    if _is_entered(ctx, checkout, moved, ledger.Kind.REFUND):
        return
    payment = _payment(ctx, checkout)
    _refuse_if_entered_by_hand(ctx, checkout, moved, ledger.Kind.REFUND)
    if moved.amount > -balance(ctx.case, checkout.account):
        raise Refused(
            "It is more than was overpaid, so the ledger shows money that the Village no longer has."
        )
    refund(
        ctx,
        subject_of(ctx.case),
        checkout.account,
        amount=moved.amount,
        on=moved.on,
        reference=moved.source,
        payer=payment.payer,
        is_correction=True,
    )


def _record_not_refunded(ctx: ActContext, checkout: Checkout, moved: Movement) -> None:
    its = [entry for entry in _standing(ctx, checkout, ledger.Kind.REFUND) if entry.reference == moved.source]
    if not its:
        raise Refused("The ledger does not show that refund under Stripe's number for it.")
    text = f"Stripe could not deliver the refund of {money(moved.amount)}, so the Village still owes it."
    ctx.record(text, on=moved.on)
    reverse(ctx, subject_of(ctx.case), its[0], text)
    notify_parties(ctx.case, "Your refund did not go through", text, tells=AN_EVENT)


RECORDERS = {
    Kind.PAID: _record_paid,
    Kind.RETURNED: _record_returned,
    Kind.REINSTATED: _record_reinstated,
    Kind.REFUNDED: _record_refunded,
    Kind.NOT_REFUNDED: _record_not_refunded,
}


def _record(ctx: ActContext, checkout: Checkout, moved: Movement, is_real: bool) -> None:
    try:
        if not is_real:
            raise Refused("It was in Stripe's test mode, or not in dollars.")
        if not takes_money(ctx.case):
            raise Refused("This case was entered in error.")
        with transaction.atomic():
            RECORDERS[moved.kind](ctx, checkout, moved)
    except Refused as refusal:
        what = f"Stripe {moved.kind.value} {money(moved.amount)} on {day(moved.on)}"
        tell_clerk(
            ctx, checkout, f"{what}, on payment {checkout.payment_id}. That was not recorded. {refusal}"
        )


def record_statement(ctx: ActContext, checkout: Checkout, statement: Statement) -> None:
    """Record each movement that has not yet been handled. The caller saves the checkout.

    Each is entered as a correction is: it takes effect on its own day, and changes no closed month."""
    checkout.payment_id = checkout.payment_id or statement.payment_id
    for moved in statement.movements:
        if moved.key not in checkout.handled:
            checkout.handled.append(moved.key)
            _record(ctx, checkout, moved, statement.is_real)
    if State.values.index(statement.state) > State.values.index(checkout.state):
        checkout.state = statement.state
        if statement.state == State.FAILED and not statement.movements:
            text = f"The bank account for an online payment of {money(checkout.amount)} was never verified."
            ctx.record(text)
            notify_parties(ctx.case, "Your payment was not made", f"{text} Nothing was paid.", tells=AN_EVENT)


def question_struck_entries(ctx: ActContext, subject: Subject) -> None:
    """Give the clerk a question if a struck payment or return stood for one that Stripe has reported."""
    made = list(entries_of_record(ctx.struck).filter(case=ctx.case)) if ctx.struck else []
    if not made or not (kind := STANDS_FOR.get(made[0].kind)):
        return
    entry = made[0]
    for checkout in ctx.case.checkouts.filter(payment_id=entry.reference):
        if any(key.startswith(kind.name) for key in checkout.handled):
            text = (
                f"An entry of {money(abs(entry.amount))} for payment {checkout.payment_id} was struck. "
                f"Stripe has said that it {kind.value} that money, and the portal will not record it again."
            )
            tell_clerk(ctx, checkout, text)
