"""After a sale: who takes over which practices."""

from collections.abc import Collection

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.exceptions import Refused
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import Addressee, write_notice
from casework.words import day
from permits.applications.models import Application
from permits.construction.models import Sale
from permits.maintenance.deadlines.follow_up import unsettled_sales
from permits.maintenance.forms.responsibility import TakeoverForm
from permits.maintenance.handing_over import hand_over
from permits.maintenance.models import CHARGE_WARNING, Responsibility
from permits.maintenance.responsibility import notify_site, schedules_of, who_maintains
from standards.findings import listed

CITES = "15-8-8(d)(7)"


def settle_sale(
    ctx: ActContext, application: Application, sale: Sale, takes_over: str, practices: Collection[str]
) -> None:
    """Record whether a buyer takes over "all", "some" or "none" of the practices, and write to one who takes
    any."""
    buyer = Addressee(sale.name, sale.address, sale.email)
    chosen = application.current_practices.filter(pk__in=practices)
    if (takes_over == "some") != chosen.exists():
        raise Refused(
            "Tick practices if the buyer takes over only some, and otherwise tick none.", "practices"
        )
    sale.settled_on = ctx.today
    sale.save(update_fields=["settled_on"])
    if takes_over == "all":
        application.practices.exclude(maintainer_address="").update(
            maintained_by="", maintainer_address="", maintainer_email=""
        )
        hand_over(ctx, application, Responsibility.Kind.OWNER, buyer, sale.on)
    elif takes_over == "some":
        chosen.update(
            maintained_by=buyer.name, maintainer_address=buyer.address, maintainer_email=buyer.email
        )
        text = (
            f"{buyer.name} has maintained {listed(map(str, chosen))} since {day(sale.on)}, as the owner of "
            f"{sale.land}."
        )
        ctx.record(text, on=sale.on, citation=CITES)
        notify_site(ctx, application, "A buyer has taken over some practices", text, tells=AN_EVENT)
        sections: dict[str, str | list[str]] = {
            "Your practices": schedules_of(chosen),
            "What happens next": f"The Village will ask you for reports, and will inspect. {CHARGE_WARNING}",
        }
        write_notice(
            ctx, "responsibility", "Responsibility for maintenance", text, sections=sections, to=buyer
        )
    else:
        ctx.record(f"{buyer.name} takes over no practice. {who_maintains(application)}", citation=CITES)


@act(
    "Record who takes over",
    on=Application,
    by=COUNTER,
    cites=CITES,
    form=TakeoverForm,
    when=lambda application: application.permit and unsettled_sales(application),
    place="",
    tab="upkeep",
    undo=struck("sales practices responsibilities"),
    writes=Writes.LETTER,
)
def record_takeover(
    ctx: ActContext, application: Application, *, sale: Sale, takes_over: str, practices: Collection[str] = ()
) -> None:
    """A buyer who takes over gets a letter with their duties, and from then on the notices about their
    practices."""
    if not unsettled_sales(application).filter(pk=sale.pk).exists():
        raise Refused("That has already been recorded.")
    settle_sale(ctx, application, sale, takes_over, practices)
