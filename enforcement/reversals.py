"""Reversing an entry in a violation's costs, and paying back or moving what was paid."""

from django.db.models import Q

from enforcement.guarantees import draws_of
from enforcement.models import Cost, TaxRollItem, Violation
from enforcement.payments import record_cost_payment
from permits.guarantees.posting import reverse_entries
from somerset.core.accounts.models import COUNTER
from somerset.core.acts.linked import reaching
from somerset.core.acts.money import LEDGERS, Ledger, Payment
from somerset.core.acts.striking import after_striking
from somerset.core.acts.wrapper import act
from somerset.core.cases.forms import ActForm
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import struck
from somerset.core.forms import ProseField
from somerset.core.notices.letters import Addressee, void_letters
from somerset.core.notices.outbox import notify_parties
from somerset.core.notices.receipts import refuse_to_lose_credit, void_receipt
from somerset.core.pages import Refused
from somerset.core.words import money

Kind = Cost.Kind


class ReversalForm(ActForm):
    reason = ProseField("Why?", rows=2)

    def prepare(self) -> None:
        cost = self.pick(self.subject.costs.filter(reversal=None, reverses=None, payment=None))
        self.about, self.chosen = f"{cost.get_kind_display()}: {money(abs(cost.amount))}", {"cost": cost}


def _enter_reversal(step: Step, violation: Violation, cost: Cost, reason: str) -> None:
    violation.costs.create(
        kind=Kind.REVERSAL, description=reason, amount=-cost.amount, on=step.today, reverses=cost
    )


def _undo(step: Step, violation: Violation, cost: Cost, reason: str) -> None:
    """What the entry did outside this ledger."""
    off_roll = violation.costs.filter(Q(payment=cost) | Q(tax_roll_items__offsets__cost=cost), reversal=None)
    for each in off_roll:
        _enter_reversal(step, violation, each, reason)
    if cost.kind == Kind.PAYMENT:
        void_receipt(step, cost.description)
    elif cost.kind == Kind.TAX_ROLL:  # each such entry was made with one letter
        earlier = violation.costs.filter(kind=Kind.TAX_ROLL, pk__lt=cost.pk).count()
        letters = step.case.events.standing().filter(name="record_board_action", data__has_key="letter")
        void_letters(step, pk=letters[earlier].data["letter"])
    elif cost.draw and cost.draw.drawn_for_id:
        with reaching(step, cost.draw.application.case) as (there, application):
            reverse_entries(there, application, cost.draw, reason)


@act(
    "Reverse this cost entry",
    by=COUNTER,
    cites="15-8-8(c)(7)",
    form=ReversalForm,
    place="",
    undo=struck("costs billed_on", also=draws_of),
)
def reverse_cost(step: Step, violation: Violation, *, cost: Cost, reason: str) -> None:
    """It stays in the accounting beside its reversal. A draw goes back into the guarantee, and a charge on
    the tax roll leaves the export. If more is then owed than was billed, bill it again."""
    if violation.costs.filter(reverses=cost).exists():
        raise Refused("That entry has already been reversed.")
    refuse_to_lose_credit(step, cost.method)
    if cost.amount > violation.owed and violation.on_roll:
        raise Refused("That cost is on the tax roll. Reverse the tax roll's entry first.")
    _enter_reversal(step, violation, cost, reason)
    _undo(step, violation, cost, reason)
    owed = violation.owed
    balance = f"{money(owed)} is now owed."
    if owed < 0:
        balance = f"The Village has recovered {money(-owed)} too much, and owes it back."
    text = f"An entry of {money(abs(cost.amount))} was reversed. {balance}\n{reason}"
    step.record(text)
    if violation.billed_on:
        notify_parties(step.case, "The Village's costs were corrected", text)
        # The bill gave credit for it.
        if cost.kind == Kind.GUARANTEE or (cost.amount < 0 and cost.on < violation.billed_on):
            violation.mark_unbilled()


@after_striking("violation")
def _leaves_the_roll_true(step: Step, violation: Violation) -> None:
    if violation.owed < 0 and violation.on_roll:
        raise Refused("That cost is on the tax roll. Strike the Board's action first.")


def _payee(violation: Violation) -> Addressee | None:
    """A surplus that came out of a guarantee goes back to whoever posted it."""
    last = violation.costs.filter(kind__in=(Kind.GUARANTEE, Kind.PAYMENT), reversal=None).last()
    poster = Addressee(*last.draw.instrument.poster) if last and last.draw else None
    return None if poster is None or violation.is_against(poster.name) else poster


LEDGERS["costs"] = Ledger(
    "costs",
    "violation",
    "the Village's costs",
    rows=lambda violation: violation.costs.all(),
    balance=lambda violation: violation.payable,
    payments=lambda violation: [
        Payment(each, -each.amount, each.on, each.description.partition(": ")[2], method=each.method)
        for each in violation.costs.filter(kind=Kind.PAYMENT, reversal=None)
    ],
    pay=lambda step, violation, moved: record_cost_payment.run(
        step, violation, amount=moved.amount, on=moved.on, reference=moved.reference, method=moved.method
    ),
    cancel=lambda step, violation, cost, reason: reverse_cost.run(step, violation, cost=cost, reason=reason),
    pay_back=lambda violation, amount, on, words, method: violation.costs.create(
        kind=Kind.REFUND, amount=amount, on=on, description=words, method=method
    ),
    payee=_payee,
    also=lambda violation: [
        TaxRollItem.objects.filter(cost__violation=violation),
        Violation.objects.filter(pk=violation.pk),
    ],
)
