"""Closing the clerk's task for a change of parcel."""

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Audience
from permits.applications.models import Application
from permits.land.forms import ParcelChangeForm
from permits.land.models import ParcelChange


@act(
    "Look into a change of parcel",
    on=Application,
    by=COUNTER,
    form=ParcelChangeForm,
    when=lambda application: application.parcel_changes.filter(settled_on=None).exists(),
    place="",
    undo=struck("parcel_changes"),
)
def settle_parcel_change(
    ctx: ActContext, application: Application, *, change: ParcelChange, note: str
) -> None:
    """This only closes the task. If the owner, the address or the lots have changed, enter that on the site's
    page first."""
    application.parcel_changes.filter(pk=change.pk).update(settled_on=ctx.today)
    ctx.record(f"A change of parcel was looked into.\n{change}\n{note}", audience=Audience.OFFICE)
