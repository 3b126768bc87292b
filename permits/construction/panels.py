"""What the case page shows of the work on the site."""

from casework.accounts.models import Role
from casework.cases.kinds import PanelContext
from casework.localtime import today
from permits.applications.models import Application
from permits.construction.deadlines.log import entries_of, owed_entries, shutdowns_of


def construction_panel(application: Application, roles: set[Role]) -> PanelContext:
    if (permit := application.permit) is None:
        return None
    return {
        "permit": permit,
        "notices": application.required_notices.all(),
        "entries": len(entries_of(application)),
        "shutdowns": [
            each for each in shutdowns_of(application) if not each.objected_on and each.last_day >= today()
        ],
        "missed": sum(each.missed for each in owed_entries(application)),
        "modifications": [each.modification for each in application.modified_plans],
        "lots": application.lots.prefetch_related("parcel", "split_from"),
        "renewals": application.renewals.exclude(case__number=None).values_list("case__number", flat=True),
    }
