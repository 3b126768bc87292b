"""The staff's work queues."""

from __future__ import annotations

import django_filters
from django import forms
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from permits.applications.models import State
from permits.decisions.models import SiteStatus
from somerset.core.accounts.access import SignedInRequest, allow
from somerset.core.accounts.models import COUNTER, STAFF, Role
from somerset.core.acts.next_step import with_steps
from somerset.core.cases.kinds import KINDS
from somerset.core.cases.models import ENGINEERS_FIRST, Case, CaseQuerySet, Stage
from somerset.core.clocks.calendar import Period
from somerset.core.clocks.models import Deadline, office_calendar
from somerset.core.localtime import today
from somerset.core.pages import page_of
from somerset.core.reading import remembering


class QueueFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(
        label="Number, name, address or parcel", method="matching", max_length=200
    )
    kind = django_filters.ChoiceFilter(
        label="Kind", empty_label="Any", choices=lambda: [(name, kind.label) for name, kind in KINDS.items()]
    )
    stage = django_filters.ChoiceFilter(label="Status", empty_label="Any", choices=Stage.choices)
    # For saved addresses that name an exact state.
    state = django_filters.ChoiceFilter(
        widget=forms.HiddenInput,
        method="standing_as",
        choices=lambda: [
            ("Permits, as they stand today", [(each, each) for each in SiteStatus]),
            *((kind.label, list(kind.states)) for kind in KINDS.values()),
        ],
    )
    waiting_on = django_filters.ChoiceFilter(
        method="owed_by",
        label="Who must act",
        empty_label="Anyone",
        choices=[(role, role.label) for role in (*STAFF, Role.APPLICANT)],
    )
    due_within = django_filters.TypedChoiceFilter(
        label="Due within",
        method="due_soon",
        coerce=int,
        choices=[("", "Any time"), *((days, f"{days} business days") for days in (5, 10, 30))],
    )

    def matching(self, rows: CaseQuerySet, name: str, text: str) -> QuerySet[Case]:
        return rows.matching(text)

    def standing_as(self, rows: QuerySet[Case], name: str, chosen: str) -> QuerySet[Case]:
        return rows.filter(status=chosen) if chosen in set(SiteStatus) else rows.filter(state=chosen)

    def owed_by(self, rows: QuerySet[Case], name: str, role: str) -> QuerySet[Case]:
        return rows.filter(Q(waiting_on=role) | Q(queued_for__contains=role))

    def due_soon(self, rows: QuerySet[Case], name: str, days: int) -> QuerySet[Case]:
        return rows.filter(due_on__lte=office_calendar().last_day(today(), Period(days, business=True)))


@remembering()
def _queue(request: SignedInRequest, title: str, rows: CaseQuerySet, empty: str) -> HttpResponse:
    chosen = QueueFilter(request.GET or None, rows.listed())
    page = with_steps(page_of(request, chosen.qs), request.user)
    first_periods = Deadline.objects.filter(
        case__in=[case.pk for case in page], clock="first_period", state__in=Deadline.OPEN
    )
    ends = dict(first_periods.values_list("case", "due_on"))
    for case in page:
        case.first_period_ends = ends.get(case.pk)
    context = {"title": title, "filter": chosen, "page": page, "calendar": office_calendar(), "empty": empty}
    return render(request, "applications/queue.html", context)


def _open_work(request: SignedInRequest) -> CaseQuerySet:
    return Case.objects.worked_by(request.user).filter(urgency__isnull=False).order_by("urgency", "id")


@allow(*COUNTER)
def inspector_queue(request: SignedInRequest) -> HttpResponse:
    return _queue(request, "Open cases", _open_work(request), "Nothing is open.")


@allow(Role.ENGINEER)
def engineer_queue(request: SignedInRequest) -> HttpResponse:
    """What still needs a recommendation comes first, then the rest of what is in review."""
    in_review = Q(state__in=[State.UNDER_REVIEW, State.AWAITING_INFORMATION, State.INCOMPLETE])
    rows = _open_work(request).filter(in_review | Q(queued_for__contains=Role.ENGINEER))
    rows = rows.order_by(ENGINEERS_FIRST, "urgency", "id")
    return _queue(request, "Cases in review", rows, "No plan is waiting for review.")


@allow(*STAFF)
def all_applications(request: SignedInRequest) -> HttpResponse:
    before_village = Case.objects.visible_to(request.user).filter(before_village=True)
    rows = before_village.exclude(state=State.DISCARDED).order_by("-id")
    return _queue(request, "All cases", rows, "No application has been filed yet.")
