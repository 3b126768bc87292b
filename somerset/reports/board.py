"""The year in figures and in sentences, for the Village Board."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Q

from appeals.models import Appeal, Outcome
from casework.cases.state_machine import STRUCK
from casework.localtime import today
from casework.words import counted, day, money
from enforcement.models import Complaint, Order, Violation
from permits.applications.models import Application
from permits.decisions.models import Decision
from permits.inspections.models import CorrectiveAction, Inspection
from permits.maintenance.models import InventoryLine, MaintenanceReport
from somerset.reports.tables import EXPIRING, IN_FORCE, IN_TIME, NOT_KNOWN, REPORTS

BOARDS_REPORTS = ("review-times", "permits", "fees", "guarantees", "inspections", "enforcement")
MOST_NAMED = 8
FILED, INSPECTED, COMPLAINED = "Applications filed", "Inspections made", "Complaints received"


def practice_counts(year: int) -> dict[str, int]:
    """Count the built practices, and those inspected, maintained or enforced against in a year.

    A maintenance report or a corrective action counts for every practice on its site."""
    built = InventoryLine.objects.filter(is_built=True)
    visits = Inspection.objects.filter(done_on__year=year, correction=None).values_list(
        "conditions", flat=True
    )
    reported = MaintenanceReport.objects.filter(received_on__year=year).values("application__case")
    corrected = CorrectiveAction.objects.filter(closed_on__year=year, replaced=False).values(
        "inspection__application__case"
    )
    enforced = Order.objects.filter(issued_on__year=year).values("violation__application__case")
    return {
        "Built practices in the inventory today": built.count(),
        "Practices inspected": len({pk for conditions in visits for pk in conditions}),
        "Practices on sites with maintenance reported or corrected": built.filter(
            Q(case__in=reported) | Q(case__in=corrected)
        ).count(),
        "Practices on sites with a notice or an order": built.filter(case__in=enforced).count(),
    }


def counts_for(year: int) -> dict[str, int]:
    """Return a year's figures for the Board, by their labels."""
    applications = Application.objects.exclude(state=STRUCK)
    violations, appeals = Violation.objects.exclude(state=STRUCK), Appeal.objects.exclude(state=STRUCK)
    decided = Counter(Appeal.objects.filter(decided_on__year=year).values_list("outcome", flat=True))
    visits = Inspection.objects.filter(done_on__year=year, correction=None)
    return {
        FILED: applications.filter(form_received_on__year=year).count(),
        INSPECTED: visits.exclude(result=Inspection.Result.REFUSED).count(),
        "Visits on which entry was refused": visits.filter(result=Inspection.Result.REFUSED).count(),
        **practice_counts(year),
        COMPLAINED: Complaint.objects.filter(received_on__year=year).count(),
        "Violations opened": violations.filter(case__opened_at__year=year).count(),
        "Appeals, reviews and variance requests filed": appeals.filter(filed_on__year=year).count(),
    } | {
        f"Decided on appeal or review: {Outcome(outcome).label.lower()}": count
        for outcome, count in sorted(decided.items())
    }


class Comparison(NamedTuple):
    """A figure for the year reported on, and for the year before."""

    label: str
    now: int
    before: int


def _totals(report: str, year: int) -> dict[Any, Decimal]:
    return REPORTS[report].totals(date(year, 1, 1), date(year, 12, 31))


def _grand_total(report: str, year: int) -> Decimal:
    return sum(_totals(report, year).values(), Decimal(0))


def comparisons(year: int, counts: dict[str, int], before: dict[str, int]) -> list[Comparison]:
    """Return the five figures that the report compares with the year before."""

    def of_count(label: str) -> Comparison:
        return Comparison(label, counts[label], before[label])

    def of_report(label: str, report: str) -> Comparison:
        return Comparison(label, int(_grand_total(report, year)), int(_grand_total(report, year - 1)))

    return [
        of_count(FILED),
        of_report("Permits", "permits"),
        of_count(INSPECTED),
        of_count(COMPLAINED),
        of_report("Notices and orders", "enforcement"),
    ]


def sentences(year: int, figures: list[Comparison]) -> Iterator[str]:
    """Yield the year in brief, from the figures that `comparisons` returns."""

    def against(figure: Comparison, noun: str) -> str:
        change = figure.now - figure.before
        words = f"{abs(change):,} {'more' if change > 0 else 'fewer'} than" if change else "the same as"
        return f"{counted(figure.now, noun)}, {words} in {year - 1}"

    filed, permits, inspections, complaints, orders = figures
    yield f"The Village received {against(filed, 'application')}. It granted {against(permits, 'permit')}."
    if results := _totals("review-times", year):
        decisions = counted(int(sum(results.values())), "decision")
        yield f"Of {decisions}, it made {results.get(IN_TIME, 0):,} in time."
        if unknown := results.get(NOT_KNOWN):
            yield f"For {unknown:,}, the record does not show whether it was in time."
    yield f"Staff made {against(inspections, 'inspection')}."
    yield f"It took {against(complaints, 'complaint')}, and issued {against(orders, 'enforcement paper')}."
    now, before = _grand_total("fees", year), _grand_total("fees", year - 1)
    yield f"Application fees brought in {money(now)}, against {money(before)} in {year - 1}."


def _first_few(numbers: Sequence[object]) -> str:
    """List the first few case numbers, and say how many more there are."""
    more = len(numbers) - MOST_NAMED
    return ", ".join(map(str, numbers[:MOST_NAMED])) + (f", and {more:,} more" if more > 0 else "")


def board_actions(year: int) -> Iterator[str]:
    """Yield what waits for the Board's action as things stand today.

    Only the Board can put a charge on the tax roll."""
    billed = Violation.objects.exclude(state=STRUCK).filter(billed_on__isnull=False)
    for violation in billed.select_related("case"):
        if violation.billed_on and violation.owed > 0:
            yield (
                f"{violation.name} still owes {money(violation.owed)} of the bill of "
                f"{day(violation.billed_on)} ({violation.case.number}). If it stays unpaid, decide whether "
                "it goes on the tax roll."
            )
    deemed = Decision.objects.filter(
        decided_on__year=year, outcome=Decision.Outcome.DEEMED_APPROVED, voided_on=None
    )
    if numbers := list(deemed.values_list("application__case__number", flat=True)):
        yield (
            f"A missed deadline approved {counted(len(numbers), 'project')}: {_first_few(numbers)}. Ask what "
            "would prevent another."
        )
    held = REPORTS["guarantees"].rows(today(), today())
    if numbers := [number for number, *_, status in held if status != IN_FORCE]:
        yield (
            f"Guarantees have lapsed, or will within {EXPIRING.days} days, on {_first_few(numbers)}. "
            "Ask about renewal."
        )
