"""Work by the Village, and its itemized costs (15-8-13(e), (l))."""

from datetime import date
from decimal import Decimal

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Document
from casework.exceptions import Refused
from casework.ledger.posting import enter
from casework.words import day, money
from enforcement import letters
from enforcement.forms.costs import CostForm, WorkForm
from enforcement.models import COSTS, SPENT, Violation
from enforcement.party import keep_party_in, let_party_in
from ordinance.names import section


@act(
    "Record work by the Village",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("13(e), (l)"),
    form=WorkForm,
    place="",
    tab="costs",
    undo=struck("works case__parties", then=keep_party_in, needed_by="add_cost"),
    writes=Writes.LETTER,
)
def record_work(ctx: ActContext, violation: Violation, *, why: str, on: date, description: str) -> None:
    """The responsible party is told, and warned that they will owe the cost. Then itemize each cost."""
    violation.refuse_before_it_began(on, "on")
    emergency = why == "emergency"
    if not emergency and not any(order.served_on and order.served_on <= on for order in violation.served):
        raise Refused(
            "Outside an emergency, a notice or order must have been served by the day of the work.", "why"
        )
    allowed_until = min(filter(None, (order.comply_by for order in violation.served)), default=None)
    if not emergency and allowed_until and on <= allowed_until:
        ctx.effects.append(
            f"The Village did the work although the responsible party had until {day(allowed_until)} to "
            "comply, so they may dispute its cost."
        )
    ctx.confirm_if_duplicate(violation.works.filter(on=on, description=description).exists(), "That work")
    let_party_in(violation)
    violation.works.create(emergency=emergency, on=on, description=description)
    notice = letters.notice_of_work(violation, emergency, on, description)
    ctx.record(f"{notice.lead}\n{description}", on=on)
    notice.issue(ctx, "village_work")


@act(
    "Add a cost",
    on=Violation,
    by=COUNTER,
    cites=section("13(l)"),
    form=CostForm,
    when=lambda violation: violation.works.exists(),
    place="",
    tab="costs",
    undo=struck("case__ledger billed_on", corrected_by="reverse_cost/{}"),
)
def add_cost(
    ctx: ActContext,
    violation: Violation,
    *,
    kind: str,
    description: str,
    amount: Decimal,
    on: date,
    invoice: Document | None = None,
) -> None:
    """The Chapter requires a detailed accounting, so enter each on its own line. A forfeiture is not a
    cost."""
    if kind not in SPENT or amount <= 0:
        raise Refused("Enter a kind of cost and an amount.", "amount")
    violation.refuse_before_it_began(on, "on")
    twins = violation.costs.filter(
        kind=kind, description__iexact=description, amount=amount, on=on, reversal=None
    )
    ctx.confirm_if_duplicate(twins.exists(), f"That cost of {money(amount)}")
    cost = enter(violation, COSTS, kind, amount, on, description=description)
    violation.mark_unbilled()
    ctx.attach(invoice, f"Invoice: {description}")
    ctx.record(f"{cost.get_kind_display()}: {money(amount)}.\n{description}", on=on)
