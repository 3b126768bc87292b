"""Reading an application's ledger: what was charged, what was paid, and what is owed."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from django.db.models import QuerySet

from casework.query_cache import cached
from casework.words import day, money
from permits.applications.models import Application
from permits.fees.models import FeeRate, LedgerEntry, PaymentReport

Kind = LedgerEntry.Kind
RECEIVED = (Kind.CHECK, Kind.CASH, Kind.ONLINE)
PAID = (*RECEIVED, Kind.CREDIT)


@cached
def entries(application: Application) -> list[LedgerEntry]:
    return list(application.ledger.all())


def _total(rows: Iterable[LedgerEntry]) -> Decimal:
    return sum((entry.amount for entry in rows), Decimal("0.00"))  # SQLite would add floats


def _charged(rows: Iterable[LedgerEntry]) -> Decimal:
    return _total(entry for entry in rows if entry.kind in (Kind.FEE, Kind.ADJUSTMENT))


def fee(application: Application) -> Decimal:
    """Return the fee as it was invoiced, with any adjustments."""
    return _charged(entries(application))


def balance(application: Application) -> Decimal:
    """Return what is still owed. It is negative if the fee is overpaid."""
    return _total(entries(application))


def payments(application: Application) -> "QuerySet[LedgerEntry]":
    """Return every payment, including those that were later returned or canceled."""
    return application.ledger.filter(kind__in=PAID)


def unsettled_reports(application: Application) -> "QuerySet[PaymentReport]":
    return application.payment_reports.filter(settled_on=None)


def adjust_fee(application: Application, rate: FeeRate, on: date) -> bool:
    """Adjust the fee to what the site's acres come to at this rate, and say whether that changed it."""
    difference = rate.fee(application.case.site.acres or Decimal(0)) - fee(application)
    if difference:
        application.ledger.create(kind=Kind.ADJUSTMENT, amount=difference, on=on)
    return bool(difference)


def fee_arrived_on(application: Application) -> date | None:
    """The day on which payments first covered the fee. A check returned after that resets no clock."""
    rows = entries(application)
    owed = _charged(rows)
    canceled = {each.reverses_id for each in rows if each.kind == Kind.CANCELED}
    money_moved = (each for each in rows if each.kind in (*PAID, Kind.RETURNED) and each.pk not in canceled)
    for entry in sorted(money_moved, key=lambda each: each.on):
        owed -= entry.paid
        if owed <= 0:
            return entry.on
    return None


def owes_for_returned_check(application: Application) -> bool:
    return balance(application) > 0 and application.ledger.filter(kind=Kind.RETURNED).exists()


def described(payment: LedgerEntry) -> str:
    """Return a payment in words, with its payer, day and receipt."""
    return (
        f"{money(payment.paid)} from {payment.payer}, received on {day(payment.on)} (receipt "
        f"{payment.receipt_number})"
    )
