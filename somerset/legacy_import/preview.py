"""What importing a file would do. It changes nothing."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import IO, Any, NamedTuple

from casework.cases.models import Case
from casework.deadlines.calendar import DAY, OfficeCalendar
from casework.deadlines.models import office_calendar
from casework.localtime import today
from casework.village.models import Village
from casework.words import day
from permits.applications.models import Application
from permits.applications.state_machine import REFUSED_OR_ENDED
from permits.decisions.periods import REVIEW_PERIOD, Start, period_that_counts
from somerset.legacy_import.columns import RegisterRow, SiteRow
from somerset.legacy_import.reading import MOST_ROWS, Row, read_rows
from somerset.models import ImportedRow
from standards.problems import PlanRefused, Problem

# The columns that tell one such thing on a case from another.
TOLD_APART_BY = {"practice": ("practice",), "guarantee": ("kind", "issuer", "instrument_number", "posted_on")}


def _as_text(value: object) -> str:
    return f"{value.normalize():f}" if isinstance(value, Decimal) else str(value)


class Entry(NamedTuple):
    """One thing to put on one case."""

    row: Row
    what: str
    part: str
    values: dict[str, Any]

    @property
    def number(self) -> str:
        number: str = self.row.values["number"]
        return number

    @property
    def stored(self) -> Any:
        """The same for the same values, however they were typed."""
        given = {name: value for name, value in self.values.items() if value}
        return json.loads(json.dumps(given, default=_as_text))

    def imported(self) -> ImportedRow | None:
        return ImportedRow.objects.filter(case__number=self.number, part=self.part).first()


@dataclass
class Preview:
    new: list[Entry] = field(default_factory=list)
    unchanged: int = 0
    problems: list[Problem] = field(default_factory=list)
    deemed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def refuse(self, row: Row, field: str, why: str) -> None:
        self.problems.append(Problem(f'{row.place}, column "{row.kind.base_fields[field].label}"', why))


def _entries(row: Row) -> Iterator[Entry]:
    if row.kind is RegisterRow:
        yield Entry(row, "application", "application", row.values)
        return
    for what, names in SiteRow.PARTS.items():
        if row.values[names[0]]:
            which = [str(row.values[name]).lower() for name in TOLD_APART_BY.get(what, ())]
            yield Entry(row, what, " ".join([what, *which]), {name: row.values[name] for name in names})


def last_day_to_decide(values: dict[str, Any], calendar: OfficeCalendar, strict: bool) -> date | None:
    answer = Start(values["answered_on"], "the information arrived") if values["answered_on"] else None
    starts = [Start(values["received_on"], "the application arrived"), *([answer] if answer else [])]
    period = period_that_counts(starts, [(values["asked_on"], answer)] if values["asked_on"] else [], strict)
    return calendar.last_day(period.on, REVIEW_PERIOD) if period else None


def _look_at_dates(found: Preview, row: Row, last_day: date | None) -> None:
    values, name = row.values, f"{row.place}, {row.values['number']}"
    decided_on = values["issued_on"] or values["denied_on"] or values["withdrawn_on"]
    if values["withdrawn_on"] and last_day and values["withdrawn_on"] > last_day:
        why = f"It was already deemed approved after {day(last_day)}. Leave this date out."
        found.refuse(row, "withdrawn_on", why)
    if decided_on and last_day and decided_on > last_day:
        found.notes.append(
            f"{name} was decided after its last day, {day(last_day)}. It will be flagged for the Village "
            "Attorney."
        )
    elif not decided_on and last_day and last_day < today():
        found.deemed.append(f"{name}: deemed approved from {day(last_day + DAY)}.")
    if values["final_on"] and not decided_on and not (last_day and last_day < values["final_on"]):
        found.refuse(row, "issued_on", 'It is needed, because "Final Inspection" is given.')


def _only_adds_final_inspection(entry: Entry, earlier: ImportedRow) -> bool:
    if (
        "final_on" in earlier.values
        or not entry.values.get("final_on")
        or entry.stored != earlier.values | {"final_on": entry.stored["final_on"]}
    ):
        return False
    permit = earlier.case.application.permit
    return bool(permit and permit.is_open and permit.issued_on <= entry.values["final_on"])


def _conflict(entry: Entry, in_file: dict[str, Row]) -> str:
    if entry.what == "application":
        taken = Case.objects.filter(number=entry.number).exists()
        return "The portal already has a case with this number." if taken else ""
    application = Application.objects.filter(case__number=entry.number).first()
    if application is None and entry.number not in in_file:
        return "No application has this number. Import the register first, with a row for it."
    if application:
        ended = application.state in REFUSED_OR_ENDED
    else:
        ended = any(in_file[entry.number].values[name] for name in ("denied_on", "withdrawn_on"))
    if entry.what != "guarantee" and ended:
        return "That application was disapproved or withdrawn. Check the number."
    if application is None:
        return ""
    if (
        entry.what == "practice"
        and application.practices.filter(name__iexact=entry.values["practice"]).exists()
    ):
        return "The case already lists a practice of this name."
    taken = entry.what == "agreement" and application.agreements.exists()
    return "The case already has an agreement." if taken else ""


def _repeated_in_the_file(found: Preview, entry: Entry, first: Entry) -> None:
    if first.stored == entry.stored and entry.what == "guarantee":
        found.notes.append(
            f"{entry.row.place} repeats the guarantee of {first.row.place}, so it counts once. If there are "
            "two, give each an Instrument No."
        )
    elif first.stored != entry.stored or entry.what == "application":
        why = f"{first.row.place} has this {entry.what} of {entry.number} too. Keep one."
        found.refuse(entry.row, "number", why)


def _imported_before(found: Preview, entry: Entry, earlier: ImportedRow) -> None:
    if earlier.values == entry.stored:
        found.unchanged += 1
    elif _only_adds_final_inspection(entry, earlier):
        found.new.append(entry._replace(what="final inspection"))
    elif changed := [name for name in entry.values if earlier.values.get(name) != entry.stored.get(name)]:
        why = (
            f"{entry.number} was imported before with another value. Correct it on its case page, and take "
            "the row out."
        )
        found.refuse(entry.row, changed[0], why)


def preview_of(file: IO[bytes], most_rows: int = MOST_ROWS) -> Preview:
    try:
        rows, problems, notes = read_rows(file, most_rows)
    except PlanRefused as refused:
        return Preview(problems=list(refused.problems))
    found = Preview(problems=problems, notes=notes)
    calendar, strict = office_calendar(), Village.current().strict_deemed_approval
    in_file = {row.values["number"]: row for row in rows if row.kind is RegisterRow}
    seen: dict[tuple[str, str], Entry] = {}
    for row in sorted(rows, key=lambda row: row.kind is not RegisterRow):
        if not (entries := list(_entries(row))):
            found.problems.append(Problem(row.place, "It has no practice, responsible party or guarantee."))
        for entry in entries:
            if (first := seen.setdefault((entry.number, entry.part), entry)) is not entry:
                _repeated_in_the_file(found, entry, first)
            elif earlier := entry.imported():
                _imported_before(found, entry, earlier)
            elif conflict := _conflict(entry, in_file):
                found.refuse(row, "number", conflict)
            else:
                found.new.append(entry)
                if entry.what == "application":
                    _look_at_dates(found, row, last_day_to_decide(row.values, calendar, strict))
    found.problems = list(dict.fromkeys(found.problems))  # a row of several parts can repeat one
    if others := sorted({heading for row in rows for heading in row.others}):
        found.notes.append(
            f"The portal does not know these columns: {', '.join(others)}. They go in a staff note on each "
            "case, and no date in them moves a clock."
        )
    return found
