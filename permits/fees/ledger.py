"""Reading the fee's account: what was charged, what was paid, and what is owed."""

from decimal import Decimal

from django.db.models import QuerySet

from casework.ledger.models import Group, Kind, LedgerEntry
from casework.ledger.queries import entries, payable, total
from permits.applications.models import FEE, Application
from permits.fees.models import PaymentReport


def fee(application: Application) -> Decimal:
    """Return the fee as it was invoiced, with any adjustments."""
    return total(entries(application, FEE), Group.CHARGES)


def balance(application: Application) -> Decimal:
    """Return what is still owed. It is negative if the fee is overpaid."""
    return payable(application, FEE)


def payments(application: Application) -> "QuerySet[LedgerEntry]":
    """Return every payment, including those that were later returned or canceled."""
    return application.ledger.filter(kind=Kind.PAYMENT)


def unsettled_reports(application: Application) -> "QuerySet[PaymentReport]":
    return application.payment_reports.filter(settled_on=None)


def owes_for_returned_check(application: Application) -> bool:
    return balance(application) > 0 and any(
        entry.kind == Kind.RETURNED for entry in entries(application, FEE)
    )
