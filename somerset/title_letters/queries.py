"""What the records show of a parcel, in a title letter's sentences."""

from collections.abc import Iterator

from django.db.models import Q, QuerySet

from casework.cases.models import COMPLAINT, Case, Parcel, Site
from casework.cases.state_machine import STRUCK
from casework.ledger.accounts import all_accounts
from casework.ledger.queries import debts
from casework.words import day, money
from enforcement.models import Violation, on_the_roll
from permits.applications.models import Application
from permits.construction.models import Lot
from permits.inspections.models import CorrectiveAction
from permits.maintenance.responsibility import authority_over, practices_by_buyer


def _with_its_parents(parcel: str) -> QuerySet[Parcel]:
    """Return the parcel and any that it was split from, since what binds that land binds the lot."""
    parents = Lot.objects.filter(parcel__number=parcel).values("split_from")
    return Parcel.objects.filter(Q(number=parcel) | Q(pk__in=parents))


def cases_on(parcel: str) -> QuerySet[Case]:
    """Return the filed cases that bind a parcel, other than complaints and struck cases."""
    sites = Site.objects.filter(parcels__in=_with_its_parents(parcel))
    return Case.objects.filter(site__in=sites, number__isnull=False).exclude(
        Q(state=STRUCK) | Q(kind=COMPLAINT)
    )


def _permits(application: Application) -> Iterator[str]:
    if application.is_listed:
        return
    permits = "".join(
        f" A permit was granted on {day(permit.issued_on)}, to run through {day(permit.valid_through)}."
        for permit in application.permits.filter(voided_on=None)
    )
    yield f"{application.case}. Its status today: {application.case.status.lower()}.{permits}"


def _recordings(application: Application) -> Iterator[str]:
    number = application.case.number
    for recording in application.recordings.all():
        if recording.recorded_on:
            yield (
                f"{recording}: document {recording.document_number}, "
                f"recorded {day(recording.recorded_on)} ({number})."
            )
        else:
            yield f"{recording} is required, and the Village has no record that it was recorded ({number})."
    if application.is_listed and (authority := authority_over(application)).binds:
        yield f"Its practices are kept under {authority} ({number})."


def _responsible_parties(application: Application) -> Iterator[str]:
    number = application.case.number
    if party := application.responsibilities.last():
        yield f"{party.name}, since {day(party.since)} ({number})."
    elif application.is_listed:
        yield f"The Village does not know who maintains {application.case}."
    for keeper, practices in practices_by_buyer(application).items():
        yield f"{keeper.name}, for {', '.join(map(str, practices))} ({number})."


def _outstanding(cases: QuerySet[Case]) -> Iterator[str]:
    for violation in Violation.objects.filter(case__in=cases, state=Violation.State.OPEN):
        orders = "".join(f" {order}." for order in violation.in_force)
        yield f"Violation {violation.case.number}, since {day(violation.began_on)}.{orders}"
    open_actions = CorrectiveAction.objects.filter(inspection__application__case__in=cases, closed_on=None)
    numbers = open_actions.order_by().values_list("inspection__application__case__number", flat=True)
    for number in numbers.distinct():
        yield f"An inspection called for a corrective action that is not yet closed ({number})."


def _charges(parcel: str, cases: QuerySet[Case]) -> Iterator[str]:
    for subject, account, owed in debts(cases):
        if isinstance(subject, Violation):
            billed = f"billed on {day(subject.billed_on)}" if subject.billed_on else "not yet billed"
            yield (
                f"Pending: {money(owed)} of the Village's costs, {billed}, which the Board may "
                f"place on the tax roll ({subject.case.number})."
            )
        else:
            yield f"{money(owed)} is unpaid for {all_accounts()[account].toward} ({subject.case.number})."
    for item in on_the_roll().filter(parcel__in=_with_its_parents(parcel)):
        if item.unpaid > 0:
            yield (
                f"{money(item.unpaid)} was placed on the {item.year} tax roll for parcel {item.parcel}. The "
                "tax bill shows whether it has been paid."
            )


def findings_on(parcel: str) -> dict[str, list[str]]:
    """Return what the records show of a parcel, as sentences under each heading of the letter."""
    cases = cases_on(parcel)
    applications = list(Application.objects.filter(case__in=cases).select_related("case").order_by("id"))
    return {
        "Applications and permits": [line for application in applications for line in _permits(application)],
        "Maintenance agreements and easements": [
            line for application in applications for line in _recordings(application)
        ],
        "Responsible for maintenance": [
            line for application in applications for line in _responsible_parties(application)
        ],
        "Open violations and corrective actions": list(_outstanding(cases)),
        "Unpaid and pending charges": list(_charges(parcel, cases)),
    }
