"""The office's duties to follow up a sale, and a report of trouble."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import QuerySet

from casework.accounts.models import Role
from casework.deadlines.calendar import DAY
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from ordinance.names import section
from permits.applications.models import Application
from permits.construction.models import Sale
from permits.inspections.queries import last_inspection

INSPECT_REPORTED_PROBLEM = duty(
    "reported_problem",
    "Inspect: the owner reports a practice that is not working",
    section("10(b)"),
    owed_by=Role.INSPECTOR,
    act="record_inspection",
    days=30,
    target=True,
)


@derives(INSPECT_REPORTED_PROBLEM)
def duty_to_inspect_reported_problem(application: Application) -> Iterator[Due]:
    """Yield the duty to inspect after an owner reports a practice that is not working, until the Village
    has."""
    problems = application.maintenance_reports.filter(working=False) if application.maintained_since else None
    if not problems:
        return
    if (inspection := last_inspection(application, "pass", "fail")) and inspection.done_on:
        # Of two on one day, the order in which they were entered decides.
        last = application.case.events.of("record_inspection", "submit_maintenance_report").last()
        reported_since = last and last.name == "submit_maintenance_report"
        problems = problems.filter(
            received_on__gte=inspection.done_on + (timedelta() if reported_since else DAY)
        )
    if first := problems.first():
        yield Due(INSPECT_REPORTED_PROBLEM, "the report arrived", first.received_on)


SETTLE_TAKEOVER = duty(
    "takeover",
    "Find out who takes over maintenance",
    section("8(d)(7)"),
    owed_by=Role.INSPECTOR,
    act="record_takeover",
    days=30,
    target=True,
)


def unsettled_sales(application: Application) -> "QuerySet[Sale]":
    """Return the sales for which the Village does not yet know who takes over maintenance."""
    return application.sales.filter(settled_on=None)


@derives(SETTLE_TAKEOVER)
def duty_to_settle_takeover(application: Application) -> Iterator[Due]:
    for sale in unsettled_sales(application) if application.permit or application.is_listed else ():
        title = f"Find out which practices {sale.buyer} takes over, as the owner of {sale.land}"
        yield Due(SETTLE_TAKEOVER, "the sale was recorded", key=sale.pk, title=title)
