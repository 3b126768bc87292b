"""What can be corrected on an application, and what it is found by in a search."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Model

from casework.ledger.models import Kind
from permits.applications.models import Application, Contact, contacts_in_order
from permits.decisions.queries import earliest_decision_day
from permits.maintenance.models import InventoryLine

APPLICANT_FIELDS = ("applicant_name", "applicant_address", "applicant_email")


def correctable_details(application: Application) -> dict[str, Any]:
    """Return the details that `correct_details` can change, by the names of its form's fields."""
    return dict(zip(APPLICANT_FIELDS, application.addressee, strict=True)) | site_answers(application)


DATED_PARTS = {
    "form": "application form",
    "plan": "storm water management plan",
    "agreement": "maintenance agreement",
}


@dataclass
class CorrectableDate:
    """A date on the record that staff can correct, with the row and field that hold it."""

    key: str
    happened: str
    row: Model
    field: str
    earliest: date = date.min

    @property
    def on(self) -> date:
        return getattr(self.row, self.field)


def correctable_dates(application: Application) -> Iterator[CorrectableDate]:
    """Yield each date that staff can correct: the arrivals, and whatever went out on paper."""
    first_day = earliest_decision_day(application)
    for part, words in DATED_PARTS.items():
        if getattr(application, f"{part}_received_on"):
            yield CorrectableDate(part, f"The {words} arrived", application, f"{part}_received_on")
    for submittal in application.submittals.select_related("version"):
        request = submittal.requests.first()
        happened = f"The additional information in plan version {submittal.version.number} arrived"
        earliest = request.sent_on if request else first_day
        yield CorrectableDate(f"submittal-{submittal.pk}", happened, submittal, "received_on", earliest)
    for request in application.requests.filter(on_paper=True):
        happened = "A request for information went out on paper"
        yield CorrectableDate(f"request-{request.pk}", happened, request, "sent_on", first_day)
    decision, permit = application.decision, application.permit
    if decision and decision.on_paper:
        yield CorrectableDate("decision", "The decision went out on paper", decision, "decided_on", first_day)
    if permit and permit.on_paper:
        earliest = earliest_decision_day(application, permit=True)
        yield CorrectableDate("permit", "The permit went out on paper", permit, "issued_on", earliest)


def site_answers(application: Application) -> dict[str, Any]:
    """Return the application's project and site as the initial values of a `SiteForm`."""
    site = application.case.site
    return {
        "title": application.case.title,
        "description": application.description,
        "address": site.address,
        "parcels": site.parcel_numbers,
        "acres": f"{site.acres.normalize():f}" if site.acres else application.screening.get("acres"),
        "legal_description": site.legal_description,
    }


def unnamed_owners_parts(application: Application) -> list[Contact.Part]:
    """Return the contacts that are not yet named, but for the engineer. One person is often all of them."""
    parts = contacts_in_order(application)
    return [part for part, contact in parts if contact is None and part != Contact.Part.ENGINEER]


def search_terms(application: Application) -> Iterator[str]:
    """Yield the names and numbers by which a search finds this application."""
    if application.is_filed:
        yield from (application.applicant_name, application.filed_by)
        names, *others = (
            rows.order_by().values_list(column, flat=True)
            for rows, column in (
                (application.contacts, "person__name"),
                (application.responsibilities, "person__name"),
                (InventoryLine.objects.filter(case=application.case), "search_text"),
                (application.lots, "name"),
                (application.lots, "owned_by__name"),
                (application.sales, "buyer__name"),
                (application.sales, "sold_by__name"),
                (application.recordings, "document_number"),
                (application.instruments, "number"),
                (application.case.ledger.filter(kind=Kind.PAYMENT), "reference"),
                (application.case.ledger, "receipt_number"),
            )
        )
        yield from sorted(filter(None, names.union(*others)))
    yield from (party.user.name for party in application.case.every_party)
