"""What the case page shows of where the site is, and of what lies near it."""

from casework.accounts.models import OFFICE, Role
from casework.cases.kinds import PanelContext
from permits.applications.models import Application
from permits.land.acts.locations import places


def map_panel(application: Application, roles: set[Role]) -> PanelContext:
    if not (application.is_filed and roles & {Role.APPLICANT, *OFFICE}):
        return None
    return {"places": places(application)}
