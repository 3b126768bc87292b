"""The clerk's duty to look into what a new parcel file shows."""

from collections.abc import Iterator

from casework.accounts.models import Role
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from permits.applications.models import Application

PARCEL_CHANGE = duty(
    "parcel_change",
    "Look into a change of parcel",
    "",
    owed_by=Role.CLERK,
    act="settle_parcel_change",
    days=30,
    target=True,
)


@derives(PARCEL_CHANGE)
def parcel_change_duties(application: Application) -> Iterator[Due]:
    # The duty does not quote the change, whose words are for the office alone.
    for change in application.parcel_changes.filter(settled_on=None):
        yield Due(PARCEL_CHANGE, "the parcel file was loaded", change.found_on, key=change.pk)
