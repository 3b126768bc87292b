"""Working out what importing a file would do, without changing anything."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import IO, Any, NamedTuple

from casework.cases.models import Case
from casework.deadlines.calendar import DAY, OfficeCalendar
from casework.deadlines.models import office_calendar
from casework.editions.history import edition_on
from casework.localtime import today
from casework.village.models import Village
from casework.words import day
from ordinance.names import NAMES
from permits.applications.models import Application
from permits.applications.state_machine import REFUSED_OR_ENDED
from permits.decisions.periods import PeriodStart, period_that_counts
from somerset.legacy_import.forms import RegisterRowForm, SiteRowForm
from somerset.legacy_import.reading import MOST_ROWS, CheckedRow, read_rows
from somerset.models import ImportedRow
from standards.problems import PlanRefused, Problem

# The columns that tell one such thing on a case from another.
TOLD_APART_BY = {"practice": ("practice",), "guarantee": ("kind", "issuer", "instrument_number", "posted_on")}


def _as_text(value: object) -> str:
    return f"{value.normalize():f}" if isinstance(value, Decimal) else str(value)


class ImportItem(NamedTuple):
    """One thing to put on one case. A row of sites can give three."""

    row: CheckedRow
    what: str  # such as "application" or "practice"
    part: str  # tells it from all else that is imported onto the case
    values: dict[str, Any]

    def __str__(self) -> str:
        return f"{self.row.place}: the {self.what} of {self.number}"

    @property
    def number(self) -> str:
        number: str = self.row.values["number"]
        return number

    @property
    def stored(self) -> dict[str, Any]:
        """Return the values as an ImportedRow keeps them, which is the same however they were typed."""
        filled = {name: value for name, value in self.values.items() if value}
        stored: dict[str, Any] = json.loads(json.dumps(filled, default=_as_text))
        return stored

    def earlier_import(self) -> ImportedRow | None:
        return ImportedRow.objects.filter(case__number=self.number, part=self.part).first()


@dataclass
class Preview:
    """What a file would add, what stops it, and which of its applications are already deemed approved."""

    new: list[ImportItem] = field(default_factory=list)
    unchanged: int = 0
    problems: list[Problem] = field(default_factory=list)
    deemed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def refuse(self, row: CheckedRow, field: str, why: str) -> None:
        self.problems.append(Problem(f'{row.place}, column "{row.form_class.base_fields[field].label}"', why))


def _items_in(row: CheckedRow) -> Iterator[ImportItem]:
    if row.form_class is RegisterRowForm:
        yield ImportItem(row, "application", "application", row.values)
        return
    for what, names in SiteRowForm.PARTS.items():
        if row.values[names[0]]:
            which = [str(row.values[name]).lower() for name in TOLD_APART_BY.get(what, ())]
            yield ImportItem(row, what, " ".join([what, *which]), {name: row.values[name] for name in names})


def _last_day_to_decide(values: dict[str, Any], calendar: OfficeCalendar, strict: bool) -> date | None:
    review, answered_on = edition_on(values["received_on"]).review, values["answered_on"]
    answer = PeriodStart(answered_on, "the information arrived", review) if answered_on else None
    first = PeriodStart(values["received_on"], "the application arrived", review)
    starts = [first, answer] if answer else [first]
    period = period_that_counts(starts, [(values["asked_on"], answer)] if values["asked_on"] else [], strict)
    return calendar.last_day(period.on, review) if period else None


def _check_review_period(preview: Preview, row: CheckedRow, last_day: date | None) -> None:
    """Note a late decision or a deemed approval, and refuse dates that cannot stand with the last day."""
    values, name = row.values, f"{row.place}, {row.values['number']}"
    decided_on = values["issued_on"] or values["denied_on"] or values["withdrawn_on"]
    if values["withdrawn_on"] and last_day and values["withdrawn_on"] > last_day:
        why = f"It was already deemed approved after {day(last_day)}. Leave this date out."
        preview.refuse(row, "withdrawn_on", why)
    if decided_on and last_day and decided_on > last_day:
        preview.notes.append(
            f"{name} was decided after its last day, {day(last_day)}. It will be flagged for the "
            f"{NAMES.attorney}."
        )
    elif not decided_on and last_day and last_day < today():
        preview.deemed.append(f"{name}: deemed approved from {day(last_day + DAY)}.")
    if values["final_on"] and not decided_on and not (last_day and last_day < values["final_on"]):
        preview.refuse(row, "issued_on", 'It is needed, because "Final Inspection" is given.')


def _only_adds_final_inspection(item: ImportItem, earlier: ImportedRow) -> bool:
    if (
        "final_on" in earlier.values
        or not item.values.get("final_on")
        or item.stored != earlier.values | {"final_on": item.stored["final_on"]}
    ):
        return False
    permit = earlier.case.application.permit
    return bool(permit and permit.is_open and permit.issued_on <= item.values["final_on"])


def _conflict(item: ImportItem, in_file: dict[str, CheckedRow]) -> str:
    """Return why an item cannot go on its case, or "" if it can. `in_file` is the file's own register."""
    if item.what == "application":
        taken = Case.objects.filter(number=item.number).exists()
        return "The portal already has a case with this number." if taken else ""
    application = Application.objects.filter(case__number=item.number).first()
    if application is None and item.number not in in_file:
        return "No application has this number. Import the register first, with a row for it."
    if application:
        ended = application.state in REFUSED_OR_ENDED
    else:
        ended = any(in_file[item.number].values[name] for name in ("denied_on", "withdrawn_on"))
    if item.what != "guarantee" and ended:
        return "That application was disapproved or withdrawn. Check the number."
    if application is None:
        return ""
    if (
        item.what == "practice"
        and application.practices.filter(name__iexact=item.values["practice"]).exists()
    ):
        return "The case already lists a practice of this name."
    taken = item.what == "agreement" and application.agreements.exists()
    return "The case already has an agreement." if taken else ""


def _check_repeat(preview: Preview, item: ImportItem, first: ImportItem) -> None:
    if first.stored == item.stored and item.what == "guarantee":
        preview.notes.append(
            f"{item.row.place} repeats the guarantee of {first.row.place}, so it counts once. If there are "
            "two, give each an Instrument No."
        )
    elif first.stored != item.stored or item.what == "application":
        why = f"{first.row.place} has this {item.what} of {item.number} too. Keep one."
        preview.refuse(item.row, "number", why)


def _check_against_earlier_import(preview: Preview, item: ImportItem, earlier: ImportedRow) -> None:
    if earlier.values == item.stored:
        preview.unchanged += 1
    elif _only_adds_final_inspection(item, earlier):
        preview.new.append(item._replace(what="final inspection"))
    elif changed := [name for name in item.values if earlier.values.get(name) != item.stored.get(name)]:
        why = (
            f"{item.number} was imported before with another value. Correct it on its case page, and take "
            "the row out."
        )
        preview.refuse(item.row, changed[0], why)


def preview_of(file: IO[bytes], most_rows: int = MOST_ROWS) -> Preview:
    """Return what importing a file would do. A file that cannot be read gives a preview with problems."""
    try:
        rows, problems, notes = read_rows(file, most_rows)
    except PlanRefused as refused:
        return Preview(problems=list(refused.problems))
    preview = Preview(problems=problems, notes=notes)
    calendar, strict = office_calendar(), Village.current().strict_deemed_approval
    in_file = {row.values["number"]: row for row in rows if row.form_class is RegisterRowForm}
    seen: dict[tuple[str, str], ImportItem] = {}
    for row in sorted(rows, key=lambda row: row.form_class is not RegisterRowForm):
        if not (items := list(_items_in(row))):
            preview.problems.append(Problem(row.place, "It has no practice, responsible party or guarantee."))
        for item in items:
            if (first := seen.setdefault((item.number, item.part), item)) is not item:
                _check_repeat(preview, item, first)
            elif earlier := item.earlier_import():
                _check_against_earlier_import(preview, item, earlier)
            elif conflict := _conflict(item, in_file):
                preview.refuse(row, "number", conflict)
            else:
                preview.new.append(item)
                if item.what == "application":
                    _check_review_period(preview, row, _last_day_to_decide(row.values, calendar, strict))
    preview.problems = list(dict.fromkeys(preview.problems))  # a row of several parts can repeat one
    if others := sorted({heading for row in rows for heading in row.other_columns}):
        preview.notes.append(
            f"The portal does not know these columns: {', '.join(others)}. They go in a staff note on each "
            "case, and no date in them moves a clock."
        )
    return preview
