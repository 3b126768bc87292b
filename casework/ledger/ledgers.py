"""What a kind of case declares of each sum that can be owed on it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Generic, NamedTuple

from django.db.models import QuerySet

from casework.acts.context import ActContext
from casework.cases.kinds import KINDS, kinds_in_lock_order
from casework.cases.subjects import S, Subject
from casework.letters.issuing import Addressee


class Payment(NamedTuple):
    row: Any
    amount: Decimal
    on: date
    reference: str
    payer: str = ""
    method: str = ""


@dataclass(frozen=True)
class Ledger(Generic[S]):
    """One thing that can be owed on a kind of case, and how its payments are read and written."""

    name: str
    kind: str  # of case
    toward: str  # what is paid, in words
    rows: Callable[[S], QuerySet[Any]]
    balance: Callable[[S], Decimal]  # negative: the Village owes it back
    payments: Callable[[S], list[Payment]]  # that stand
    pay: Callable[[ActContext, S, Payment], object]  # with a receipt
    cancel: Callable[[ActContext, S, Any, str], object]  # given a payment's row and the reason
    pay_back: Callable[[S, Decimal, date, str, str], object]  # writes its row, given its words and method
    payee: Callable[[S], Addressee | None] = lambda subject: None  # None: the case's own party
    also: Callable[[S], list[QuerySet[Any]]] = lambda subject: []  # other rows that a payment writes


def ledgers_of(subject: Subject) -> list[Ledger]:
    return KINDS[subject.case.kind].ledgers


def all_ledgers() -> dict[str, Ledger]:
    """Return the ledgers of every kind of case, by name."""
    return {ledger.name: ledger for kind in kinds_in_lock_order() for ledger in kind.ledgers}
