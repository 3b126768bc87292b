"""The filters on the list of every case."""

from __future__ import annotations

import django_filters
from django.db.models import Exists, OuterRef, Q, QuerySet

from casework.accounts.models import STAFF, Role
from casework.cases.kinds import kinds_in_lock_order
from casework.cases.models import Case, CaseQuerySet, Stage, Task
from casework.cases.tasks import CURRENT
from casework.deadlines.calendar import DAY
from casework.deadlines.models import office_calendar
from casework.localtime import today
from ordinance.edition import Period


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
        duties = Task.objects.filter(case=OuterRef("pk"), role=role, deadline_id__isnull=False)
        last_day = today() + CURRENT if role in STAFF else today() - DAY
        return cases.filter(Q(waiting_on=role) | Exists(duties.filter(due_on__lte=last_day)))

    def filter_due_within(self, cases: QuerySet[Case], name: str, days: int) -> QuerySet[Case]:
        return cases.filter(due_on__lte=office_calendar().last_day(today(), Period(days, business=True)))
