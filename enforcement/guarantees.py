"""Which guarantees answer for a violation's costs (15-8-11(a), 15-8-13(l))."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import partial
from typing import Any

from django.db.models import QuerySet

from enforcement.models import Cost, Violation
from permits.applications.models import Application
from permits.guarantees.ledger import Debt, drawable
from permits.guarantees.models import GuaranteeEntry, Portion
from somerset.core.accounts.models import Role
from somerset.core.acts.linked import reaching
from somerset.core.cases.models import Audience, Case
from somerset.core.cases.record import Step
from somerset.core.clocks.upgrading import upgrades
from somerset.core.notices.letters import Addressee
from somerset.core.notices.outbox import notify_staff
from somerset.core.pages import Refused
from somerset.core.words import day, money


def _answerable(application: Application) -> Iterator[str]:
    yield application.applicant_name
    yield from (each.name for each in application.responsibilities.all())
    yield from (Addressee(*each.poster).name for each in application.instruments.all())


def guaranteed_under(violation: Violation) -> list[Application]:
    """A renewal leaves the guarantee on the earlier case. None answers for a stranger, such as a lot's
    owner."""
    line = violation.application.with_those_it_renews if violation.application else []
    return line if any(violation.is_against(name) for each in line for name in _answerable(each)) else []


def in_guarantee(violation: Violation) -> dict[str, Decimal]:
    line = guaranteed_under(violation)
    held = {
        portion: sum((drawable(each, portion) for each in line), Decimal(0)) for portion in Portion.values
    }
    return {portion: there for portion, there in held.items() if there}


def use_guarantee_first(violation: Violation) -> None:
    if in_guarantee(violation):
        raise Refused("The guarantee must be used first (15-8-13(l)).")


def unpaid_costs(application: Application) -> Decimal:
    """On this permit and its renewals."""
    own = (max(each.owed, Decimal(0)) for each in application.violations.all() if guaranteed_under(each))
    return sum((*own, *map(unpaid_costs, application.renewals.all())), Decimal(0))


def count_draw(step: Step, violation: Violation, entry: GuaranteeEntry, amount: Decimal) -> None:
    description = f"From the {entry.portion} portion"
    violation.costs.create(
        kind=Cost.Kind.GUARANTEE, description=description, amount=-amount, on=entry.on, draw=entry
    )
    step.record(f"{money(amount)} was taken from the guarantee's {entry.portion} portion.", on=entry.on)


def uncounted_draws(violation: Violation) -> dict[GuaranteeEntry, Decimal]:
    """Those made on the site's page since the violation began, and how much of each pays no cost yet."""
    found = {}
    for application in guaranteed_under(violation):
        draws = application.guarantee_entries.filter(
            kind=GuaranteeEntry.Kind.DRAW, drawn_for=None, reversal=None, on__gte=violation.began_on
        )
        for entry in draws:
            counted = Cost.objects.filter(draw=entry, reversal=None)
            found[entry] = sum((cost.amount for cost in counted), -entry.amount)
    return {entry: left for entry, left in found.items() if left > 0}


def _credit(case: Case, step: Step, entry: GuaranteeEntry, amount: Decimal) -> None:
    with reaching(step, case) as (there, violation):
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
    line = violation.application.with_those_it_renews if violation.application else []
    return [GuaranteeEntry.objects.filter(application__in=line)]


@upgrades("violation")
def _point_out_a_double_draw(step: Step, violation: Violation) -> None:
    """Only a person can say whether two draws paid for the same work."""
    taken = {-cost.amount for cost in violation.costs.filter(kind=Cost.Kind.GUARANTEE, reversal=None)}
    for entry, amount in uncounted_draws(violation).items():
        if amount in taken:
            text = (
                f"{money(amount)} was drawn on the site's page on {day(entry.on)}, and the same amount was "
                "taken for these costs. "
                "If both paid for the same work, reverse the site's draw."
            )
            step.record(text, audience=Audience.OFFICE)
            notify_staff(step.case, [Role.INSPECTOR], "A cost may have been drawn twice", text)
