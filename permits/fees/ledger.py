"""Reading an application's ledger."""

from datetime import date
from decimal import Decimal

from django.db.models import QuerySet

from permits.applications.models import Application
from permits.fees.models import LedgerEntry

Kind = LedgerEntry.Kind
PAID = (Kind.CHECK, Kind.CASH, Kind.ONLINE)


def _total(entries: "QuerySet[LedgerEntry]") -> Decimal:
    return sum(entries.values_list("amount", flat=True), Decimal("0.00"))  # SQLite would add floats


def fee(application: Application) -> Decimal:
    return _total(application.ledger.filter(kind__in=[Kind.FEE, Kind.ADJUSTMENT]))


def balance(application: Application) -> Decimal:
    return _total(application.ledger.all())


def payments(application: Application) -> "QuerySet[LedgerEntry]":
    return application.ledger.filter(kind__in=PAID)


def fee_arrived_on(application: Application) -> date | None:
    """The day on which payments first covered the fee. A check returned after that resets no clock."""
    owed = fee(application)
    money_moved = application.ledger.filter(kind__in=[*PAID, Kind.RETURNED])
    for entry in money_moved.exclude(reversal__kind=Kind.CANCELED).order_by("on", "id"):
        owed -= entry.paid
        if owed <= 0:
            return entry.on
    return None


def owes_for_returned_check(application: Application) -> bool:
    return balance(application) > 0 and application.ledger.filter(kind=Kind.RETURNED).exists()
