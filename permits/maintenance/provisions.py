"""What a maintenance agreement must say (15-8-10(c))."""

from permits.applications.models import Application
from permits.maintenance.models import Agreement
from permits.plans.items import AGREEMENT
from somerset.core.cases.models import Audience, Document
from somerset.core.reading import remembered

PROVISIONS = {
    "1": "It identifies each facility and the area that drains to it",
    "2": "It has a maintenance schedule that agrees with the plan",
    "3": "It names who is responsible for long-term maintenance",
    "4": "It requires that party to keep to the schedule",
    "5": "It lets the Village enter to inspect and monitor",
    "6": "The Village keeps public records of inspections, and tells the party the results and corrections",
    "7": "The party is told of problems, and corrects them in the time that the Village sets",
    "8": "The Village may make corrections, and collect the cost on the tax roll or from the guarantee",
}


def filed_text(application: Application) -> Document | None:
    """The latest agreement that the Village has, whoever drafted it."""
    sent = application.plan_documents.filter(item=AGREEMENT).exclude(version=None).last()
    known = application.agreements.filter(document__audience=Audience.RECORD).last()
    return max(
        (each.document for each in (sent, known) if each), key=lambda document: document.pk, default=None
    )


@remembered
def current_agreement(application: Application) -> Agreement | None:
    return application.agreements.filter(document=text).last() if (text := filed_text(application)) else None


def signed_agreement(application: Application) -> Agreement | None:
    return application.agreements.exclude(signed_on=None).order_by("signed_on", "id").last()
