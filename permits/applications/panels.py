"""What the case page shows of the application itself."""

from casework.accounts.models import Role
from casework.cases.kinds import PanelContext
from permits.applications.completeness import arrival_dates
from permits.applications.models import Application, contacts_in_order


def details_panel(application: Application, roles: set[Role]) -> PanelContext:
    if not application.is_filed:
        return None
    return {"contacts": contacts_in_order(application), "arrivals": arrival_dates(application)}


def meeting_panel(application: Application, roles: set[Role]) -> PanelContext:
    return None if application.imported else {"meeting": application.meeting}
