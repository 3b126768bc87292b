"""Recording that the Village Board placed unpaid costs on the tax roll, which only it can do."""

from datetime import date
from decimal import Decimal

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Parcel
from casework.deadlines.calendar import DAY
from casework.exceptions import Refused, refuse_if_before
from casework.ledger.models import Kind
from casework.ledger.posting import enter, link_receipt
from casework.words import day, money
from enforcement import letters
from enforcement.deadlines import DAYS_TO_PAY
from enforcement.forms.costs import BoardActionForm
from enforcement.models import COSTS, Violation
from enforcement.party import successor_of
from enforcement.queries import check_guarantee_used, next_roll_year
from ordinance.names import NAMES, section


@act(
    "Record the Board's action",
    on=Violation,
    by=(Role.CLERK,),
    cites=section("13(l)"),
    form=BoardActionForm,
    when=lambda violation: violation.owed > 0 and violation.billed_on,
    tab="costs",
    undo=struck("case__ledger case__ledger__tax_roll_items"),
    writes=Writes.LETTER,
)
def record_board_action(
    ctx: ActContext,
    violation: Violation,
    *,
    on: date,
    resolution: str,
    kind: str,
    year: int,
    shares: dict[str, Decimal],
) -> None:
    """The unpaid bill goes on the tax roll, divided among the parcels as the Board decided.
    Forfeitures never go on the roll."""
    check_guarantee_used(violation)
    refuse_if_before(on, violation.billed_on, "The costs were billed", "on")
    if violation.billed_on and on <= (due_on := violation.billed_on + DAYS_TO_PAY * DAY):
        ctx.effects.append(f"The charge is imposed although the bill allows until {day(due_on)} to pay.")
    if not on.year <= year <= on.year + 1:
        raise Refused(f"Enter {on.year} or {on.year + 1}.", "year")
    if year < next_roll_year(ctx.today):
        ctx.effects.append(f"It goes on the {year} roll, whose bills may already have been made.")
    if successor := successor_of(violation):
        ctx.effects.append(
            f"The charge stays with the land, for which {successor} now answers. Only {violation.name} was "
            "billed, and only they get this notice."
        )
    if not shares:
        raise Refused(
            f"The violation has no parcel number. The {NAMES.inspector} can add one by correcting its "
            "details."
        )
    if (total := sum(shares.values(), Decimal(0))) != violation.owed:
        raise Refused(f"The shares add up to {money(total)}, and {money(violation.owed)} is unpaid.")
    cost = enter(violation, COSTS, Kind.TAX_ROLL, -total, on, description=resolution)
    items = [
        cost.tax_roll_items.create(
            parcel=Parcel.objects.get_or_create(number=number)[0],
            kind=kind,
            year=year,
            amount=share,
            person=violation.person,
            party=violation.name,
            site=ctx.case.site.address,
        )
        for number, share in shares.items()
        if share
    ]
    notice = letters.notice_of_tax_roll(violation, items, on=on, resolution=resolution, kind=kind, year=year)
    ctx.record(f"{notice.lead}\n{resolution}", on=on)
    link_receipt(cost, notice.issue(ctx, "tax_roll", appealable=False, must_inform=True))
