"""What the case page shows of the fee."""

from casework.accounts.models import Role
from casework.cases.kinds import PanelContext
from permits.applications.models import Application
from permits.fees import ledger


def fee_panel(application: Application, roles: set[Role]) -> PanelContext:
    if not application.is_filed or application.imported:
        return None
    entries, balance = ledger.entries(application), ledger.balance(application)
    reversed_ids = {entry.reverses_id for entry in entries}
    return {
        "reports": ledger.unsettled_reports(application),
        "entries": entries,
        "reversible": [
            entry for entry in entries if entry.kind in ledger.RECEIVED and entry.pk not in reversed_ids
        ],
        "balance": balance,
        "overpaid": -balance,
    }
