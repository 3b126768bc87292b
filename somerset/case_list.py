"""The staff's list of every case, with its filters."""

from __future__ import annotations

import django_filters
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from casework.accounts.access import SignedInRequest, allow
from casework.accounts.models import STAFF, Role
from casework.cases.kinds import kinds_in_lock_order
from casework.cases.models import Case, CaseQuerySet, Stage
from casework.cases.work_items import with_steps
from casework.deadlines.models import Deadline, office_calendar
from casework.limits import Period
from casework.localtime import today
from casework.pages import page_of
from casework.query_cache import query_cache
from permits.applications.models import State


class CaseFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(
        label="Number, name, address or parcel", method="filter_search", max_length=200
    )
    kind = django_filters.ChoiceFilter(
        label="Kind",
        empty_label="Any",
        choices=lambda: [(kind.name, kind.label) for kind in kinds_in_lock_order()],
    )
    stage = django_filters.ChoiceFilter(label="Status", empty_label="Any", choices=Stage.choices)
    waiting_on = django_filters.ChoiceFilter(
        method="filter_waiting_on",
        label="Who must act",
        empty_label="Anyone",
        choices=[(role, role.label) for role in (*STAFF, Role.APPLICANT)],
    )
    due_within = django_filters.TypedChoiceFilter(
        label="Due within",
        method="filter_due_within",
        coerce=int,
        choices=[("", "Any time"), *((days, f"{days} business days") for days in (5, 10, 30))],
    )

    def filter_search(self, cases: CaseQuerySet, name: str, text: str) -> QuerySet[Case]:
        return cases.matching(text)

    def filter_waiting_on(self, cases: QuerySet[Case], name: str, role: str) -> QuerySet[Case]:
        return cases.filter(Q(waiting_on=role) | Q(queued_for__contains=role))

    def filter_due_within(self, cases: QuerySet[Case], name: str, days: int) -> QuerySet[Case]:
        return cases.filter(due_on__lte=office_calendar().last_day(today(), Period(days, business=True)))


@allow(*STAFF)
@query_cache()
def all_cases(request: SignedInRequest) -> HttpResponse:
    """List every case that is before the Village, the newest first."""
    cases = Case.objects.visible_to(request.user).filter(before_village=True).exclude(state=State.DISCARDED)
    case_filter = CaseFilter(request.GET or None, cases.order_by("-id").listed())
    page = with_steps(page_of(request, case_filter.qs), request.user)
    first_periods = Deadline.objects.filter(
        case__in=[case.pk for case in page], clock="first_period", state__in=Deadline.OPEN
    )
    ends = dict(first_periods.values_list("case", "due_on"))
    for case in page:
        case.first_period_ends = ends.get(case.pk)
    context = {"filter": case_filter, "page": page, "calendar": office_calendar()}
    return render(request, "somerset/case_list.html", context)
