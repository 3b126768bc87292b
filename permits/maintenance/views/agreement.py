"""The page of a site's practices, agreement, recordings and reports."""

from contextlib import suppress

from allauth.core import ratelimit
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from casework.accounts.access import PUBLIC, SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import OFFICE, Role
from casework.acts.forms import ActForm
from casework.acts.wrapper import AlreadyDone, LinkHolder
from casework.cases.models import Audience
from casework.cases.page.context import OpenActs
from casework.pages import bind, form_page
from permits.applications.shortcuts import find_application
from permits.inspections.acts.corrections import report_correction
from permits.inspections.models import CorrectiveAction
from permits.maintenance.acts.reports import submit_maintenance_report
from permits.maintenance.provisions import PROVISIONS, current_agreement, filed_text
from permits.maintenance.responsibility import read_reply_link, site_addressee, terms_of
from permits.plans.items import AGREEMENT
from permits.plans.versions import working_documents


@allow(SIGNED_IN)
def agreement(request: SignedInRequest, pk: int) -> HttpResponse:
    application, roles = find_application(request, pk)
    if not (application.is_filed or Role.APPLICANT in roles):
        raise Http404
    current = current_agreement(application)
    working = working_documents(application).filter(item=AGREEMENT).last()
    unsent = working and Role.APPLICANT in roles and working.document.audience == Audience.PARTIES
    context = {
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


@allow(PUBLIC)
def reply(request: HttpRequest, token: str) -> HttpResponse:
    """Show what the link on a notice opens: one report that is due, or the corrective actions from one
    inspection."""
    if (link := read_reply_link(token)) is None:
        return render(request, "permits/maintenance/reply.html", {"mistyped": True}, status=404)
    application, matter, key, is_current = link
    if not is_current:
        return render(request, "permits/maintenance/reply.html", {"stale": True})
    actions = None
    if matter == "inspection":
        actions = CorrectiveAction.objects.filter(inspection=key, inspection__application=application)
    context = {
        "site_case": application.case,
        "actions": actions,
        "report": application.maintenance_reports.last(),
    }
    item = request.GET.get("action", "")
    # A report that was typed in a second tab is kept too.
    if actions is None and (application.maintenance_reports.count() == key or request.method == "POST"):
        act, item = submit_maintenance_report, ""
    elif any(item == str(action.pk) and not action.closed_on for action in actions or ()):
        act = report_correction
    else:
        return render(request, "permits/maintenance/reply.html", context)
    if refused := ratelimit.consume_or_429(request, action="public_form"):
        return refused

    def save(form: ActForm) -> HttpResponse:
        name = (site_addressee(application) or application.addressee).name
        with suppress(AlreadyDone):
            act(application, LinkHolder(f"{name}, through the link on a notice"), **form.cleaned_data)
        return redirect(request.path)

    form = bind(request, act.form, subject=application, item=item, roles=[Role.APPLICANT])
    intro = f"For {application.case.site.place or application.case.title}. {form.about} {act.explains}"
    return form_page(request, form, save, title=act.title, intro=intro, button="Send it to the Village")
