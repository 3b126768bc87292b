"""Plan data from a file. Nothing is replaced until its user has seen what would change."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import IO, Any, cast

from django import forms
from django.urls import reverse

from casework.acts.forms import ActForm, digest_of
from casework.cases.models import Document
from casework.documents.uploads import UploadField
from casework.exceptions import Refused
from drawings.sheets import MOST_SHEETS
from permits.applications.models import Application
from permits.plans.import_suggestions import files_in_view
from permits.plans.papers import unchecked_reports
from permits.plans.queries import latest_version
from permits.plans.working_data import working_data
from standards.comparison import Change, changes
from standards.importers.plan_file import read_plan_file
from standards.importers.workbook import Imported, Workbook, open_workbook
from standards.plan import Plan
from standards.problems import PlanRefused
from standards.validation import validate_plan

MOST_PROBLEMS_SHOWN = 50


def errors_of(refusal: PlanRefused) -> forms.ValidationError:
    messages = [str(problem) for problem in refusal.problems[:MOST_PROBLEMS_SHOWN]]
    more = len(refusal.problems) - len(messages)
    return forms.ValidationError(messages + [f"And {more:,} more."] * bool(more))


class ReadField(UploadField):
    """An upload that cleans to what a reader makes of it. It is read once, however often the form asks."""

    def __init__(self, label: str, readers: dict[str, Callable[[IO[bytes]], Any]], **kwargs: Any) -> None:
        super().__init__(label, types=tuple(readers), **kwargs)
        self.readers = readers
        self._outcome: Any = None

    def clean(self, value: Any) -> Any:
        if self._outcome is None:
            document = super().clean(value)
            read = self.readers.get(document.name.rpartition(".")[2].lower(), read_plan_file)
            with document.file.open("rb") as file:
                try:
                    self._outcome = read(file)
                except PlanRefused as refusal:
                    self.widget.kept, self._outcome = None, errors_of(refusal)
        if isinstance(self._outcome, forms.ValidationError):
            raise self._outcome
        return self._outcome


class ImportForm(ActForm[Application]):
    """A form that cleans to `plan`, and first shows its user what that would change."""

    template = "permits/plans/import.html"
    keeps_draft = False
    reviewed = forms.CharField(widget=forms.HiddenInput, required=False)
    always_reviewed = False
    reviewing = False
    skipped: list[str] = []
    assumed: list[str] = []
    changes: list[Change] = []
    as_downloaded: dict[str, Any] | None = None
    as_reviewed: dict[str, Any] | None = None  # the plan data that its user saw it would change
    file_field = ""  # the field that a file of the case can fill, when `item` names one
    document: Document | None = None
    pages: dict[str, tuple[str, int]] = {}  # by a figure's place: its value, and its page in the document

    def prepare(self) -> None:
        if self.item:
            self.document = self.pick(files_in_view(self.subject, self.roles))
        if self.file_field and not self.is_bound:
            self.fields[self.file_field].widget.kept = self.document

    def before(self) -> dict[str, Any] | None:
        """Return the plan data as it stands before the import."""
        return working_data(self.subject, self.roles)

    def guard(self, subject: Application) -> None:
        if working_data(subject, self.roles) != self.as_reviewed:
            raise Refused(
                "The plan data changed a moment ago. Send this again to see what the file would replace."
            )

    def page_url(self, page: int) -> str:
        """Return the address of a page of the file, if it is on the case and the viewer can show it."""
        document = self._on_the_case
        return reverse("sheet", args=[document.pk, page]) if document and 0 < page <= MOST_SHEETS else ""

    @cached_property
    def _on_the_case(self) -> Document | None:
        sha256 = self.document.sha256 if self.document else ""
        return files_in_view(self.subject, self.roles).filter(sha256=sha256).last()

    @cached_property
    def undone(self) -> list[Change]:
        """Return the changes that would undo edits made in the portal after the workbook was downloaded."""
        if self.as_downloaded is None:
            return []
        edited = {change.place for change in changes(self.as_downloaded, self.before() or {})}
        return [change for change in self.changes if change.place in edited]

    def change_groups(self) -> list[tuple[str, list[tuple[Change, int, str]]]]:
        """Return the changes under their headings, each with its page in the file and that page's address."""
        undone = set(self.undone)
        others = [change for change in self.changes if change not in undone]
        groups = [
            ("Later edits that would be undone", self.undone),
            ("Answers that would be changed or removed", [change for change in others if change.before]),
            ("New answers that were read", [change for change in others if not change.before]),
        ]
        pages = {place: page for place, (_, page) in self.pages.items()}
        return [
            (heading, [(row, page := pages.get(row.place, 0), self.page_url(page)) for row in rows])
            for heading, rows in groups
        ]

    def to_review(self) -> Plan:
        """Return the plan data that its user must have been shown."""
        plan: Plan = self.cleaned_data["plan"]
        return plan

    def should_redisplay(self) -> bool:
        if not self.is_valid():
            return False
        before, after = self.before(), self.cleaned_data["plan"].as_data()
        self.as_reviewed = before
        self.changes, digest = changes(before or {}, after), digest_of([before, self.to_review().as_data()])
        needs_review = self.always_reviewed or self.skipped or (before and self.changes)
        if needs_review and self.data.get("reviewed") != digest:
            self.revise(reviewed=digest)
            self.reviewing, self.button = True, "Use this plan data"
        return self.reviewing


class PlanDataForm(ImportForm):
    button = "Upload and check"
    replaces_all = True
    plan = ReadField(
        "Workbook or plan file",
        {"xlsx": open_workbook, "json": lambda file: Workbook(Imported(read_plan_file(file), []), None)},
        most_mb=5,
        help_text="The portal's Excel workbook (.xlsx), or a plan file (.json). Up to 5 MB.",
    )

    def prepare(self) -> None:
        super().prepare()
        field = cast(ReadField, self.fields["plan"])
        field.readers = field.readers | {"xlsx": partial(open_workbook, edition=self.subject.case.edition)}

    def clean(self) -> dict[str, Any]:
        if read := self.cleaned_data.get("plan"):
            self.cleaned_data["plan"], self.skipped = read.imported
            self.as_downloaded = read.as_downloaded
        self.cleaned_data.pop("reviewed", None)
        return super().clean()


class RecordDataForm(ImportForm):
    """A form that shows how the Village's working copy differs from the latest version, and sends just
    that."""

    template = "permits/plans/record_data.html"
    button = "Use these figures for the review"

    def prepare(self) -> None:
        if (data := working_data(self.subject, self.roles)) is None:
            raise Refused("No plan data has been entered yet.")
        self.as_reviewed = data
        version = latest_version(self.subject)
        self.changes = changes(version.data or {}, data)
        self.unchecked = unchecked_reports(version)
        self.initial["reviewed"] = digest_of(data)

    def should_redisplay(self) -> bool:
        return False

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.pop("reviewed", "") != self.initial["reviewed"]:
            self.revise(reviewed=self.initial["reviewed"])
            raise forms.ValidationError(
                "The plan data changed after you opened this page. Check it again below."
            )
        return super().clean() | {"plan": validate_plan(self.as_reviewed)}


class PartialImportForm(ImportForm):
    """An import that reads only a part of the plan data, and joins it to the rest."""

    button = "Show what will change"
    always_reviewed = True

    def joined(self) -> Plan:
        """Return the plan data with the import joined to it, or raise `PlanRefused`. The answers are
        valid."""
        raise NotImplementedError

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        try:
            answers = {"plan": self.joined(), "once": self.cleaned_data["once"]}
        except PlanRefused as refusal:
            raise errors_of(refusal) from None
        return answers | (
            {"source": (self.document.sha256, self.pages)} if self.document and self.pages else {}
        )
