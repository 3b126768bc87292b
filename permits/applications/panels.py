"""What the case page shows of the application itself."""

from casework.accounts.models import Role
from casework.cases.kinds import PanelContext
from permits.applications.completeness import arrival_dates
from permits.applications.models import Application, contacts_in_order
from permits.plans.required_documents import SKETCH
from permits.plans.versions import working_documents


def details_panel(application: Application, roles: set[Role]) -> PanelContext:
    if not application.is_filed:
        return None
    return {"contacts": contacts_in_order(application), "arrivals": arrival_dates(application)}


def meeting_panel(application: Application, roles: set[Role]) -> PanelContext:
    if application.imported:
        return None
    sketches = [] if application.is_filed else working_documents(application).filter(item=SKETCH)
    return {"meeting": application.meeting, "sketches": sketches}
