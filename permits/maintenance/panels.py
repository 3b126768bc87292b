"""What the case page shows of the site's maintenance."""

from casework.accounts.models import Role
from casework.append_only import last_of
from casework.cases.kinds import PanelContext
from permits.applications.models import Application
from permits.maintenance.agreements import current_agreement, recordings_of
from permits.maintenance.models import InventoryLine
from permits.maintenance.responsibility import authority_over


def maintenance_panel(application: Application, roles: set[Role]) -> PanelContext:
    if not application.is_filed:
        return None
    texts = [recording for recording in recordings_of(application) if not recording.easement]
    return {
        "practices": application.practices.filter(retired_on=None).count(),
        "agreement": current_agreement(application),
        "recorded": last_of(recording for recording in texts if recording.recorded_on),
        "to_record": any(not recording.recorded_on for recording in texts),
        "party": application.responsibilities.last(),
    }


def owner_panel(listing: Application, roles: set[Role]) -> PanelContext:
    return {"party": listing.responsibilities.last(), "authority": authority_over(listing)}


def reports_panel(listing: Application, roles: set[Role]) -> PanelContext:
    return {
        "reports": listing.maintenance_reports.reverse()
        .select_related("document")
        .prefetch_related("photographs")
    }


def practices_panel(application: Application, roles: set[Role]) -> PanelContext:
    lines = list(InventoryLine.objects.filter(case=application.case))
    return {"lines": lines} if lines or application.is_listed else None
