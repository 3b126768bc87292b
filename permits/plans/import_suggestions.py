"""What the portal found in a case's reports, as it is offered to the applicant and to staff."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from casework.accounts.models import Role
from casework.cases.models import Document, audiences
from permits.applications.models import Application
from permits.plans.model_detection import MAY_HOLD_FIGURES, can_be_surveyed, result_of, survey_job
from permits.plans.required_documents import FileRole
from permits.plans.submittal import submittal_of, working_submittal
from permits.plans.working_data import working_data
from standards.comparison import entries, place_in_words
from standards.importers.survey import Survey

MOST_LOOSE_FILES = 10  # the latest that came with a message or a comment


@dataclass(frozen=True)
class Offer:
    """A file that may hold plan data, with what the portal found in it."""

    document: Document
    survey: Survey
    is_report: bool  # of any other file, it is no news that nothing was found
    was_used: bool

    @property
    def is_swmm(self) -> bool:
        return self.document.name.lower().endswith(".inp")

    @property
    def is_worth_showing(self) -> bool:
        has_figures = self.survey.model or self.survey.model_pages or self.survey.likely
        return bool(has_figures or self.is_swmm or (self.is_report and self.document.has_sheets))


def files_in_view(application: Application, roles: Collection[str]) -> QuerySet[Document]:
    """Return the files that people have put on the case, as far as these roles may see them."""
    documents = application.case.documents.filter(audience__in=audiences({Role(role) for role in roles}))
    return documents.filter(letter=None, preview="", made_from=None, struck_on=None)


def _candidates(application: Application, roles: Collection[str]) -> dict[Document, bool]:
    """Return each file that may hold figures, and whether it is the plan's report."""
    submittal = working_submittal(application) if Role.APPLICANT in roles else submittal_of(application.plan)
    candidates = {
        file.document: FileRole.REPORT in file.roles for file in submittal.with_role(*MAY_HOLD_FIGURES)
    }
    loose = files_in_view(application, roles).exclude(pk__in=application.plan_documents.values("document"))
    for document in (
        loose.filter(name__iendswith=".pdf").exclude(uploaded_by=None).reverse()[:MOST_LOOSE_FILES]
    ):
        if all(document.sha256 != known.sha256 for known in candidates):
            candidates[document] = False
    return candidates


def _used(application: Application, roles: Collection[str]) -> set[str]:
    """Return the fingerprints of the files that gave most of their figures to the plan data as it stands."""
    sources = list(application.figure_sources.all())
    data = working_data(application, roles) if sources else None
    values = {place_in_words(place): value for place, value in entries(data or {})}
    return {
        source.sha256
        for source in sources
        if 2 * sum(values.get(place) == value for place, (value, _) in source.pages.items())
        > len(source.pages)
    }


def offers_for(application: Application, roles: Collection[str]) -> dict[str, Any]:
    """Return the context of `permits/plans/offers.html`."""
    offers, waiting, used = [], None, _used(application, roles)
    for document, is_report in _candidates(application, roles).items():
        job = survey_job(document) if can_be_surveyed(document) else None
        if (survey := result_of(job) if job else Survey()) is None:
            waiting = waiting or job
        else:
            offers.append(Offer(document, survey, is_report, document.sha256 in used))
    return {
        "offers": [offer for offer in offers if offer.is_worth_showing],
        "survey_job": waiting,
        "for_applicant": Role.APPLICANT in roles,
    }
