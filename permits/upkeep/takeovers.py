"""After a sale: who takes over which practices."""

from collections.abc import Collection, Iterator

from django.db.models import QuerySet

from permits.applications.models import KIND, Application
from permits.construction.models import Sale
from permits.inspections.corrections import CHARGE_WARNING
from permits.maintenance.models import Responsibility
from permits.maintenance.responsibility import notify_site, schedules_of, who_maintains
from permits.upkeep.handing_over import hand_over
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.acts.wrapper import Writes, act
from somerset.core.cases.forms import ActForm
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import struck
from somerset.core.clocks.duties import duty
from somerset.core.clocks.reconciling import Due, derives
from somerset.core.forms import radios, set_choices, ticks
from somerset.core.notices.letters import Addressee, write_notice
from somerset.core.pages import Refused
from somerset.core.words import day
from standards.findings import listed

CITES = "15-8-8(d)(7)"
TAKEOVERS = [
    ("all", "All of them. Every notice about maintenance goes to the buyer"),
    ("some", "Only the practices checked below"),
    ("none", "None. Whoever maintains them now goes on doing so"),
]
ASK = duty(
    "takeover",
    "Find out who takes over maintenance",
    CITES,
    owed_by=Role.INSPECTOR,
    act="record_takeover",
    days=30,
    target=True,
)


def unsettled_sales(application: Application) -> "QuerySet[Sale]":
    return application.sales.filter(settled_on=None)


@derives(KIND, ASK)
def duty_to_ask(application: Application) -> Iterator[Due]:
    for sale in unsettled_sales(application) if application.permit else ():
        title = f"Find out which practices {sale.name} takes over, as the owner of {sale.land}"
        yield Due(ASK, "the sale was recorded", key=sale.pk, title=title)


class TakeoverFields(ActForm):
    takes_over = radios("Which practices does the buyer take over?", TAKEOVERS)
    practices = ticks("The buyer's practices", required=False)

    def offer_practices(self, *, unknown: bool = False) -> None:
        choices = [
            (str(each.pk), f"{each}. {each.location}".strip()) for each in self.subject.current_practices
        ]
        set_choices(self, "practices", choices)
        if unknown:
            self.fields["takes_over"].required = False
            set_choices(self, "takes_over", [*TAKEOVERS, ("", "I do not know yet")])
        self.needed_sometimes = ("takes_over", "practices")


def settle_sale(
    step: Step, application: Application, sale: Sale, takes_over: str, practices: Collection[str]
) -> None:
    buyer = Addressee(sale.name, sale.address, sale.email)
    chosen = application.current_practices.filter(pk__in=practices)
    if (takes_over == "some") != chosen.exists():
        raise Refused(
            "Tick practices if the buyer takes over only some, and otherwise tick none.", "practices"
        )
    sale.settled_on = step.today
    sale.save(update_fields=["settled_on"])
    if takes_over == "all":
        application.practices.exclude(maintainer_address="").update(
            maintained_by="", maintainer_address="", maintainer_email=""
        )
        hand_over(step, application, Responsibility.Kind.OWNER, buyer, sale.on)
    elif takes_over == "some":
        chosen.update(
            maintained_by=buyer.name, maintainer_address=buyer.address, maintainer_email=buyer.email
        )
        text = (
            f"{buyer.name} has maintained {listed(map(str, chosen))} since {day(sale.on)}, as the owner of "
            f"{sale.land}."
        )
        step.record(text, on=sale.on, citation=CITES)
        notify_site(step, application, "A buyer has taken over some practices", text)
        sections: dict[str, str | list[str]] = {
            "Your practices": schedules_of(chosen),
            "What happens next": f"The Village will ask you for reports, and will inspect. {CHARGE_WARNING}",
        }
        write_notice(
            step, "responsibility", "Responsibility for maintenance", text, sections=sections, to=buyer
        )
    else:
        step.record(f"{buyer.name} takes over no practice. {who_maintains(application)}", citation=CITES)


class TakeoverForm(TakeoverFields):
    button = "Record it"

    def prepare(self) -> None:
        sale = self.pick(unsettled_sales(self.subject))
        self.about = f"{sale.name} has owned {sale.land} since {day(sale.on)}. {who_maintains(self.subject)}"
        self.chosen = {"sale": sale}
        self.offer_practices()


@act(
    "Record who takes over",
    by=COUNTER,
    cites=CITES,
    form=TakeoverForm,
    when=lambda application: application.permit and unsettled_sales(application),
    place="",
    undo=struck("sales practices responsibilities"),
    writes=Writes.LETTER,
)
def record_takeover(
    step: Step, application: Application, *, sale: Sale, takes_over: str, practices: Collection[str] = ()
) -> None:
    """A buyer who takes over gets a letter with their duties, and from then on the notices about their
    practices."""
    if not unsettled_sales(application).filter(pk=sale.pk).exists():
        raise Refused("That has already been recorded.")
    settle_sale(step, application, sale, takes_over, practices)
