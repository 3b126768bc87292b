"""Which guarantees answer for a violation's costs, and the checks that its acts and forms share."""

from datetime import date
from decimal import Decimal

from casework.exceptions import Refused
from casework.ledger.models import LedgerEntry
from casework.people.models import Person
from casework.words import money
from enforcement.models import Order, Violation
from ordinance.names import section
from permits.applications.models import Application
from permits.guarantees.ledger import drawable
from permits.guarantees.models import GuaranteeEntry, Portion
from permits.maintenance.answering import responsibilities_of


def check_closing(violation: Violation) -> None:
    """Refuse to close a violation while work is stopped, the permit is suspended, or costs are owed."""
    if order := violation.in_force.filter(kind__in=[*Order.STOPPING, Order.Kind.SUSPENSION]).first():
        raise Refused(f"Retract this first: {order}.")
    if violation.owed > 0:
        raise Refused(f"{money(violation.owed)} of the Village's costs is still to be recovered.")


def people_guaranteed(application: Application) -> list[Person | None]:
    """Return those whom an application's guarantee answers for."""
    return [
        application.applicant,
        *(party.person for party in responsibilities_of(application)),
        *(former.person for former in application.former_permittees.all()),
    ]


def _guarantees_its_party(application: Application, violation: Violation) -> bool:
    """Say whether the violation cites someone whom the application's guarantee answers for."""
    return any(map(violation.cites, people_guaranteed(application))) or any(
        violation.is_against(posted.posted_by.name) for posted in application.instruments.all()
    )


def site_applications(violation: Violation) -> list[Application]:
    """Return the site's application, with those that it renews."""
    return violation.application.with_those_it_renews if violation.application else []


def guaranteeing_applications(violation: Violation) -> list[Application]:
    """Return the applications whose guarantees answer for the violation. A renewal leaves the guarantee on
    the earlier case. None answers for a stranger, such as a lot's owner."""
    applications = site_applications(violation)
    return applications if any(_guarantees_its_party(site, violation) for site in applications) else []


def uncounted_draws(violation: Violation) -> dict[GuaranteeEntry, Decimal]:
    """Return the draws made on the site's page since the violation began, with how much of each pays no cost
    yet."""
    uncounted = {}
    for application in guaranteeing_applications(violation):
        draws = application.guarantee_entries.filter(
            kind=GuaranteeEntry.Kind.DRAW, drawn_for=None, reversal=None, on__gte=violation.began_on
        )
        for entry in draws:
            counted = LedgerEntry.objects.filter(draw_credit__draw=entry, reversal=None)
            uncounted[entry] = sum((cost.amount for cost in counted), -entry.amount)
    return {entry: left for entry, left in uncounted.items() if left > 0}


ROLL_CLOSES = (11, 15)  # not the law's day: about when the county needs the Village's charges


def next_roll_year(on: date) -> int:
    """Return the year of the first tax roll that a charge made on this day can still reach."""
    return on.year + ((on.month, on.day) > ROLL_CLOSES)


def drawable_by_portion(violation: Violation) -> dict[str, Decimal]:
    """Return what can still be drawn for the violation, by portion of the guarantee."""
    applications = guaranteeing_applications(violation)
    held = {
        portion: sum((drawable(application, portion) for application in applications), Decimal(0))
        for portion in Portion.values
    }
    return {portion: amount for portion, amount in held.items() if amount}


def check_guarantee_used(violation: Violation) -> None:
    """Refuse to bill the costs, or to place them on the tax roll, while the guarantee has money to draw."""
    if drawable_by_portion(violation):
        raise Refused(f"The guarantee must be used first ({section('13(l)')}).")
