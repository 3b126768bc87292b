"""Forms."""

from collections.abc import Iterator
from typing import Any

from django import forms

from casework.acts.forms import ActForm, digest_of
from casework.documents.sheets import OfDocument, SheetSet
from casework.documents.uploads import UploadField
from casework.forms import radios
from casework.pages import Refused
from drawings.comments import read_marks
from drawings.comparing import matches
from drawings.marks import Mark
from drawings.sandbox import Unreadable, run_in_sandbox
from permits.applications.models import Application
from permits.plans.submittal import Submittal, submittal_of, working_submittal
from permits.review.forms.places import OnSheetForm, place_on
from permits.review.places import successors

MOST_MARKS, MOST_THINGS = 300, 50
NO_WORDS = "See the mark."


def sheet_showing(application: Application, name: str, submittal: Submittal) -> OfDocument | None:
    document, number = application.shown_on.get(name, (0, 0))
    old = application.case.documents.filter(pk=document).first()
    return successors(application, old, submittal).get(number) if old else None


class WhichSheetsForm(ActForm[Application]):
    button = "Save"
    guarded = True

    def prepare(self) -> None:
        data, submittal = self.subject.working_data or {}, working_submittal(self.subject)
        names = [each["name"] for kind in ("ponds", "infiltration_devices") for each in data.get(kind) or []]
        submittal.reading()
        sheets = [(sheet.on.key, f"{sheet}, in {sheet.on.document}") for sheet in submittal.current]
        if not (names and sheets):
            raise Refused("First enter a pond or a device in the plan data, and add your drawings as a PDF.")
        self.names = {f"shows_{digest_of(name)[:8]}": name for name in names[:MOST_THINGS]}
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
    """The applicant's own annotations come back in a copy that was marked."""
    return any((each.text, each.shape, each.author) == (mark.text, mark.shape, mark.author) for each in filed)


def _marks_in(drawing: SheetSet) -> list[Mark]:
    return [Mark(*each) for each in run_in_sandbox(read_marks, drawing.pdf)]


def _places(marked: SheetSet, submittal: Submittal) -> Iterator[tuple[Mark, dict[str, Any]]]:
    marks = _marks_in(marked)
    if len(marks) > MOST_MARKS:
        raise Unreadable(f"It has {len(marks):,} marks, and at most {MOST_MARKS} can be brought in at once.")
    numbers = sorted({each.sheet for each in marks})
    marked.read(numbers)
    for document in submittal.markable:
        SheetSet(document).read_all()
    filed = [each for each in submittal.pages if not each.sheet.problem]
    found = matches([each.sheet for each in filed], [marked.sheet(number) for number in numbers])
    sheets = {numbers[new]: filed[old] for new, old in found.items()}
    own = {each: _marks_in(SheetSet(each)) for each in {on.document for on in sheets.values()}}
    for mark in marks:
        on, was = sheets.get(mark.sheet), marked.sheet(mark.sheet)
        if on is None or was.problem:
            yield mark, {"about": str(was)}
        elif not _is_filed_too(mark, [each for each in own[on.document] if each.sheet == on.sheet.number]):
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
            found = list(_places(marked, submittal_of(self.subject.plan)))
        except Unreadable as why:
            raise forms.ValidationError({"document": str(why)}) from None
        return super().clean() | {
            "comments": [{"text": mark.text[:20_000] or NO_WORDS, **at} for mark, at in found]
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
