"""Which guarantees answer for a violation's costs (15-8-11(a), 15-8-13(l))."""

from collections.abc import Iterator
from decimal import Decimal

from enforcement.models import Violation
from permits.applications.models import Application
from permits.guarantees.ledger import drawable
from permits.guarantees.models import Portion
from somerset.core.notices.letters import Addressee
from somerset.core.pages import Refused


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
