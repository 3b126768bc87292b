"""What the case page shows of the fee."""

from casework.accounts.models import Role
from casework.cases.kinds import PanelContext
from permits.applications.models import Application
from permits.fees import ledger


def fee_panel(application: Application, roles: set[Role]) -> PanelContext:
    if not application.is_filed or application.imported:
        return None
    entries, balance = ledger.entries(application), ledger.balance(application)
    reversed_ones = {each.reverses_id for each in entries}
    return {
        "reports": application.payment_reports.filter(settled_on=None),
        "entries": entries,
        "reversible": [
            each for each in entries if each.kind in ledger.RECEIVED and each.pk not in reversed_ones
        ],
        "balance": balance,
        "overpaid": -balance,
    }
