"""What the case page shows of off-site treatment and its charges."""

from casework.accounts.models import Role
from casework.cases.kinds import PanelContext
from casework.ledger.forms import reversible
from casework.ledger.queries import entries
from permits.applications.models import OFF_SITE, Application
from permits.off_site.models import lapsed_fees, owed


def off_site_panel(application: Application, roles: set[Role]) -> PanelContext:
    treatments = application.treatments.select_related("facility")
    charges = entries(application, OFF_SITE)
    if not (treatments or charges or application.alternative_submittals):
        return None
    balance = owed(application)
    return {
        "treatments": treatments,
        "charges": charges,
        "reversible": reversible(application.charges),
        "owed": balance,
        "refund": -balance,
        "lapsed": lapsed_fees(application),
    }
