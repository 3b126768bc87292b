"""Reading an application's ledger: what was charged, what was paid, and what is owed."""

from collections.abc import Iterable
from decimal import Decimal

from django.db.models import QuerySet

from casework.query_cache import cached
from casework.words import day, money
from permits.applications.models import Application
from permits.fees.models import LedgerEntry, PaymentReport

RECEIVED = (LedgerEntry.Kind.CHECK, LedgerEntry.Kind.CASH, LedgerEntry.Kind.ONLINE)
PAID = (*RECEIVED, LedgerEntry.Kind.CREDIT)


@cached
def entries(application: Application) -> list[LedgerEntry]:
    return list(application.ledger.all())


def _total(rows: Iterable[LedgerEntry]) -> Decimal:
    return sum((entry.amount for entry in rows), Decimal("0.00"))  # SQLite would add floats


def fee(application: Application) -> Decimal:
    """Return the fee as it was invoiced, with any adjustments."""
    charges = (LedgerEntry.Kind.FEE, LedgerEntry.Kind.ADJUSTMENT)
    return _total(entry for entry in entries(application) if entry.kind in charges)


def balance(application: Application) -> Decimal:
    """Return what is still owed. It is negative if the fee is overpaid."""
    return _total(entries(application))


def payments(application: Application) -> "QuerySet[LedgerEntry]":
    """Return every payment, including those that were later returned or canceled."""
    return application.ledger.filter(kind__in=PAID)


def unsettled_reports(application: Application) -> "QuerySet[PaymentReport]":
    return application.payment_reports.filter(settled_on=None)


def owes_for_returned_check(application: Application) -> bool:
    return balance(application) > 0 and application.ledger.filter(kind=LedgerEntry.Kind.RETURNED).exists()


def describe_payment(payment: LedgerEntry) -> str:
    """Return a payment in words, with its payer, day and receipt."""
    return (
        f"{money(payment.paid)} from {payment.payer}, received on {day(payment.on)} (receipt "
        f"{payment.receipt_number})"
    )
