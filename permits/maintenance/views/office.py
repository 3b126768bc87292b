"""What the office does to the whole inventory: its checklists and the year's reminders."""

import logging
from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import COUNTER, OFFICE, User
from casework.cases.models import free_to_work
from casework.exceptions import Refused
from casework.jobs.queue import Progress, background_job, job_named, with_progress
from casework.letters.models import Letter
from casework.localtime import today
from casework.village.models import OfficeChange
from casework.village.settings import setting
from permits.applications.models import Application
from permits.inspections.checklists import POOR_FROM_FAULTS, checklist_of
from permits.inspections.models import Checklist
from permits.maintenance.acts.reminders import (
    has_address,
    is_owed_reminder,
    record_not_written,
    remind_of_upkeep,
)
from permits.maintenance.forms.office import LISTS, ChecklistForm
from permits.maintenance.models import InventoryLine, practice_kinds
from permits.maintenance.reminder_letters import REMINDER_KIND
from standards.choices import PracticeKind

log = logging.getLogger(__name__)
FEW = 25  # up to this many are done while a person waits, and more in the background


def _to_remind(user: User) -> list[Application]:
    """Return the sites that await this year's reminder, among those that this user may work on."""
    written_to = Letter.objects.filter(kind=REMINDER_KIND, dated__year=today().year, voided_on=None).values(
        "case"
    )
    built = InventoryLine.objects.filter(is_built=True).exclude(responsible="").values("case")
    sites = Application.objects.filter(free_to_work(user, "case"), case__in=built)
    unreminded = sites.exclude(case__in=written_to).select_related("case").defer("working_data")
    return [site for site in unreminded if is_owed_reminder(site, today().year)]


def _remind(application: Application, user: User) -> str:
    """Write one site's reminder. Return why it could not be written, or nothing."""
    try:
        if not has_address(application):
            return "No address is on record for whoever maintains it."
        remind_of_upkeep(application, user, confirmed=True)
    except Refused as refusal:  # someone else may have just written to them
        return str(refusal) if is_owed_reminder(application, today().year) else ""
    except Exception:
        log.exception("The reminder for case %s could not be written.", application.case_id)
        return "The portal met an error. If it does so again, tell whoever runs it."
    return ""


@background_job
def send_reminders(progress: Progress, *, by: int) -> dict[str, Any]:
    """Write the year's reminders. One that fails becomes a task, and does not stop the rest."""
    user, missed = User.objects.get(pk=by), []
    sites = _to_remind(user)
    for application in with_progress(sites, progress):
        if why := _remind(application, user):
            missed.append({"case": application.case_id, "name": str(application.case), "why": why})
            try:
                record_not_written(application, why)
            except Exception:
                log.exception("Case %s could not be given its task.", application.case_id)
    return {"written": len(sites) - len(missed), "missed": missed}


@allow(*COUNTER)
def reminders(request: SignedInRequest) -> HttpResponse:
    sites = _to_remind(request.user)
    if request.method == "POST":
        job = send_reminders.now_or_later(today(), is_small=len(sites) <= FEW, again=True, by=request.user.pk)
        return redirect(reverse("remind_owners", query={"job": job.token}))
    context = {
        "sites": sites,
        "job": job_named(request),
        "year": today().year,
        "unknown": InventoryLine.objects.filter(responsible="").count(),
    }
    return render(request, "permits/maintenance/inventory/reminders.html", context)


@setting("checklist", "Inspection checklists", by=OFFICE, form=ChecklistForm)
def save_checklist(by: User, form: ChecklistForm) -> str:
    lines = dict(form.cleaned_data)
    checklist, _ = Checklist.objects.update_or_create(kind=lines.pop("kind"), defaults=lines)
    text = f"Changed the checklist: {checklist.get_kind_display()}."
    OfficeChange.objects.create(by=by, text=text)
    return f"{text} Inspections that were already made stay as they are."


@allow(*OFFICE)
def checklists(request: SignedInRequest) -> HttpResponse:
    asked = request.GET.get("kind", "")
    kind = asked if asked in dict(practice_kinds()) else PracticeKind.WET_POND
    checklist = checklist_of(kind)
    initial = {"kind": kind} | {name: "\n".join(getattr(checklist, name)) for name in LISTS}
    page = replace(save_checklist, start=lambda: {"initial": initial}).page
    context: dict[str, Any] = {"kinds": practice_kinds(), "kind": kind, "poor_from": POOR_FROM_FAULTS}
    return page(
        request, request.get_full_path(), template="permits/maintenance/inventory/checklists.html", **context
    )
