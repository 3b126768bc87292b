"""A deadline's counting, and the office calendar's pages."""

from calendar import day_abbr
from datetime import date
from itertools import groupby
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from casework.accounts.access import SIGNED_IN, SignedInRequest, allow
from casework.accounts.models import OFFICE, Role, User
from casework.cases.models import Task, audiences
from casework.cases.views import find_case
from casework.deadlines import closures
from casework.deadlines.calendar import OfficeCalendar
from casework.deadlines.forms import CLOSURE_FORMS, ClosureForm, YearForm
from casework.deadlines.models import Closure, ConfirmedYear, Deadline, office_calendar
from casework.localtime import today
from casework.village.settings import setting
from casework.words import counted
from ordinance.edition import Period


@allow(SIGNED_IN)
def deadline(request: SignedInRequest, pk: int) -> HttpResponse:
    row = Deadline.objects.filter(pk=pk).first() or get_object_or_404(Task.targets, deadline_id=pk)
    case, roles = find_case(request, row.case_id or 0)
    if row.audience not in audiences(roles):
        raise Http404
    days = list(office_calendar().counting(row.started_on, row.period))
    weeks = [
        {day.day.weekday(): day for day in week}
        for _, week in groupby(days, lambda counted_day: counted_day.day.isocalendar()[:2])
    ]
    context = {
        "case": case,
        "deadline": row,
        "weekdays": list(day_abbr),
        "weeks": [[week.get(weekday) for weekday in range(7)] for week in weeks],
        "holidays": [day for day in days if day.closed_for and day.day.weekday() < 5],
        "recounted_since": bool(days) and days[-1].day != row.due_on,
        "target": isinstance(row, Task),
    }
    return render(request, "casework/deadlines/deadline.html", context)


def _checked(year: int) -> int:
    if not 2000 <= year <= today().year + 10:
        raise Http404
    return year


@allow(*OFFICE)
def calendar(request: SignedInRequest, year: int | None = None) -> HttpResponse:
    year = _checked(year or today().year)
    all_closures = list(Closure.objects.all())
    weekly = OfficeCalendar(
        closure.rule for closure in all_closures if closure.month is None and closure.weekday is not None
    )
    whole = office_calendar()
    days = (counted.day for counted in whole.counting(date(year - 1, 12, 31), Period(366, business=False)))
    context = {
        "year": year,
        "closed": [
            (day, whole.closed_for(day))
            for day in days
            if day.year == year and whole.closed_for(day) and not weekly.closed_for(day)
        ],
        "closures": [closure for closure in all_closures if (closure.last_day or date.max) > today()],
        "confirmed": ConfirmedYear.objects.filter(year=year).first(),
        "ways": {way: form.title for way, form in CLOSURE_FORMS.items()},
    }
    return render(request, "casework/deadlines/calendar.html", context)


RECOUNTS = "Open deadlines are counted again, and the people on each case are told if a date moves."
CLERK = (Role.CLERK,)


def _changed(moved: int) -> str:
    return f"The calendar is changed. {counted(moved, 'deadline')} moved."


def _close(by: User, form: ClosureForm) -> str:
    return _changed(closures.add_closure(by, form.closure()))


CLOSING = {
    way: setting(f"close-{way}", form.title, by=CLERK, form=form)(_close)
    for way, form in CLOSURE_FORMS.items()
}


@setting("end-closure", "End a closure", by=CLERK, rows=Closure.objects.all, changes=True, adds=False)
def stop_closing(by: User, form: Any) -> str:
    return _changed(closures.end_closure(by, form.row))


@setting("confirm-calendar", "Confirm a year's calendar", by=CLERK, form=YearForm)
def confirm_calendar(by: User, form: YearForm) -> str:
    closures.confirm_year(by, form.cleaned_data["year"])
    return f"The calendar for {form.cleaned_data['year']} is confirmed."


@allow(*CLERK)
def add_closure(request: SignedInRequest, way: str) -> HttpResponse:
    if way not in CLOSING:
        raise Http404
    return CLOSING[way].page(request, "calendar", intro=f"This affects only days after today. {RECOUNTS}")


@allow(*CLERK)
def end_closure(request: SignedInRequest, pk: int) -> HttpResponse:
    closure = get_object_or_404(Closure, pk=pk)
    return stop_closing.page(
        request,
        "calendar",
        closure,
        title=f"Stop closing for {closure.name}?",
        intro=(
            f"From tomorrow the offices count as open {closure.when}. Deadlines may come sooner. {RECOUNTS}"
        ),
        button="End this closure",
    )


@allow(*CLERK)
def confirm_year(request: SignedInRequest, year: int) -> HttpResponse:
    form = YearForm({"year": _checked(year)})
    if request.method == "POST" and form.is_valid():
        messages.success(request, confirm_calendar.save(request.user, form))
    return redirect("calendar", year)
