"""What the case page shows of where the site is, and of what lies near it."""

from casework.accounts.models import OFFICE, Role
from casework.cases.kinds import PanelContext
from permits.applications.models import Application
from permits.land.models import Layer
from permits.land.nearby import WITHIN_FT, advice
from permits.land.queries import parcels_of, site_and_practice_locations


def map_panel(application: Application, roles: set[Role]) -> PanelContext:
    if not (application.is_filed and roles & {Role.APPLICANT, *OFFICE}):
        return None
    return {"places": site_and_practice_locations(application)}


def nearby_panel(application: Application, roles: set[Role]) -> PanelContext:
    """Return the office's panel of what is mapped near the site, if any such layer is loaded."""
    if not roles & set(OFFICE):
        return None
    layers = list(Layer.objects.filter(in_use=True, kind__in=WITHIN_FT).order_by("id"))
    if not layers:
        return None
    parcels, plan = list(parcels_of(application)), application.plan
    return {"advice": list(advice(layers, parcels, plan.data if plan else None)) if parcels else []}
