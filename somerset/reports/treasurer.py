"""Money that came in and went out, and what is still owed, read straight from the ledger."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from heapq import merge
from typing import Any, NamedTuple

from casework.cases.subjects import Subject
from casework.ledger.accounts import all_accounts
from casework.ledger.models import Group, Method
from casework.ledger.queries import debts, entries, money_moved
from casework.localtime import today
from permits.guarantees.models import GuaranteeEntry, Instrument
from somerset.models import Bookkeeping

GUARANTEE_ACCOUNTS = {"escrow": "Cash escrow", "draw": "Draws on guarantees"}
NO_DEPOSIT, PAID_BACK = Method.CREDIT.label, Method.REFUND.label
AGES = {30: "0 to 30 days", 60: "31 to 60 days", 90: "61 to 90 days"}


class Movement(NamedTuple):
    """A row of the receipts report: one sum that came in or went out."""

    number: str | None
    project: str
    on: date
    entry: str
    reference: str
    method: str
    account: str
    amount: Decimal  # positive when it came in


def account_titles() -> dict[str, str]:
    return {name: account.title for name, account in all_accounts().items()} | GUARANTEE_ACCOUNTS


def _ledger(first: date, last: date) -> Iterator[Movement]:
    for entry in money_moved(first, last).iterator():
        case, reference = entry.case, f"{entry.receipt_number} {entry.reference}".strip()
        yield Movement(
            case.number,
            case.title,
            entry.booked_on,
            entry.label,
            reference,
            entry.get_method_display() or "Not recorded",
            entry.account,
            entry.paid,
        )


def _guarantees(first: date, last: date) -> Iterator[Movement]:
    """Yield the movements of cash escrow, and draws. A letter of credit or a bond is not money until it is
    drawn on."""
    rows = GuaranteeEntry.objects.filter(on__range=(first, last)).order_by("on", "id")
    for row in rows.select_related("application__case", "instrument", "reverses").iterator():
        case, instrument, kind = row.application.case, row.instrument, (row.reverses or row).kind
        is_cash, is_draw = instrument.kind == Instrument.Kind.CASH, kind == GuaranteeEntry.Kind.DRAW
        line = (case.number, case.title, row.on, row.get_kind_display(), str(instrument))
        if is_cash:
            how = {"draw": NO_DEPOSIT, "release": PAID_BACK}.get(kind, "Escrow deposit")
            yield Movement(*line, how, "escrow", row.amount)
        if is_draw:
            yield Movement(*line, NO_DEPOSIT if is_cash else "From the issuer", "draw", -row.amount)


def receipts(first: date, last: date) -> Iterator[Sequence[Any]]:
    """Yield all the money that came in or went out in a period, in order of day, with its account."""
    codes, titles = vars(Bookkeeping.current()), account_titles()
    for movement in merge(_ledger(first, last), _guarantees(first, last), key=lambda movement: movement.on):
        yield movement._replace(account=f"{codes[movement.account]} {titles[movement.account]}".strip())


def _aged(subject: Subject, account: str, left: Decimal) -> Iterator[Sequence[Any]]:
    """Yield a balance in parts by age. Payments go to the oldest debt first, so what is left is the
    newest."""
    found = entries(subject, account)
    undone = {entry.reverses_id for entry in found}
    charges = [entry for entry in found if entry.group == Group.CHARGES and entry.amount > 0]
    dated = [
        (entry.on, entry.amount)
        for entry in sorted(charges, key=lambda entry: (entry.on, entry.pk), reverse=True)
        if entry.pk not in undone and not entry.reverses_id
    ]
    case, debtor = subject.case, subject.addressee.name
    for on, amount in [*dated, (dated[-1][0] if dated else today(), left)]:
        if (part := min(left, amount)) > 0:
            left -= part
            age = next((words for most, words in AGES.items() if (today() - on).days <= most), "Over 90 days")
            yield case.number, case.title, debtor, all_accounts()[account].title, on, part, age


def owed(first: date, last: date) -> Iterator[Sequence[Any]]:
    """Yield what is unpaid today, by age. What has gone on the tax roll is the county's to collect."""
    for subject, account, left in debts():
        yield from _aged(subject, account, left)
