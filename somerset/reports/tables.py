"""Each report's rows, read one at a time, and how they add up to its chart."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple, Self

from dateutil.relativedelta import relativedelta
from dateutil.rrule import MONTHLY, rrule
from django.db.models import Exists, Max, OuterRef, Q, Subquery

from casework.accounts.models import Role
from casework.cases.models import COMPLAINT, Case, Stage, Task
from casework.deadlines.clocks import CLOCKS
from casework.deadlines.models import Deadline, office_calendar
from casework.editions.history import todays_edition
from casework.exports import Sheet
from casework.ledger.queries import money_moved
from casework.localtime import today
from casework.words import day, money
from enforcement.models import Order
from ordinance.phrases import fill
from permits.applications.models import FEE, Application
from permits.decisions.models import Decision, Permit
from permits.decisions.periods import period_starts, review_period
from permits.guarantees.models import GuaranteeEntry, Instrument
from permits.review.models import InformationRequest
from somerset.models import Bookkeeping
from somerset.reports import treasurer

Rows = Iterator[Sequence[Any]]
CASE_COLUMNS = ("application__case__number", "application__case__title")
EXPIRING = timedelta(days=90)
MONTH = "Month"  # the heading of a column of YYYY-MM, which a chart shows by name
IN_TIME, NOT_KNOWN, IN_FORCE = "In time", "Not known", "In force"


class Bar(NamedTuple):
    label: str
    figure: str
    percent: int


class Chart(list[Bar]):
    total = ""


def _every_month(totals: dict[str, Decimal]) -> dict[str, Decimal]:
    """Return the totals by month name, with the empty months between, so that bars are evenly spaced."""
    first, last = (date.fromisoformat(f"{end(totals)}-01") for end in (min, max))
    return {
        f"{month:%B %Y}": totals.get(f"{month:%Y-%m}", Decimal(0))
        for month in rrule(MONTHLY, first, until=last)
    }


@dataclass(frozen=True)
class Report:
    """One of the office's reports: its columns, where its rows come from, and what its chart adds up."""

    title: str
    about: str
    headings: tuple[str, ...]
    rows: Callable[[date, date], Rows]
    by: str  # the heading that the chart groups by
    adds: str = ""  # the heading that it adds up; blank counts rows
    dated: bool = True  # false: it shows how things stand today
    on_a_day: bool = False  # or, if this is true, on any day that is asked for
    also_by: tuple[str, ...] = ()  # the headings of further charts

    @property
    def description(self) -> str:
        """Return what it is about, with today's figures."""
        return fill(self.about, todays_edition()) if "{" in self.about else self.about

    def chart(self, first: date, last: date) -> Chart:
        return self.chart_of(self.rows(first, last))

    def chart_of(self, rows: Iterable[Sequence[Any]]) -> Chart:
        return Tally(self).read(rows).chart(self.by)

    def totals(self, first: date, last: date) -> dict[Any, Decimal]:
        return Tally(self).read(self.rows(first, last)).totals(self.by)


class Tally:
    """Adds up a report's rows as they pass, so that one reading gives the table and all of its totals."""

    def __init__(self, report: Report) -> None:
        self.headings, self.adds = report.headings, report.adds
        self.sums = {by: defaultdict[Any, Decimal](Decimal) for by in (report.by, *report.also_by)}

    def add(self, row: Sequence[Any]) -> Sequence[Any]:
        """Count a row, and return it so that it can pass on to an export."""
        amount = row[self.headings.index(self.adds)] if self.adds else 1
        for by, sums in self.sums.items():
            sums[row[self.headings.index(by)]] += amount
        return row

    def read(self, rows: Iterable[Sequence[Any]]) -> Self:
        for row in rows:
            self.add(row)
        return self

    def totals(self, by: str) -> dict[Any, Decimal]:
        sums = self.sums[by]
        return _every_month(sums) if sums and by == MONTH else dict(sorted(sums.items()))

    def sheets(self) -> Iterator[Sheet]:
        """Yield a worksheet of each chart's figures, as they stand when that sheet is reached."""
        for by in self.sums:
            totals = self.totals(by)
            rows = [*totals.items(), ("Total", sum(totals.values(), Decimal(0)))]
            yield Sheet(f"By {by.lower()}", (by, self.adds or "Number"), rows)

    def chart(self, by: str) -> Chart:
        totals = self.totals(by)
        longest = max(map(abs, totals.values()), default=0) or 1
        written = money if self.adds else "{:,}".format
        chart = Chart()
        for key, total in totals.items():
            label = day(key) if isinstance(key, date) else key
            chart.append(Bar(label, written(total), round(100 * abs(total) / longest)))
        chart.total = written(sum(totals.values(), Decimal(0)))
        return chart


def _by_its_dates(application: Application, decided_on: date) -> tuple[date | None, str]:
    """Return the last day and the result of a decision for which no deadline was running, as for one that was
    imported."""
    starts = [start for start in period_starts(application) if start.on <= decided_on]
    if not starts:  # no limit ran while it was incomplete, but an old register may only lack the day
        return None, NOT_KNOWN if application.imported or application.complete_on else IN_TIME
    if (period := review_period(application)) is None:  # a request that was made in time held the limit off
        return None, NOT_KNOWN if application.imported and decided_on > starts[-1].last_day else IN_TIME
    due_on = period.last_day
    if starts[-1].submittal:
        due_on = min(due_on, office_calendar().last_day(starts[-1].on, application.case.edition.after_answer))
    return due_on, "Late" if decided_on > due_on else IN_TIME


def _review_times(first: date, last: date) -> Rows:
    def limit(clock: str) -> Subquery:
        """Select the last day of a decision's latest deadline on this clock.

        One that a later request or answer had stopped while it still ran does not count."""
        within = {"application__case": OuterRef("case")}
        asked = InformationRequest.objects.filter(
            **within, sent_on__range=(OuterRef("started_on"), OuterRef("due_on"))
        )
        rows = Deadline.objects.filter(
            ~Q(Exists(asked), state=Deadline.State.STOPPED),
            case=OuterRef("application__case"),
            clock=clock,
            started_on__lte=OuterRef("decided_on"),
        )
        return Subquery(rows.order_by("-id").values("due_on")[:1])

    calendar = office_calendar()
    decisions = Decision.objects.filter(
        decided_on__range=(first, last), voided_on=None, on_appeal=False
    ).order_by("decided_on", "id")
    decisions = decisions.annotate(
        to_decide=limit("deemed_approval"), after_answer=limit("decision_after_answer")
    )
    for *case, application, complete_on, on, outcome, to_decide, after_answer in decisions.values_list(
        *CASE_COLUMNS,
        "application",
        "application__complete_on",
        "decided_on",
        "outcome",
        "to_decide",
        "after_answer",
    ).iterator():
        due_on = min(filter(None, (to_decide, after_answer)), default=None)
        if due_on:
            result = "Late" if on > due_on else IN_TIME
        else:
            due_on, result = _by_its_dates(
                Application.objects.select_related("case").defer("working_data").get(pk=application), on
            )
        if outcome == Decision.Outcome.DEEMED_APPROVED:
            result = "Deemed approved"
        taken = calendar.business_days_between(complete_on, on) if complete_on else None
        yield (*case, complete_on, on, Decision.Outcome(outcome).label, taken, due_on, result)


def _permits(first: date, last: date) -> Rows:
    permits = Permit.objects.filter(issued_on__range=(first, last), voided_on=None).order_by(
        "issued_on", "id"
    )
    for *row, on, through, status in permits.values_list(
        *CASE_COLUMNS,
        "application__case__site__acres",
        "issued_on",
        "valid_through",
        "application__case__status",
    ).iterator():
        yield (*row, on, through, status, f"{on:%Y-%m}")


def _fees(first: date, last: date) -> Rows:
    for entry in money_moved(first, last).filter(account=FEE).iterator():
        case, on = entry.case, entry.booked_on
        yield case.number, case.title, on, entry.label, entry.receipt_number, entry.paid, f"{on:%Y-%m}"


def _expiry_status(left: timedelta) -> str:
    if left.days < 0:
        return "Lapsed"
    return f"Expires within {EXPIRING.days} days" if left <= EXPIRING else IN_FORCE


def _guarantees(first: date, last: date) -> Rows:
    entries = (
        GuaranteeEntry.objects.filter(on__lte=last)
        .order_by("instrument")
        .values_list(
            "instrument",
            *CASE_COLUMNS,
            "instrument__kind",
            "instrument__issuer",
            "instrument__expires_on",
            "amount",
        )
    )
    for (_, *case, kind, issuer, expires_on), rows in groupby(entries.iterator(), lambda row: row[:-1]):
        if held := sum(row[-1] for row in rows):
            status = _expiry_status((expires_on or date.max) - min(last, today()))
            yield (*case, Instrument.Kind(kind).label, issuer, expires_on, held, status)


def _how_soon(due_on: date) -> str:
    left = (due_on - today()).days
    if left < 0:
        return "Overdue"
    return "Due within 30 days" if left <= 30 else "Due later"


def _inspections(first: date, last: date) -> Rows:
    acts = (
        "record_inspection",
        "schedule_inspection",
        "record_reinspection",
        "record_repair",
        "close_correction",
    )
    clocks = [name for name, clock in CLOCKS.items() if clock.act in acts]
    due = Task.objects.filter(clock__in=clocks, role__in=[Role.INSPECTOR, Role.ENGINEER])
    for *row, due_on in due.values_list(
        "case__number", "case__title", "case__site__address", "title", "due_on"
    ).iterator():
        yield (*row, due_on, _how_soon(due_on))


def _enforcement(first: date, last: date) -> Rows:
    orders = Order.objects.filter(issued_on__range=(first, last)).order_by("issued_on", "id")
    for *case, kind, on, served_on, retracted_on in orders.values_list(
        "violation__case__number",
        "violation__case__site__address",
        "violation__person__name",
        "kind",
        "issued_on",
        "served_on",
        "retracted_on",
    ).iterator():
        yield (*case, Order.Kind(kind).label, on, served_on, retracted_on)


def _past_retention(first: date, last: date) -> Rows:
    before = today() - relativedelta(years=Bookkeeping.current().retention_years)
    closed = Case.objects.filter(stage=Stage.CLOSED, number__isnull=False).exclude(kind=COMPLAINT)
    idle = closed.annotate(last=Max("events__happened_on")).filter(last__lt=before).order_by("last", "id")
    for *case, on in idle.values_list("number", "title", "status", "last").iterator():
        yield (*case, on, str(on.year))


REPORTS = {
    "review-times": Report(
        "Review times",
        "Each decision against its own limit. Today that is {review}, or {after_answer} after an answer. "
        "Days taken count from the complete application.",
        ("Number", "Project", "Complete", "Decided", "Decision", "Business days taken", "Last day", "Result"),
        _review_times,
        by="Result",
    ),
    "permits": Report(
        "Permits",
        "Permits issued or deemed approved.",
        ("Number", "Project", "Acres", "Issued", "Valid through", "Status now", MONTH),
        _permits,
        by=MONTH,
    ),
    "fees": Report(
        "Fees",
        "Application fees received, less returned checks, refunds and canceled entries.",
        ("Number", "Project", "Date", "Entry", "Receipt", "Amount", MONTH),
        _fees,
        by=MONTH,
        adds="Amount",
    ),
    "guarantees": Report(
        "Guarantees held",
        "What the Village held at the end of a day, and when it expires.",
        ("Number", "Project", "Instrument", "Issuer", "Good through", "Held", "Standing"),
        _guarantees,
        by="Standing",
        adds="Held",
        dated=False,
        on_a_day=True,
    ),
    "receipts": Report(
        "Receipts and refunds",
        "For the treasurer: money of every kind that came in, less what was paid back, returned or canceled.",
        ("Number", "Project", "Day", "Entry", "Reference", "Method", "Account", "Amount"),
        treasurer.receipts,
        by="Account",
        adds="Amount",
        also_by=("Method", "Day"),
    ),
    "owed": Report(
        "Owed to the Village",
        "What is unpaid today, by its age, apart from what is on the tax roll.",
        ("Number", "Project", "Owed by", "For", "Since", "Amount", "Age"),
        treasurer.owed,
        by="Age",
        adds="Amount",
        dated=False,
    ),
    "inspections": Report(
        "Inspections due",
        "Every inspection that the Village still owes.",
        ("Number", "Project", "Address", "What is due", "Due", "When"),
        _inspections,
        by="When",
        dated=False,
    ),
    "enforcement": Report(
        "Enforcement actions",
        "Notices and orders issued.",
        ("Number", "Site", "Responsible party", "Action", "Issued", "Served", "Retracted"),
        _enforcement,
        by="Action",
    ),
    "retention": Report(
        "Past retention",
        "Closed cases that have had no entry for the years that the clerk has set. Nothing is destroyed.",
        ("Number", "Project", "Status", "Last entry", "Year"),
        _past_retention,
        by="Year",
        dated=False,
    ),
}
