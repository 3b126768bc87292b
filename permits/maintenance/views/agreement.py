"""The page of a site's practices, agreement, recordings and reports."""

from django.http import Http404, HttpResponse
from django.shortcuts import render

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import OFFICE, Role
from casework.cases.models import Audience
from casework.cases.page.context import OpenActs
from permits.applications.shortcuts import find_application
from permits.maintenance.agreements import PROVISIONS, current_agreement, filed_text
from permits.maintenance.from_plan import unlisted_changes
from permits.maintenance.planned import changes_since, plan_to_cover
from permits.maintenance.responsibility import terms_of
from permits.plans.required_documents import AGREEMENT
from permits.plans.versions import working_documents


@allow(SIGNED_IN)
def agreement(request: SignedInRequest, pk: int) -> HttpResponse:
    application, roles = find_application(request, pk)
    if not (application.is_filed or Role.APPLICANT in roles):
        raise Http404
    current = current_agreement(application)
    working = working_documents(application).filter(item=AGREEMENT).last()
    unsent = working and Role.APPLICANT in roles and working.document.audience == Audience.PARTIES
    is_applicant = Role.APPLICANT in roles
    latest = (
        application.agreements.filter(document=working.document).last() if working and unsent else current
    )
    plan_data = plan_to_cover(application, for_applicant=is_applicant)
    context = {
        "unlisted": unlisted_changes(application, plan_data),
        "outdated": changes_since(latest, application, for_applicant=is_applicant),
        "text_is_outdated": changes_since(current, application),
        "case": application.case,
        "subject": application,
        "acts": OpenActs(application, roles),
        "practices": application.current_practices,
        "text": filed_text(application),
        "unsent": working.document if working and unsent else None,
        "agreement": current,
        "recordings": application.recordings.select_related("agreement__document"),
        "lacks": [PROVISIONS[number] for number in current.lacks] if current else [],
        "terms": terms_of(application),
        "office": bool(roles & set(OFFICE)),
        "locked": Role.APPLICANT in roles and application.agreements.exclude(signed_on=None).exists(),
        "reports": application.maintenance_reports.reverse()
        .select_related("document")
        .prefetch_related("photographs"),
    }
    return render(request, "permits/maintenance/agreement.html", context)
