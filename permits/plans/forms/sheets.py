"""The forms that link ponds to sheets, bring in a PDF's marks, and place the approval stamp."""

from collections.abc import Iterator
from typing import Any

from django import forms

from casework.acts.forms import ActForm, digest_of
from casework.documents.sheets import DocumentSheet, SheetSet
from casework.documents.uploads import UploadField
from casework.exceptions import Refused
from casework.forms import radios
from drawings.comments import read_marks
from drawings.comparing import matches
from drawings.marks import Mark
from drawings.sandbox import Unreadable, run_in_sandbox
from permits.applications.models import Application
from permits.plans.guided.practices import parts_in
from permits.plans.submittal import Submittal, submittal_of, working_submittal
from permits.review.forms.places import OnSheetForm, place_on
from permits.review.places import sheet_successors

MOST_MARKS, MOST_PRACTICES = 300, 50
NO_WORDS = "See the mark."


def sheet_showing(application: Application, name: str, submittal: Submittal) -> DocumentSheet | None:
    """Return the sheet of this submittal that the applicant says shows a pond or device."""
    document, number = application.shown_on.get(name, (0, 0))
    old = application.case.documents.filter(pk=document).first()
    return sheet_successors(application, old, submittal).get(number) if old else None


class WhichSheetsForm(ActForm[Application]):
    button = "Save"
    guarded = True

    def prepare(self) -> None:
        data, submittal = self.subject.working_data or {}, working_submittal(self.subject)
        names = [practice.answers["name"] for practice in parts_in(data)]
        submittal.reading()
        sheets = [(sheet.on.key, f"{sheet}, in {sheet.on.document}") for sheet in submittal.current]
        if not (names and sheets):
            raise Refused("First enter a practice in the plan data, and add your drawings as a PDF.")
        self.names = {f"shows_{digest_of(name)[:8]}": name for name in names[:MOST_PRACTICES]}
        for field, name in self.names.items():
            now = sheet_showing(self.subject, name, submittal)
            self.fields[field] = forms.ChoiceField(
                label=name, choices=[("", "Not said"), *sheets], required=False
            )
            self.initial[field] = now and now.key

    def clean(self) -> dict[str, Any]:
        chosen = {name: self.cleaned_data.pop(field, "") for field, name in self.names.items()}
        return super().clean() | {
            "shown_on": {name: [*map(int, key.split())] for name, key in chosen.items() if key}
        }


def _is_filed_too(mark: Mark, filed: list[Mark]) -> bool:
    """Say whether a mark is in the filed drawing too, as the applicant's own annotations are."""
    return any(
        (other.text, other.shape, other.author) == (mark.text, mark.shape, mark.author) for other in filed
    )


def _marks_in(drawing: SheetSet) -> list[Mark]:
    return [Mark(*values) for values in run_in_sandbox(read_marks, drawing.pdf)]


def _places(marked: SheetSet, submittal: Submittal) -> Iterator[tuple[Mark, dict[str, Any]]]:
    """Yield each new mark in a file, with its place on the plan's matching sheet, or else its sheet's
    name."""
    marks = _marks_in(marked)
    if len(marks) > MOST_MARKS:
        raise Unreadable(f"It has {len(marks):,} marks, and at most {MOST_MARKS} can be brought in at once.")
    numbers = sorted({mark.sheet for mark in marks})
    marked.read(numbers)
    for document in submittal.markable:
        SheetSet(document).read_all()
    filed = [page for page in submittal.pages if not page.sheet.problem]
    matched = matches([page.sheet for page in filed], [marked.sheet(number) for number in numbers])
    sheets = {numbers[new]: filed[old] for new, old in matched.items()}
    filed_marks = {
        document: _marks_in(SheetSet(document)) for document in {on.document for on in sheets.values()}
    }
    for mark in marks:
        on, was = sheets.get(mark.sheet), marked.sheet(mark.sheet)
        if on is None or was.problem:
            yield mark, {"about": str(was)}
        elif not _is_filed_too(
            mark, [other for other in filed_marks[on.document] if other.sheet == on.sheet.number]
        ):
            shares = [(min(max(x / was.width, 0), 1), min(max(y / was.height, 0), 1)) for x, y in mark.points]
            points = [(round(x * on.sheet.width, 2), round(y * on.sheet.height, 2)) for x, y in shares]
            yield mark, place_on(on, mark.shape, points)


class MarkedFileForm(ActForm[Application]):
    button = "Bring them in"
    document = UploadField("Marked-up PDF", types=("pdf",), help_text="Such as one from Bluebeam or Acrobat.")

    def clean(self) -> dict[str, Any]:
        if (document := self.cleaned_data.get("document")) is None:
            return super().clean()
        marked = SheetSet(document)
        try:
            if marked.problem:
                raise Unreadable(marked.problem)
            places = list(_places(marked, submittal_of(self.subject.plan)))
        except Unreadable as why:
            raise forms.ValidationError({"document": str(why)}) from None
        return super().clean() | {
            "comments": [{"text": mark.text[:20_000] or NO_WORDS, **at} for mark, at in places]
        }


class StampForm(OnSheetForm):
    button = "Place the stamp"
    sheets = radios(
        "Put the stamp there on",
        [
            ("one", "This sheet"),
            ("every", "Every sheet"),
            ("clear", "No sheet: let the portal find a clear place on each"),
        ],
        initial="one",
    )

    def clean(self) -> dict[str, Any]:
        on, points = self.take_sheet()
        if self.cleaned_data.get("sheets") != "clear" and len(points) != 1:
            raise forms.ValidationError('Open a sheet, choose "Stamp", and point to the place.')
        self.next_url = on.get_absolute_url() if on else ""
        return super().clean() | {"on": on, "at": points[0] if points else None}
