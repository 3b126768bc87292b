"""Money that is owed back, or was paid on the wrong case. Each ledger joins the list here."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from django import forms
from django.db.models import QuerySet
from django.utils.text import capfirst

from somerset.core.accounts.models import COUNTER, Role
from somerset.core.acts.linked import reaching
from somerset.core.acts.striking import after_striking
from somerset.core.acts.wrapper import Writes, act
from somerset.core.cases.following import EVERY_KIND
from somerset.core.cases.forms import ActForm
from somerset.core.cases.journal import Change
from somerset.core.cases.kinds import KINDS, subject_of
from somerset.core.cases.models import Case
from somerset.core.cases.record import Step, next_number
from somerset.core.cases.undoing import struck
from somerset.core.clocks.duties import duty
from somerset.core.clocks.reconciling import Due, derives
from somerset.core.forms import AmountField, PastDayField, ProseField, radios, set_choices
from somerset.core.localtime import today
from somerset.core.notices.letters import Addressee, write_notice
from somerset.core.notices.receipts import CREDIT
from somerset.core.pages import Refused, not_before
from somerset.core.words import day, money

CITES = "15-8-8(c)(7)"
PAID_OUT = ("refund", "moved")  # kinds of row, in every ledger


class Payment(NamedTuple):
    row: Any
    amount: Decimal
    on: date
    reference: str
    payer: str = ""
    method: str = ""


@dataclass(frozen=True)
class Ledger:
    name: str
    kind: str  # of case
    toward: str  # what is paid, in words
    rows: Callable[[Any], QuerySet[Any]]
    balance: Callable[[Any], Decimal]  # negative: the Village owes it back
    payments: Callable[[Any], list[Payment]]  # that stand
    pay: Callable[[Step, Any, Payment], object]  # with a receipt
    cancel: Callable[[Step, Any, Any, str], object]  # given a payment's row and the reason
    pay_back: Callable[[Any, Decimal, date, str, str], object]  # writes its row, given its words and method
    payee: Callable[[Any], Addressee | None] = lambda subject: None  # None: the case's own party
    also: Callable[[Any], list[QuerySet[Any]]] = lambda subject: []  # other rows that a payment writes


LEDGERS: dict[str, Ledger] = {}
PAY_BACK = duty(
    "refund",
    "Pay back what was overpaid",
    CITES,
    owed_by=Role.CLERK,
    act="record_refund",
    days=30,
    target=True,
)


def _ledgers(subject: Any) -> list[Ledger]:
    return [ledger for ledger in LEDGERS.values() if ledger.kind == subject.case.kind]


def surpluses(subject: Any) -> dict[str, Decimal]:
    balances = {ledger.name: ledger.balance(subject) for ledger in _ledgers(subject)}
    return {name: -balance for name, balance in balances.items() if balance < 0}


@derives(EVERY_KIND, PAY_BACK)
def refunds_due(subject: Any) -> Iterator[Due]:
    for name, surplus in surpluses(subject).items():
        title = f"Pay back {money(surplus)}, which is more than is due for {LEDGERS[name].toward}"
        yield Due(PAY_BACK, "it came to be owed back", key=name, title=title)


def _paid_by(subject: Any, ledger: Ledger) -> str:
    payments = ledger.payments(subject)
    return (payments[-1].payer if payments else "") or (ledger.payee(subject) or subject.addressee).name


@after_striking(EVERY_KIND)
def _leaves_refunds_covered(step: Step, subject: Any) -> None:
    paid_out = step.case.events.of("record_refund", "transfer_payment")
    if not (step.struck and paid_out.filter(entry__gt=step.struck).exists()):
        return
    written = {Change(*each).model for each in step.struck.changes}
    for ledger in _ledgers(subject):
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
    step: Step, subject: Any, ledger: Ledger, amount: Decimal, on: date, how: str, method: str = ""
) -> None:
    surplus = surpluses(subject).get(ledger.name, Decimal(0))
    if not 0 < amount <= surplus:
        raise Refused(f"Only {money(surplus)} is owed back. What was due is not refunded.", "amount")
    not_before(
        on, max((each.on for each in ledger.payments(subject)), default=None), "The money arrived", "on"
    )
    title = f"Receipt {next_number('R', step.today.year)}"
    ledger.pay_back(subject, amount, on, f"{title}: {how}", method)
    lead = (
        f"On {day(on)} the Village paid back {money(amount)}, which was more than is due for {ledger.toward}."
    )
    step.record(f"{lead}\n{how}", on=on)
    facts = {
        "Paid back to": _paid_by(subject, ledger),
        "Paid back by": how,
        "Still owed back": money(surplus - amount),
    }
    write_notice(step, "refund", title, lead, facts=facts, appealable=False, to=ledger.payee(subject))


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
            [(name, f"{money(each)} for {LEDGERS[name].toward}") for name, each in owed.items()],
        )
        if first := (self.item if self.item in owed else next(iter(owed), "")):
            self.initial |= {"ledger": first, "amount": owed[first]}
            self.about = f"It goes back to {_paid_by(self.subject, LEDGERS[first])}."


def ledger_rows(subject: Any, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    return [rows for ledger in _ledgers(subject) for rows in (ledger.rows(subject), *ledger.also(subject))]


@act(
    "Record a refund",
    by=COUNTER,
    cites=CITES,
    form=RefundForm,
    when=surpluses,
    place="more",
    undo=struck(also=ledger_rows),
    writes=Writes.INSTRUMENT,
)
def record_refund(
    step: Step, subject: Any, *, ledger: str, amount: Decimal, on: date, reference: str
) -> None:
    """Only what was paid beyond what is due goes back, so the application fee itself is never refunded.
    The case gets a receipt, which names who was paid back."""
    _pay_back(step, subject, LEDGERS[ledger], amount, on, reference)


def movable(subject: Any) -> dict[str, tuple[Ledger, Payment]]:
    """Each payment, and each surplus, which has no row."""
    found = {
        f"{ledger.name}-{payment.row.pk}": (ledger, payment)
        for ledger in _ledgers(subject)
        for payment in ledger.payments(subject)
    }
    for name, surplus in surpluses(subject).items():
        found[name] = (
            LEDGERS[name],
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
                f"The payment of {money(each.amount)} on {day(each.on)}"
                if each.row
                else f"The {money(each.amount)} overpaid",
            )
            for key, (_, each) in movable(self.subject).items()
        ]
        set_choices(self, "payment", choices)
        set_choices(self, "toward", [(name, capfirst(ledger.toward)) for name, ledger in LEDGERS.items()])


def _case_numbered(number: str) -> Case | None:
    return Case.objects.filter(number=number.strip().upper()).first()


def _rows_of_both(subject: Any, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    other = _case_numbered(inputs.get("to", ""))
    return [*ledger_rows(subject, inputs), *(ledger_rows(subject_of(other), inputs) if other else ())]


def _higher(subject: Any, inputs: Mapping[str, Any]) -> list[int]:
    other, kinds = _case_numbered(inputs.get("to", "")), list(KINDS)
    is_higher = other and (kinds.index(other.kind), other.pk) > (
        kinds.index(subject.case.kind),
        subject.case.pk,
    )
    return [other.pk] if other and is_higher else []


@act(
    "Move a payment to another case",
    by=COUNTER,
    cites=CITES,
    form=TransferForm,
    when=movable,
    place="more",
    undo=struck(also=_rows_of_both),
    above=_higher,
)
def transfer_payment(step: Step, subject: Any, *, payment: str, to: str, toward: str, reason: str) -> None:
    """A payment that was entered on the wrong case keeps the day on which it arrived. Its receipt here is
    void, the other case gets a new one, and the clocks of both are counted again."""
    if payment not in (choices := movable(subject)):
        raise Refused("That has already been moved, returned or canceled.", "payment")
    (ledger, moved), other, target = choices[payment], _case_numbered(to), LEDGERS[toward]
    if other is None or other.kind != target.kind or not other.roles_of(step.by) & set(COUNTER):
        raise Refused(f"No case of yours with that number can take a payment toward {target.toward}.", "to")
    if (other, target) == (step.case, ledger):
        raise Refused("That is where it already is.", "to")
    step.record(f"{money(moved.amount)} was moved to {other.number}, toward {target.toward}.\n{reason}")
    if moved.row:
        ledger.cancel(step, subject, moved.row, f"It belongs to {other.number}. {reason}")
    else:
        _pay_back(step, subject, ledger, moved.amount, step.today, f"Credit to {other.number}", CREDIT)
    with reaching(step, other) as (there, its_subject):
        if (
            not KINDS[other.kind].life.allows(its_subject, "transfer_payment")
            or target.balance(its_subject) <= 0
        ):
            raise Refused(f"{other.number} owes nothing for {target.toward}.", "to")
        target.pay(there, its_subject, moved)
