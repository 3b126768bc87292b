"""Reversing an entry in a violation's costs, and what is particular to their account."""

from django.db.models import Q

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.exceptions import Refused
from casework.ledger.accounts import Account
from casework.ledger.facts import BALANCE
from casework.ledger.models import Group, Kind, LedgerEntry
from casework.ledger.posting import reverse
from casework.ledger.queries import total
from casework.letters.issuing import Addressee
from casework.letters.outbox import notify_parties
from casework.words import money
from enforcement.acts.bills import withdraw_bill
from enforcement.acts.guarantees import draws_of
from enforcement.acts.payments import record_change_to_roll, take_off_roll
from enforcement.forms.costs import ReversalForm
from enforcement.models import COSTS, DrawCredit, TaxRollItem, Violation
from ordinance.names import section
from permits.guarantees.acts.posting import reverse_entries


def _is_credited_on_the_bill(violation: Violation, entry: LedgerEntry) -> bool:
    """Say whether the bill took this entry off. On the day of the bill, the order of their letters tells."""
    if entry.amount >= 0 or violation.billed_on is None:
        return False
    if entry.on == violation.billed_on and entry.receipt_id:
        return violation.case.letters.filter(kind="bill", pk__gt=entry.receipt_id).exists()
    return entry.on < violation.billed_on


def _after_undoing(ctx: ActContext, violation: Violation, undoing: LedgerEntry) -> None:
    """Take back what a returned or reversed entry brought about: a change to the tax roll, a draw, or credit
    on a bill."""
    cost = undoing.reverses
    assert cost is not None
    off_roll = violation.costs.filter(Q(payment=cost) | Q(tax_roll_items__offsets__cost=cost), reversal=None)
    for entry in off_roll.filter(kind=Kind.OFF_ROLL):
        reverse(ctx, violation, entry, undoing.description or undoing.label)
        if entry.payment_id == cost.pk:
            record_change_to_roll(
                ctx, f"{money(entry.amount)} went back on the tax roll. {entry.description}."
            )
    if cost.group == Group.MONEY:
        take_off_roll(ctx, violation, undoing)
    credit = DrawCredit.objects.filter(cost=cost).first()
    if credit and credit.draw.drawn_for_id:
        with lock_related_case(ctx, credit.draw.application.case) as (site_ctx, application):
            reverse_entries(site_ctx, application, credit.draw, undoing.description)
    if violation.billed_on and (credit or _is_credited_on_the_bill(violation, cost)):
        violation.mark_unbilled()


@act(
    "Reverse this cost entry",
    on=Violation,
    by=COUNTER,
    cites=section("8(c)(7)"),
    form=ReversalForm,
    place="",
    tab="costs",
    undo=struck("case__ledger billed_on", also=draws_of),
)
def reverse_cost(ctx: ActContext, violation: Violation, *, cost: LedgerEntry, reason: str) -> None:
    """It stays in the accounting beside its reversal, and its receipt is void. A draw goes back into the
    guarantee, and a charge on the tax roll leaves the export. If the bill is then wrong, bill the costs
    again. For a check that bounced, record it as returned instead."""
    if cost.kind == Kind.SET_ASIDE:
        raise Refused("That was decided on review or appeal, so it cannot be reversed here.")
    if cost.amount > violation.owed and violation.on_roll:
        raise Refused("That cost is on the tax roll. Reverse the tax roll's entry first.")
    was_billed = violation.billed_on
    reverse(ctx, violation, cost, reason)
    _refuse_if_set_aside(violation)
    owed = violation.owed
    balance = f"{money(owed)} is now owed."
    if owed < 0:
        balance = f"The Village has recovered {money(-owed)} too much, and owes it back."
    text = f"An entry of {money(abs(cost.amount))} was reversed. {balance}\n{reason}"
    ctx.record(text)
    if was_billed or cost.group == Group.MONEY:
        notify_parties(ctx.case, "The Village's costs were corrected", text, tells=BALANCE())
    if cost.group == Group.CHARGES:
        withdraw_bill(ctx, violation, "the costs were lowered", if_over=violation.owed)


def _refuse_if_set_aside(violation: Violation) -> None:
    if total(violation.costs, Group.CHARGES) < 0:
        raise Refused("That cost was on a bill that was reversed on review or appeal, so it is already off.")


def refuse_if_cost_is_needed(ctx: ActContext, violation: Violation) -> None:
    """Refuse to strike a cost that the Board has placed on the tax roll, or whose bill was reversed."""
    if violation.owed < 0 and violation.on_roll:
        raise Refused("That cost is on the tax roll. Strike the Board's action first.")
    _refuse_if_set_aside(violation)


def _payee(violation: Violation) -> Addressee | None:
    """Return who gets a surplus back, if not the responsible party. One that came out of a guarantee goes to
    whoever posted it."""
    last = violation.costs.filter(kind__in=(Kind.GUARANTEE, Kind.PAYMENT), reversal=None).last()
    credit = DrawCredit.objects.filter(cost=last).first() if last else None
    poster = Addressee(*credit.draw.instrument.poster) if credit else None
    return None if poster is None or violation.is_against(poster.name) else poster


COSTS_ACCOUNT = Account[Violation](
    COSTS,
    "violation",
    title="The Village's costs",
    toward="the Village's costs",
    receipt_kind="cost_receipt",
    payee=_payee,
    if_returned=": unpaid costs can go on the tax roll",
    after_payment=take_off_roll,
    after_undoing=_after_undoing,
    also=lambda violation: [
        TaxRollItem.objects.filter(cost__case=violation.case_id),
        DrawCredit.objects.filter(cost__case=violation.case_id),
        Violation.objects.filter(pk=violation.pk),
    ],
)
