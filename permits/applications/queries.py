"""What can be corrected on an application, and what it is found by in a search."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import Model

from permits.applications.forms.drafts import site_answers
from permits.applications.models import Application
from permits.decisions.queries import earliest_day

APPLICANT_FIELDS = ("applicant_name", "applicant_address", "applicant_email")


def correctable_details(application: Application) -> dict[str, Any]:
    """Return the details that `correct_details` can change, by the names of its form's fields."""
    return dict(zip(APPLICANT_FIELDS, application.addressee, strict=True)) | site_answers(application)


PARTS = {
    "form": "application form",
    "plan": "storm water management plan",
    "agreement": "maintenance agreement",
}


@dataclass
class Dated:
    """A date on the record that staff can correct, with the row and field that hold it."""

    key: str
    happened: str
    row: Model
    field: str
    earliest: date = date.min

    @property
    def on(self) -> date:
        return getattr(self.row, self.field)


def dates(application: Application) -> Iterator[Dated]:
    """Yield each date that staff can correct: the arrivals, and whatever went out on paper."""
    first_day = earliest_day(application)
    for part, words in PARTS.items():
        if getattr(application, f"{part}_received_on"):
            yield Dated(part, f"The {words} arrived", application, f"{part}_received_on")
    for submittal in application.submittals.select_related("version"):
        request = submittal.requests.first()
        happened = f"The additional information in plan version {submittal.version.number} arrived"
        earliest = request.sent_on if request else first_day
        yield Dated(f"submittal-{submittal.pk}", happened, submittal, "received_on", earliest)
    for request in application.requests.filter(on_paper=True):
        happened = "A request for information went out on paper"
        yield Dated(f"request-{request.pk}", happened, request, "sent_on", first_day)
    decision, permit = application.decision, application.permit
    if decision and decision.on_paper:
        yield Dated("decision", "The decision went out on paper", decision, "decided_on", first_day)
    if permit and permit.on_paper:
        earliest = earliest_day(application, permit=True)
        yield Dated("permit", "The permit went out on paper", permit, "issued_on", earliest)
