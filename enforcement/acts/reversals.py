"""Reversing an entry in a violation's costs, and paying back or moving what was paid."""

from django.db.models import Q

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.exceptions import Refused
from casework.ledger.ledgers import Ledger, Payment
from casework.ledger.receipts import refuse_to_lose_credit, void_receipt
from casework.letters.balances import BALANCE
from casework.letters.issuing import Addressee, void_letters
from casework.letters.outbox import notify_parties
from casework.words import money
from enforcement.acts.guarantees import draws_of
from enforcement.acts.payments import record_cost_payment
from enforcement.forms.costs import ReversalForm
from enforcement.models import Cost, TaxRollItem, Violation
from permits.guarantees.acts.posting import reverse_entries


def _enter_reversal(ctx: ActContext, violation: Violation, cost: Cost, reason: str) -> None:
    violation.costs.create(
        kind=Cost.Kind.REVERSAL, description=reason, amount=-cost.amount, on=ctx.today, reverses=cost
    )


def _reverse_effects(ctx: ActContext, violation: Violation, cost: Cost, reason: str) -> None:
    """Take back what a reversed entry brought about: a change to the tax roll, a receipt, a notice or a
    draw."""
    off_roll = violation.costs.filter(Q(payment=cost) | Q(tax_roll_items__offsets__cost=cost), reversal=None)
    for entry in off_roll:
        _enter_reversal(ctx, violation, entry, reason)
    if cost.kind == Cost.Kind.PAYMENT:
        void_receipt(ctx, cost.description)
    elif cost.kind == Cost.Kind.TAX_ROLL:  # each such entry was made with one letter
        earlier = violation.costs.filter(kind=Cost.Kind.TAX_ROLL, pk__lt=cost.pk).count()
        letters = ctx.case.events.not_struck().filter(name="record_board_action", data__has_key="letter")
        void_letters(ctx, pk=letters[earlier].data["letter"])
    elif cost.draw and cost.draw.drawn_for_id:
        with lock_related_case(ctx, cost.draw.application.case) as (site_ctx, application):
            reverse_entries(site_ctx, application, cost.draw, reason)


@act(
    "Reverse this cost entry",
    on=Violation,
    by=COUNTER,
    cites="15-8-8(c)(7)",
    form=ReversalForm,
    place="",
    tab="costs",
    undo=struck("costs billed_on", also=draws_of),
)
def reverse_cost(ctx: ActContext, violation: Violation, *, cost: Cost, reason: str) -> None:
    """It stays in the accounting beside its reversal. A draw goes back into the guarantee, and a charge on
    the tax roll leaves the export. If more is then owed than was billed, bill it again."""
    if violation.costs.filter(reverses=cost).exists():
        raise Refused("That entry has already been reversed.")
    refuse_to_lose_credit(ctx, cost.method)
    if cost.amount > violation.owed and violation.on_roll:
        raise Refused("That cost is on the tax roll. Reverse the tax roll's entry first.")
    _enter_reversal(ctx, violation, cost, reason)
    _reverse_effects(ctx, violation, cost, reason)
    owed = violation.owed
    balance = f"{money(owed)} is now owed."
    if owed < 0:
        balance = f"The Village has recovered {money(-owed)} too much, and owes it back."
    text = f"An entry of {money(abs(cost.amount))} was reversed. {balance}\n{reason}"
    ctx.record(text)
    if violation.billed_on:
        notify_parties(ctx.case, "The Village's costs were corrected", text, tells=BALANCE())
        # The bill gave credit for it.
        if cost.kind == Cost.Kind.GUARANTEE or (cost.amount < 0 and cost.on < violation.billed_on):
            violation.mark_unbilled()


def refuse_if_on_tax_roll(ctx: ActContext, violation: Violation) -> None:
    """Refuse to strike a cost that the Board has placed on the tax roll."""
    if violation.owed < 0 and violation.on_roll:
        raise Refused("That cost is on the tax roll. Strike the Board's action first.")


def _payee(violation: Violation) -> Addressee | None:
    """Return who gets a surplus back, if not the responsible party. One that came out of a guarantee goes to
    whoever posted it."""
    last = violation.costs.filter(kind__in=(Cost.Kind.GUARANTEE, Cost.Kind.PAYMENT), reversal=None).last()
    poster = Addressee(*last.draw.instrument.poster) if last and last.draw else None
    return None if poster is None or violation.is_against(poster.name) else poster


COSTS_LEDGER = Ledger[Violation](
    "costs",
    "violation",
    "the Village's costs",
    rows=lambda violation: violation.costs.all(),
    balance=lambda violation: violation.payable,
    payments=lambda violation: [
        Payment(cost, -cost.amount, cost.on, cost.description.partition(": ")[2], method=cost.method)
        for cost in violation.costs.filter(kind=Cost.Kind.PAYMENT, reversal=None)
    ],
    pay=lambda ctx, violation, moved: record_cost_payment.run(
        ctx, violation, amount=moved.amount, on=moved.on, reference=moved.reference, method=moved.method
    ),
    cancel=lambda ctx, violation, cost, reason: reverse_cost.run(ctx, violation, cost=cost, reason=reason),
    pay_back=lambda violation, amount, on, words, method: violation.costs.create(
        kind=Cost.Kind.REFUND, amount=amount, on=on, description=words, method=method
    ),
    payee=_payee,
    also=lambda violation: [
        TaxRollItem.objects.filter(cost__violation=violation),
        Violation.objects.filter(pk=violation.pk),
    ],
)
