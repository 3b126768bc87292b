"""Things worth saying about a plan that are no finding under the Chapter."""

from decimal import Decimal
from typing import Any

from permits.applications.models import Application
from standards.findings import figure

STATE_PERMIT_FROM_ACRES = 1  # disturbed; Wis. Adm. Code NR 216


def advice(application: Application, data: dict[str, Any] | None, *, for_applicant: bool = True) -> list[str]:
    """Return the notes on a plan's site: an area unlike the application's, and the State's own rules."""
    site = (data or {}).get("site") or {}
    applied_for, notes = application.case.site.acres, []
    planned = None if site.get("acres") is None else Decimal(str(site["acres"]))
    if applied_for and planned not in (None, applied_for):
        notes.append(
            f"The plan data gives the site as {figure(planned, 'acres')}, but the application says "
            f"{figure(applied_for, 'acres')}. The fee is figured on the application's area."
        )
    if for_applicant and Decimal(str(site.get("disturbed_acres") or 0)) >= STATE_PERMIT_FROM_ACRES:
        notes.append(
            "State rules also apply from one acre disturbed. Send the Wisconsin DNR a notice of intent at "
            "least 14 working days before work starts, with a copy to the Village. NR 151 may ask for more "
            "than the Village does. The plan's design checks set its tests beside the Chapter's."
        )
    return notes
