"""Paying back money that is owed back, and moving a payment that was entered on the wrong case."""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.text import capfirst

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.journal import Change
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.kinds import KINDS, subject_of
from casework.cases.locks import lock_rank
from casework.cases.models import Case
from casework.cases.record import next_number
from casework.cases.subjects import Subject
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from casework.exceptions import Refused, refuse_if_before
from casework.forms import AmountField, PastDayField, ProseField, radios, set_choices
from casework.ledger.ledgers import Ledger, Payment, all_ledgers, ledgers_of
from casework.ledger.receipts import CREDIT
from casework.letters.issuing import write_notice
from casework.localtime import today
from casework.words import day, money

CITES = "15-8-8(c)(7)"
PAID_OUT = ("refund", "moved")  # kinds of row, in every ledger


PAY_BACK = duty(
    "refund",
    "Pay back what was overpaid",
    CITES,
    owed_by=Role.CLERK,
    act="record_refund",
    days=30,
    target=True,
)


def surpluses(subject: Subject) -> dict[str, Decimal]:
    """Return what the Village owes back, by the name of each ledger."""
    balances = {ledger.name: ledger.balance(subject) for ledger in ledgers_of(subject)}
    return {name: -balance for name, balance in balances.items() if balance < 0}


@derives(PAY_BACK)
def refunds_due(subject: Subject) -> Iterator[Due]:
    for name, surplus in surpluses(subject).items():
        title = f"Pay back {money(surplus)}, which is more than is due for {all_ledgers()[name].toward}"
        yield Due(PAY_BACK, "it came to be owed back", key=name, title=title)


def _paid_by(subject: Subject, ledger: Ledger) -> str:
    payments = ledger.payments(subject)
    return (payments[-1].payer if payments else "") or (ledger.payee(subject) or subject.addressee).name


def refuse_if_refunds_uncovered(ctx: ActContext, subject: Subject) -> None:
    """Refuse to strike a payment that a later refund or move was paid out of."""
    paid_out = ctx.case.events.of("record_refund", "transfer_payment")
    if not (ctx.struck and paid_out.filter(undo_record__gt=ctx.struck).exists()):
        return
    written = {Change(*stored).model for stored in ctx.struck.changes}
    for ledger in ledgers_of(subject):
        rows = ledger.rows(subject)
        if (
            rows.model._meta.label in written
            and ledger.balance(subject) > 0
            and rows.filter(kind__in=PAID_OUT).exists()
        ):
            raise Refused(
                "Some of that money has since been paid back or moved. If that is wrong too, strike it first."
            )


def _pay_back(
    ctx: ActContext, subject: Subject, ledger: Ledger, amount: Decimal, on: date, how: str, method: str = ""
) -> None:
    surplus = surpluses(subject).get(ledger.name, Decimal(0))
    if not 0 < amount <= surplus:
        raise Refused(f"Only {money(surplus)} is owed back. What was due is not refunded.", "amount")
    refuse_if_before(
        on, max((payment.on for payment in ledger.payments(subject)), default=None), "The money arrived", "on"
    )
    title = f"Receipt {next_number('R', ctx.today.year)}"
    ledger.pay_back(subject, amount, on, f"{title}: {how}", method)
    lead = (
        f"On {day(on)} the Village paid back {money(amount)}, which was more than is due for {ledger.toward}."
    )
    ctx.record(f"{lead}\n{how}", on=on)
    facts = {
        "Paid back to": _paid_by(subject, ledger),
        "Paid back by": how,
        "Still owed back": money(surplus - amount),
    }
    write_notice(ctx, "refund", title, lead, facts=facts, appealable=False, to=ledger.payee(subject))


class RefundForm(ActForm):
    button = "Record it and issue a receipt"
    ledger = radios("What is paid back?", ())
    amount = AmountField("Amount, in dollars", max_value=10**9)
    on = PastDayField("Day it was paid back")
    reference = forms.CharField(label="How it was paid back, with any check number", max_length=100)

    def prepare(self) -> None:
        owed = surpluses(self.subject)
        set_choices(
            self,
            "ledger",
            [(name, f"{money(surplus)} for {all_ledgers()[name].toward}") for name, surplus in owed.items()],
        )
        if first := (self.item if self.item in owed else next(iter(owed), "")):
            self.initial |= {"ledger": first, "amount": owed[first]}
            self.about = f"It goes back to {_paid_by(self.subject, all_ledgers()[first])}."


def ledger_rows(subject: Subject, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    return [rows for ledger in ledgers_of(subject) for rows in (ledger.rows(subject), *ledger.also(subject))]


@act(
    "Record a refund",
    on=Subject,
    by=COUNTER,
    cites=CITES,
    form=RefundForm,
    when=surpluses,
    place="more",
    tab=("money", "costs"),
    undo=struck(also=ledger_rows),
    writes=Writes.INSTRUMENT,
)
def record_refund(
    ctx: ActContext, subject: Subject, *, ledger: str, amount: Decimal, on: date, reference: str
) -> None:
    """Only what was paid beyond what is due goes back, so the application fee itself is never refunded.
    The case gets a receipt, which names who was paid back."""
    _pay_back(ctx, subject, all_ledgers()[ledger], amount, on, reference)


def movable(subject: Subject) -> dict[str, tuple[Ledger, Payment]]:
    """Return what can be moved to another case, by a key for its form: each payment, and each surplus, which
    has no row."""
    found = {
        f"{ledger.name}-{payment.row.pk}": (ledger, payment)
        for ledger in ledgers_of(subject)
        for payment in ledger.payments(subject)
    }
    for name, surplus in surpluses(subject).items():
        found[name] = (
            all_ledgers()[name],
            Payment(None, surplus, today(), f"From {subject.case.number}", method=CREDIT),
        )
    return found


class TransferForm(ActForm):
    button = "Move it and issue a receipt"
    payment = radios("What should be moved?", ())
    to = forms.CharField(label="Number of the case that it belongs to", max_length=20)
    toward = radios("What does it pay there?", ())
    reason = ProseField("Why?", rows=2)

    def prepare(self) -> None:
        choices = [
            (
                key,
                f"The payment of {money(payment.amount)} on {day(payment.on)}"
                if payment.row
                else f"The {money(payment.amount)} overpaid",
            )
            for key, (_, payment) in movable(self.subject).items()
        ]
        set_choices(self, "payment", choices)
        set_choices(
            self, "toward", [(name, capfirst(ledger.toward)) for name, ledger in all_ledgers().items()]
        )


def _case_numbered(number: str) -> Case | None:
    return Case.objects.filter(number=number.strip().upper()).first()


def _rows_of_both(subject: Subject, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    other = _case_numbered(inputs.get("to", ""))
    return [*ledger_rows(subject, inputs), *(ledger_rows(subject_of(other), inputs) if other else ())]


def _higher(subject: Subject, inputs: Mapping[str, Any]) -> list[int]:
    """Return the case that the payment goes to, if it must be locked before this one."""
    other = _case_numbered(inputs.get("to", ""))
    return [other.pk] if other and lock_rank(other) > lock_rank(subject.case) else []


@act(
    "Move a payment to another case",
    on=Subject,
    by=COUNTER,
    cites=CITES,
    form=TransferForm,
    when=movable,
    place="more",
    tab=("money", "costs"),
    undo=struck(also=_rows_of_both),
    above=_higher,
)
def transfer_payment(
    ctx: ActContext, subject: Subject, *, payment: str, to: str, toward: str, reason: str
) -> None:
    """A payment that was entered on the wrong case keeps the day on which it arrived. Its receipt here is
    void, the other case gets a new one, and the clocks of both are counted again."""
    if payment not in (choices := movable(subject)):
        raise Refused("That has already been moved, returned or canceled.", "payment")
    (ledger, moved), other, target = choices[payment], _case_numbered(to), all_ledgers()[toward]
    if other is None or other.kind != target.kind or not other.roles_of(ctx.by) & set(COUNTER):
        raise Refused(f"No case of yours with that number can take a payment toward {target.toward}.", "to")
    if (other, target) == (ctx.case, ledger):
        raise Refused("That is where it already is.", "to")
    ctx.record(f"{money(moved.amount)} was moved to {other.number}, toward {target.toward}.\n{reason}")
    if moved.row:
        ledger.cancel(ctx, subject, moved.row, f"It belongs to {other.number}. {reason}")
    else:
        _pay_back(ctx, subject, ledger, moved.amount, ctx.today, f"Credit to {other.number}", CREDIT)
    with lock_related_case(ctx, other) as (there, its_subject):
        if (
            not KINDS[other.kind].state_machine.allows(its_subject, "transfer_payment")
            or target.balance(its_subject) <= 0
        ):
            raise Refused(f"{other.number} owes nothing for {target.toward}.", "to")
        target.pay(there, its_subject, moved)
