"""Money that came in and went out, and what is still owed, read straight from the ledgers."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from heapq import merge
from typing import Any, NamedTuple

from django.db.models import Case, Expression, F, Q, QuerySet, Sum, When

from casework.cases import models as cases
from casework.cases.state_machine import STRUCK
from casework.ledger.acts import PAID_OUT
from casework.ledger.ledgers import all_ledgers
from casework.ledger.receipts import CREDIT, METHODS
from casework.localtime import today
from enforcement.models import Cost, Violation
from permits.applications.models import Application
from permits.fees.models import LedgerEntry
from permits.guarantees.models import GuaranteeEntry, Instrument
from permits.off_site.models import Charge
from somerset.models import Bookkeeping

ACCOUNTS = {
    "fee": "Application fees",
    "off_site": "Off-site costs",
    "costs": "The Village's costs",
    "escrow": "Cash escrow",
    "draw": "Draws on guarantees",
}
NO_DEPOSIT = "Between accounts"
METHOD_LABELS = dict(METHODS) | {"refund": "Paid back", CREDIT: NO_DEPOSIT, "moved": NO_DEPOSIT}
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


# A slip is put right on its own day, so that each day matches its deposit. A returned check is no slip.
DEPOSIT_DAY = Case(When(kind__in=("canceled", "reversal"), then="reverses__on"), default="on")


def _of_kinds(
    rows: QuerySet[Any], period: Q, *kinds: str, day: Expression | F = DEPOSIT_DAY
) -> Iterator[Any]:
    """Return a ledger's entries of these kinds in a period, with those that reverse them, in order of day."""
    entries = rows.annotate(day=day).filter(period, Q(kind__in=kinds) | Q(reverses__kind__in=kinds))
    return entries.select_related("reverses").order_by("day", "id").iterator()


def _movement(
    case: cases.Case, row: Any, reference: str, how: str, account: str, amount: Decimal
) -> Movement:
    method = METHOD_LABELS.get(how, how or "Not recorded")
    return Movement(
        case.number, case.title, row.day, row.get_kind_display(), reference, method, account, amount
    )


def _fees(period: Q) -> Iterator[Movement]:
    rows = LedgerEntry.objects.select_related("application__case")
    for row in _of_kinds(rows.defer("application__working_data"), period, *METHOD_LABELS):
        reference = f"{row.receipt_number} {row.reference}".strip()
        yield _movement(row.application.case, row, reference, (row.reverses or row).kind, "fee", -row.amount)


def _payments(rows: QuerySet[Any], period: Q, owner: str, words: str, account: str) -> Iterator[Movement]:
    """Yield the payments and refunds in a ledger. `owner` and `words` name the fields that hold an entry's
    subject and its reference."""
    for row in _of_kinds(rows.select_related(f"{owner}__case"), period, "payment", "refund"):
        paid = row.reverses or row
        how = paid.method or ("refund" if paid.kind == "refund" else "")
        yield _movement(getattr(row, owner).case, row, getattr(row, words), how, account, -row.amount)


def _guarantees(period: Q) -> Iterator[Movement]:
    """Yield the movements of cash escrow, and draws. A letter of credit or a bond is not money until it is
    drawn on."""
    rows = GuaranteeEntry.objects.select_related("application__case", "instrument")
    for row in _of_kinds(rows, period, *GuaranteeEntry.Kind.values, day=F("on")):
        case, instrument, kind = row.application.case, row.instrument, (row.reverses or row).kind
        is_cash, is_draw = instrument.kind == Instrument.Kind.CASH, kind == GuaranteeEntry.Kind.DRAW
        if is_cash:
            how = {"draw": NO_DEPOSIT, "release": "refund"}.get(kind, "Escrow deposit")
            yield _movement(case, row, str(instrument), how, "escrow", row.amount)
        if is_draw:
            how = NO_DEPOSIT if is_cash else "From the issuer"
            yield _movement(case, row, str(instrument), how, "draw", -row.amount)


def receipts(first: date, last: date) -> Iterator[Sequence[Any]]:
    """Yield all the money that came in or went out in a period, in order of day, with its account."""
    period, codes = Q(day__range=(first, last)), vars(Bookkeeping.current())
    for movement in merge(
        _fees(period),
        _payments(Charge.objects.all(), period, "application", "basis", "off_site"),
        _payments(Cost.objects.all(), period, "violation", "description", "costs"),
        _guarantees(period),
        key=lambda movement: movement.on,
    ):
        yield movement._replace(account=f"{codes[movement.account]} {ACCOUNTS[movement.account]}".strip())


def _aged(subject: Application | Violation, name: str, left: Decimal) -> Iterator[Sequence[Any]]:
    """Yield a balance in parts by age. Payments go to the oldest debt first, so what is left is the
    newest."""
    debts = all_ledgers()[name].rows(subject).filter(amount__gt=0, reverses=None, reversal=None)
    dated = list(
        debts.exclude(kind__in=(*PAID_OUT, "off_roll")).order_by("-on", "-id").values_list("on", "amount")
    )
    case, debtor = subject.case, subject.addressee.name
    for on, amount in [*dated, (dated[-1][0] if dated else today(), left)]:
        if (part := min(left, amount)) > 0:
            left -= part
            age = next((words for most, words in AGES.items() if (today() - on).days <= most), "Over 90 days")
            yield case.number, case.title, debtor, ACCOUNTS[name], on, part, age


def owed(first: date, last: date) -> Iterator[Sequence[Any]]:
    """Yield what is unpaid today, by age. What has gone on the tax roll is the county's to collect."""
    for name, subjects, rows in (
        ("fee", Application.objects, "ledger"),
        ("off_site", Application.objects, "charges"),
        ("costs", Violation.objects, "costs"),
    ):
        owing = subjects.exclude(state=STRUCK).annotate(left=Sum(f"{rows}__amount")).filter(left__gt=0)
        for subject in owing.select_related("case").order_by("id").iterator():
            left = subject.owed if isinstance(subject, Violation) else all_ledgers()[name].balance(subject)
            yield from _aged(subject, name, left)
