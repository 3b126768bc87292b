"""What the office does to the whole inventory: its checklists and the year's reminders."""

from contextlib import suppress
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
from casework.words import counted
from permits.applications.models import Application
from permits.inspections.checklists import POOR_FROM_FAULTS, checklist_of
from permits.inspections.models import Checklist
from permits.maintenance.acts.reminders import REMINDER_KIND, awaits_reminder, remind_of_upkeep
from permits.maintenance.forms.office import LISTS, ChecklistForm
from permits.maintenance.models import InventoryLine, Practice

FEW = 25  # up to this many are done while a person waits, and more in the background


def _to_remind(user: User) -> list[Application]:
    """Return the sites that await this year's reminder, among those that this user may work on."""
    written_to = Letter.objects.filter(kind=REMINDER_KIND, dated__year=today().year, voided_on=None).values(
        "case"
    )
    built = InventoryLine.objects.filter(is_built=True).exclude(responsible="").values("case")
    sites = Application.objects.filter(free_to_work(user, "case"), case__in=built)
    unreminded = sites.exclude(case__in=written_to).select_related("case").defer("working_data")
    return [site for site in unreminded if awaits_reminder(site, today().year)]


@background_job
def send_reminders(progress: Progress, *, by: int) -> str:
    user, sent = User.objects.get(pk=by), 0
    for application in with_progress(_to_remind(user), progress):
        with suppress(Refused):  # someone else has just written to them
            remind_of_upkeep(application, user, confirmed=True)
            sent += 1
    return (
        f"Reminders were written for {counted(sent, 'site')}. Any that cannot go by e-mail are in your work, "
        "to mail."
    )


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
    kind = asked if asked in Practice.Kind.values else Practice.Kind.WET_POND
    checklist = checklist_of(kind)
    initial = {"kind": kind} | {name: "\n".join(getattr(checklist, name)) for name in LISTS}
    page = replace(save_checklist, start=lambda: {"initial": initial}).page
    context: dict[str, Any] = {"kinds": Practice.Kind.choices, "kind": kind, "poor_from": POOR_FROM_FAULTS}
    return page(
        request, request.get_full_path(), template="permits/maintenance/inventory/checklists.html", **context
    )
