"""What acts and their forms both ask of a case."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from casework.letters.issuing import Addressee
from casework.pages import Refused
from casework.words import money
from enforcement.models import Cost, Order, Violation
from permits.applications.models import Application
from permits.guarantees.ledger import drawable
from permits.guarantees.models import GuaranteeEntry, Portion


def check_closing(violation: Violation) -> None:
    if order := violation.in_force.filter(kind__in=[*Order.STOPPING, Order.Kind.SUSPENSION]).first():
        raise Refused(f"Retract this first: {order}.")
    if violation.owed > 0:
        raise Refused(f"{money(violation.owed)} of the Village's costs is still to be recovered.")


def _answerable(application: Application) -> Iterator[str]:
    yield application.applicant_name
    yield from (each.name for each in application.responsibilities.all())
    yield from (Addressee(*each.poster).name for each in application.instruments.all())


def renewal_line(violation: Violation) -> list[Application]:
    return violation.application.with_those_it_renews if violation.application else []


def guaranteed_under(violation: Violation) -> list[Application]:
    """A renewal leaves the guarantee on the earlier case. None answers for a stranger, such as a lot's
    owner."""
    line = renewal_line(violation)
    return line if any(violation.is_against(name) for each in line for name in _answerable(each)) else []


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


ROLL_CLOSES = (11, 15)  # not the law's day: about when the county needs the Village's charges


def next_roll(on: date) -> int:
    return on.year + ((on.month, on.day) > ROLL_CLOSES)


CITES = "15-8-13(l)"


def in_guarantee(violation: Violation) -> dict[str, Decimal]:
    line = guaranteed_under(violation)
    held = {
        portion: sum((drawable(each, portion) for each in line), Decimal(0)) for portion in Portion.values
    }
    return {portion: there for portion, there in held.items() if there}


def use_guarantee_first(violation: Violation) -> None:
    if in_guarantee(violation):
        raise Refused("The guarantee must be used first (15-8-13(l)).")
