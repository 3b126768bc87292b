"""After a sale: who takes over which practices."""

from collections.abc import Collection

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.exceptions import Refused
from casework.letters.facts import AN_EVENT
from casework.people.entering import question_inherited_email
from casework.words import day
from ordinance.names import section
from permits.applications.models import Application
from permits.construction.models import Sale
from permits.maintenance.answering import answers_for
from permits.maintenance.deadlines.follow_up import unsettled_sales
from permits.maintenance.forms.responsibility import TakeoverForm
from permits.maintenance.handing_over import hand_over, write_duties_letter
from permits.maintenance.models import Responsibility
from permits.maintenance.responsibility import notify_site, who_maintains
from standards.findings import listed

CITES = section("8(d)(7)")


def settle_sale(
    ctx: ActContext, application: Application, sale: Sale, takes_over: str, practices: Collection[str]
) -> None:
    """Record whether a buyer takes over "all", "some" or "none" of the practices, and write to one who takes
    any."""
    buyer = sale.buyer
    chosen = application.current_practices.filter(pk__in=practices)
    if (takes_over == "some") != chosen.exists():
        raise Refused(
            "Tick practices if the buyer takes over only some, and otherwise tick none.", "practices"
        )
    sale.settled_on = ctx.today
    sale.save(update_fields=["settled_on"])
    if takes_over == "all":
        for practice in application.practices.all():
            if practice.maintainer:
                practice.takeovers.create(person=None, since=sale.on)
        hand_over(ctx, application, Responsibility.Kind.OWNER, buyer, sale.on)
    elif takes_over == "some":
        sellers = {
            seller.key: seller for practice in chosen if (seller := answers_for(application, practice))
        }
        text = (
            f"{buyer.name} has maintained {listed(map(str, chosen))} since {day(sale.on)}, as the owner of "
            f"{sale.land}."
        )
        ctx.record(text, on=sale.on, citation=CITES)
        for practice in chosen:
            if (seller := answers_for(application, practice)) and sellers.pop(seller.key, None):
                question_inherited_email(ctx, buyer, seller)
                subject = "A buyer has taken over some practices"
                notify_site(ctx, application, subject, text, tells=AN_EVENT, practice=practice)
            practice.takeovers.create(person=buyer, since=sale.on)
        write_duties_letter(ctx, application, buyer, text)
    else:
        ctx.record(f"{buyer.name} takes over no practice. {who_maintains(application)}", citation=CITES)


@act(
    "Record who takes over",
    on=Application,
    by=COUNTER,
    cites=CITES,
    form=TakeoverForm,
    when=lambda application: (application.permit or application.is_listed) and unsettled_sales(application),
    place="",
    tab="upkeep",
    undo=struck("sales practices__takeovers responsibilities"),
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
