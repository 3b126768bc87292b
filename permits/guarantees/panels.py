"""What the case page shows of the financial guarantee."""

from casework.accounts.models import OFFICE, Role
from casework.cases.kinds import PanelContext
from permits.applications.models import Application
from permits.applications.state_machine import GRANTED
from permits.guarantees import ledger
from permits.guarantees.models import Guarantee, Portion


def _portion_summary(application: Application, required: Guarantee, portion: Portion) -> dict[str, object]:
    held = ledger.held(application, portion=portion)
    return {
        "name": portion.label,
        "required": getattr(required, portion),
        "held": held,
        "lapsed": held - ledger.drawable(application, portion),
        "has_served": ledger.has_served_its_purpose(application, portion),
    }


def guarantee_panel(application: Application, roles: set[Role]) -> PanelContext:
    required = ledger.required_guarantee(application)
    may_require = application.state in GRANTED and Role.INSPECTOR in roles
    if not (required or may_require) or not roles & {Role.APPLICANT, *OFFICE}:
        return None
    return {
        "required": required,
        "portions": [_portion_summary(application, required, portion) for portion in Portion]
        if required
        else [],
        "shortfall": ledger.shortfall(application),
        "instruments": [
            (instrument, ledger.held(application, instrument=instrument))
            for instrument in application.instruments.all()
        ],
        "entries": application.guarantee_entries.select_related("reversal"),
    }
