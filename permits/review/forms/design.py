"""Forms for the design review."""

from typing import Any, NamedTuple

from django import forms
from django.urls import reverse

from casework.acts.forms import ActForm, digest_of
from casework.documents.sheets import DocumentSheet, SheetSet
from casework.forms import ProseField, radios
from drawings.sandbox import Unreadable
from permits.applications.models import Application
from permits.plans.submittal import submittal_of
from permits.review.design import DesignLine, design_review, lines_of
from permits.review.forms.findings import VersionForm
from permits.review.models import ChecklistAnswer
from permits.review.queries import latest_plan
from standards.design.checks import Outcome

PRACTICES_A_PAGE = 10


class Tick(NamedTuple):
    answer: str
    note: str = ""
    sheet: DocumentSheet | None = None


def _place_of(application: Application, keys: list[str], key: str) -> str:
    """Return the address of a practice on the design review's page."""
    page = reverse("design_review", args=[application.case_id])
    return f"{page}?practices={keys.index(key) // PRACTICES_A_PAGE + 1}#practice-{key}"


class DesignForm(VersionForm):
    """The checks of one practice that the portal could not settle, or that fall short."""

    template = "permits/review/design/answers.html"
    button = "Save these answers"

    def prepare(self) -> None:
        super().prepare()
        submittal = submittal_of(latest_plan(self.subject))
        self.sheets_job = submittal.reading()
        reviews = {review.key: review for review in design_review(self.subject)}
        self.about = self.choose({key: review.practice.name for key, review in reviews.items()})
        self.next_url = _place_of(self.subject, list(reviews), self.item)
        self.lines = reviews[self.item].to_answer
        self.sheets = {sheet.on.key: sheet for sheet in submittal.current if not sheet.on.sheet.problem}
        self.fields["checks_shown"] = forms.CharField(widget=forms.HiddenInput, required=False)
        self.initial["checks_shown"] = digest_of([line.item for line in self.lines])
        if self.sheets:
            self.fields["sheet"] = self._sheet_field(
                "Sheet that shows this practice", "Choose for each check"
            )
        for line in self.lines:
            self._add_fields(line)

    def _sheet_field(self, label: str, blank: str) -> forms.ChoiceField:
        several = len({sheet.on.document for sheet in self.sheets.values()}) > 1
        choices = [
            (key, f"{sheet}, in {sheet.on.document}" if several else str(sheet))
            for key, sheet in self.sheets.items()
        ]
        return forms.ChoiceField(label=label, choices=[("", blank), *choices], required=False)

    def _add_fields(self, line: DesignLine) -> None:
        check, name, title = line.check, line.check.criterion.name, line.check.criterion.title
        hint = f"Look for {check.required}." + (
            f" The plan data shows {check.provided}." if check.provided else ""
        )
        if old := line.outdated:
            hint += (
                f" For version {old.version.number} you answered “{old.get_answer_display()}”, but it has "
                "changed since."
            )
        self.fields[name] = radios(title, ChecklistAnswer.Answer.choices, required=False, help_text=hint)
        if self.sheets:
            self.fields[f"{name}_sheet"] = self._sheet_field(
                f"Sheet for {title.lower()}", "The practice's sheet"
            )
            self.initial[f"{name}_sheet"] = line.sheet.key if line.sheet else ""
        self.fields[f"{name}_note"] = ProseField(f"Note on {title.lower()}", rows=1, required=False)
        if line.answer:
            self.initial |= {name: line.answer.answer, f"{name}_note": line.answer.note}

    def checks(self) -> list[list[forms.BoundField]]:
        names = (
            [f"{line.check.criterion.name}{end}" for end in ("", "_sheet", "_note")] for line in self.lines
        )
        return [[self[name] for name in group if name in self.fields] for group in names]

    def _tick(self, line: DesignLine) -> Tick | None:
        name, typed = line.check.criterion.name, self.cleaned_data
        answer, note = typed.get(name, ""), typed.get(f"{name}_note", "")
        chosen = self.sheets.get(typed.get(f"{name}_sheet") or typed.get("sheet", ""))
        if not answer:
            if note or typed.get(f"{name}_sheet") not in (None, self.initial.get(f"{name}_sheet"), ""):
                self.add_error(name, "Choose an answer to go with your sheet or note.")
            return None
        if answer != ChecklistAnswer.Answer.SHORT and line.check.outcome is Outcome.SHORT and not note:
            self.add_error(f"{name}_note", "By the portal's figure it falls short. Say why you accept it.")
        elif answer == ChecklistAnswer.Answer.MET and self.sheets and not (chosen or note):
            self.add_error(f"{name}_sheet", "Choose the sheet that shows it, or say in the note where it is.")
        if chosen is None:
            return Tick(answer, note)
        document = chosen.on.document
        try:
            return Tick(
                answer, note, DocumentSheet(document, SheetSet(document).drawn(chosen.on.sheet.number))
            )
        except Unreadable as why:
            self.add_error(f"{name}_sheet", str(why))
            return None

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("checks_shown", "") not in ("", self.initial["checks_shown"]):
            self.revise(checks_shown=self.initial["checks_shown"], version=str(self.initial["version"]))
            raise forms.ValidationError(
                "This practice or its limits changed while you were working, so nothing is saved yet. Check "
                "your answers against the figures below, and save again."
            )
        ticks = {line.item: tick for line in self.lines if (tick := self._tick(line))}
        kept = {name: self.cleaned_data[name] for name in ("once", "version") if name in self.cleaned_data}
        return kept | {"ticks": ticks}


class DesignCommentForm(ActForm[Application]):
    button = "Make it a comment"
    keeps_draft = False

    def prepare(self) -> None:
        reviews = design_review(self.subject)
        self.about = self.choose({line.item: line.title for line in lines_of(reviews) if line.is_short})
        [own] = (review for review in reviews if any(line.item == self.item for line in review.lines))
        self.next_url = _place_of(self.subject, [review.key for review in reviews], own.key)
        self.chosen = {"item": self.item}
