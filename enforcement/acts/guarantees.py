"""Which guarantees answer for a violation's costs, and drawing on them (15-8-11(a), 15-8-13(l))."""

from collections.abc import Mapping
from decimal import Decimal
from functools import partial
from itertools import product
from typing import Any

from django.db.models import QuerySet

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Audience, Case
from casework.letters.outbox import notify_staff
from casework.pages import Refused
from casework.words import day, money
from enforcement.forms.costs import TakeForm
from enforcement.models import Cost, Violation
from enforcement.queries import CITES, guaranteed_under, in_guarantee, renewal_line, uncounted_draws
from permits.applications.models import Application
from permits.guarantees.acts.releases import draw
from permits.guarantees.ledger import Debt, drawable
from permits.guarantees.models import GuaranteeEntry, Portion


def count_draw(ctx: ActContext, violation: Violation, entry: GuaranteeEntry, amount: Decimal) -> None:
    description = f"From the {entry.portion} portion"
    violation.costs.create(
        kind=Cost.Kind.GUARANTEE, description=description, amount=-amount, on=entry.on, draw=entry
    )
    ctx.record(f"{money(amount)} was taken from the guarantee's {entry.portion} portion.", on=entry.on)


def _credit(case: Case, ctx: ActContext, entry: GuaranteeEntry, amount: Decimal) -> None:
    with lock_related_case(ctx, case) as (there, violation):
        count_draw(there, violation, entry, amount)


def debts_on(application: Application) -> list[Debt]:
    """On this permit and its renewals."""
    own = [
        Debt(
            each.case,
            each.owed,
            [cost.draw for cost in each.costs.filter(reversal=None) if cost.draw],
            partial(_credit, each.case),
        )
        for each in application.violations.all()
        if guaranteed_under(each)
    ]
    return own + [debt for renewal in application.renewals.all() for debt in debts_on(renewal)]


def draws_of(violation: Violation, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """What an act on its costs may write on the site."""
    return [GuaranteeEntry.objects.filter(application__in=renewal_line(violation))]


@act(
    "Take it from the guarantee",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=CITES,
    form=TakeForm,
    when=lambda violation: violation.owed > 0 and (in_guarantee(violation) or uncounted_draws(violation)),
    tab="costs",
    undo=struck("costs billed_on", also=draws_of),
)
def take_from_guarantee(ctx: ActContext, violation: Violation, *, afresh: bool = False) -> None:
    """As much as is owed is drawn: for a maintenance violation from that portion first, and otherwise from
    construction first. Whoever posted it gets a letter."""
    for entry, left in ({} if afresh else uncounted_draws(violation)).items():
        if amount := min(violation.owed, left):
            count_draw(ctx, violation, entry, amount)
    if not violation.owed:
        return
    told = ctx.case.letters.filter(kind="village_work", informed_on__isnull=False, voided_on=None).first()
    noticed_on = violation.noticed_on or (told.informed_on if told else None)
    if noticed_on is None:
        raise Refused(
            "A draw needs earlier written notice (15-8-11(a)). Record that the notice of violation was "
            "served, or that the notice of work went out."
        )
    portions = sorted(Portion.values, reverse=violation.basis == Violation.Basis.AGREEMENT)
    for portion, holder in product(portions, guaranteed_under(violation)):
        with lock_related_case(ctx, holder.case) as (there, application):
            if amount := min(violation.owed, drawable(application, portion)):
                reason = f"The Village's costs in {ctx.case.number}."
                entry = draw(
                    there, application, portion, amount, ctx.today, reason, noticed_on, drawn_for=ctx.case
                )
                count_draw(ctx, violation, entry, amount)


def point_out_a_double_draw(ctx: ActContext, violation: Violation) -> None:
    """Only a person can say whether two draws paid for the same work."""
    taken = {-cost.amount for cost in violation.costs.filter(kind=Cost.Kind.GUARANTEE, reversal=None)}
    for entry, amount in uncounted_draws(violation).items():
        if amount in taken:
            text = (
                f"{money(amount)} was drawn on the site's page on {day(entry.on)}, and the same amount was "
                "taken for these costs. If both paid for the same work, reverse the site's draw."
            )
            ctx.record(text, audience=Audience.OFFICE)
            notify_staff(ctx.case, [Role.INSPECTOR], "A cost may have been drawn twice", text)
