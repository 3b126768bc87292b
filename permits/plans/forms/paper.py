"""The form that takes a submittal's files from staff, and has them confirm what each one is."""

from base64 import b64encode
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django import forms

from casework.acts.forms import ActForm
from casework.cases.models import Document
from casework.documents.sheets import SheetSet, why_unreadable
from casework.documents.uploads import UploadBatch, UploadsField
from permits.applications.models import Application
from permits.plans.file_role_guesses import (
    Proposal,
    names_in_both,
    names_matched,
    propose_replaced,
    propose_roles,
    sheets_to_match,
)
from permits.plans.models import PlanDocument, PlanVersion
from permits.plans.papers import ROLES_IN_WORDS, Paper
from permits.plans.required_documents import ROLES_OF, FileRole
from permits.plans.submittal import PlanSheet, Submittal

MOST_FILES = 20
NOTHING, DISCARD = "nothing", "discard"


class PapersField(UploadsField):
    """An upload of several files, each stored once however often the form asks. A refused file stops the
    form."""

    def __init__(self, **kwargs: Any) -> None:
        help_text = (
            "Choose all the scans and attachments at once, as PDFs if you can. Each may be up to 200 MB. "
            "Next you confirm what each one is."
        )
        super().__init__("Files", help_text=help_text, **kwargs)
        self._batch: UploadBatch | None = None

    def batch(self, value: list[Any]) -> UploadBatch:
        if self._batch is None:
            try:
                batch = super().clean(value[:MOST_FILES])
            except forms.ValidationError as error:
                batch = UploadBatch([], error.messages)
            if len(value) > MOST_FILES:
                batch.refusals.append(
                    f"Only the first {MOST_FILES} files were taken. Join the others in a ZIP."
                )
            self.widget.kept = list({document.sha256: document for document in batch.documents}.values())
            self._batch = batch._replace(documents=self.widget.kept)
        return self._batch

    def clean(self, value: list[Any]) -> list[Document]:
        documents, refusals = self.batch(value)
        if refusals:
            raise forms.ValidationError(refusals)
        return documents


class RolesField(forms.MultipleChoiceField):
    """The files' roles, as a program states them. The page asks beside each file instead."""

    widget = forms.MultipleHiddenInput

    def __init__(self) -> None:
        label = "The role of each file, in their order. Without them, the portal's proposals are taken"
        super().__init__(label=label, choices=list(ROLES_IN_WORDS.items()), required=False)


class SheetQuestion(NamedTuple):
    number: int
    field: forms.BoundField
    thumbnail: str


@dataclass
class FileQuestions:
    document: Document
    role: forms.BoundField
    replaces: forms.BoundField | None
    sheets: list[SheetQuestion]
    notes: list[str]
    order: forms.BoundField | None = None  # where another of these files has a sheet of the same name


class PapersForm(ActForm[Application]):
    """A form that takes files and then asks what each one is, on one page. It cleans to `papers`."""

    template = "permits/plans/papers.html"
    scan = PapersField(required=False)
    file_roles = RolesField()
    confirming = False

    def builds_on(self) -> PlanVersion | None:
        """Return the version whose files these may replace."""
        return self.subject.plan if self.subject else None

    def parts_arrived(self) -> list[str]:
        """Return the parts of an application that the other answers say have arrived."""
        return []

    @cached_property
    def earlier(self) -> Submittal:
        """Return the files that the Village had by the day that these arrived."""
        version = self.builds_on()
        rows = version.documents.in_order_of_arrival() if version else PlanDocument.objects.none()
        with suppress(KeyError, forms.ValidationError):  # the form asks for no day, or will ask again
            rows = rows.filter(
                came_with__received_on__lte=self.fields["received_on"].clean(self["received_on"].data)
            )
        earlier = Submittal(rows)
        earlier.reading()
        return earlier

    def prepare(self) -> None:
        super().prepare()
        self.fields["scan"] = self.fields.pop("scan")  # last, beside the questions about its files
        self.files_asked: list[FileQuestions] = []
        self.drawings: list[Document] = []
        self.proposals: dict[str, Proposal] = {}
        field: Any = self.fields["scan"]
        documents = field.batch(self["scan"].data).documents if self.is_bound else []
        if not documents:
            return
        proposed = propose_roles(documents, self.parts_arrived(), self.earlier)
        stated = [Proposal(role) for role in self["file_roles"].data if role in ROLES_OF]
        for document, role in zip(
            documents, stated if len(stated) == len(documents) else proposed, strict=True
        ):
            self.files_asked.append(self._ask_about_file(document, role))
        self.needed_sometimes: Collection[str] = {*getattr(self, "needed_sometimes", ()), *self.proposals}

    def _ask(
        self, name: str, label: str, choices: list[tuple[str, str]], proposal: Proposal
    ) -> forms.BoundField:
        self.fields[name] = forms.ChoiceField(
            label=label, choices=[("", "Choose"), *choices], required=name in self.data
        )
        self.proposals[name] = proposal._replace(value=proposal.value or NOTHING)
        return self[name]

    def _ask_about_file(self, document: Document, proposal: Proposal) -> FileQuestions:
        name = f"file-{document.pk}"
        roles = [*ROLES_IN_WORDS.items(), (DISCARD, "Chosen by mistake: do not keep it")]
        asked = FileQuestions(
            document, self._ask(f"{name}-role", "What is it?", roles, proposal), None, [], []
        )
        role = self.data.get(f"{name}-role") or proposal.value
        if role == DISCARD:
            return asked
        role = role if role in ROLES_OF else proposal.value
        asked.notes = list(self._notes_on(document, role))
        rivals = self.earlier.with_role(*ROLES_OF[role])
        if rivals:
            choices = [(str(file.document.pk), f"All of {file.document}") for file in rivals]
            by_sheet = FileRole.DRAWINGS in ROLES_OF[role]
            added = "Only the earlier issue of each of its sheets" if by_sheet else "Nothing: it is added"
            asked.replaces = self._ask(
                f"{name}-{role}-replaces",
                "What does it replace?",
                [(NOTHING, added), *choices],
                propose_replaced(document, role, self.earlier),
            )
        if FileRole.DRAWINGS in ROLES_OF[role]:
            asked.order = self._ask_which_is_later(document)
            self.drawings.append(document)
            for number, alike in sheets_to_match(document, self.earlier).items():
                asked.sheets.append(self._ask_about_sheet(document, number, alike))
        return asked

    def _ask_which_is_later(self, document: Document) -> forms.BoundField | None:
        """Ask which is the later, where two files that came together have a sheet of one name."""
        for other in self.drawings:
            if names := names_in_both(other, document):
                choices = [(NOTHING, "This file"), (str(other.pk), str(other))]
                label = f"{other} also has {', '.join(names)}. Which has the later issue?"
                return self._ask(f"file-{document.pk}-later", label, choices, Proposal("", is_sure=False))
        return None

    def _ask_about_sheet(self, document: Document, number: int, alike: PlanSheet | None) -> SheetQuestion:
        choices = [(sheet.on.key, f"{sheet}, in {sheet.on.document}") for sheet in self.earlier.current]
        field = self._ask(
            f"file-{document.pk}-sheet-{number}",
            f"What does its sheet {number} replace?",
            [(NOTHING, "Nothing: it is a new sheet, or no drawing"), *choices],
            Proposal(alike.on.key if alike else ""),
        )
        picture = SheetSet(document).picture(number, small=True).read_bytes()
        return SheetQuestion(number, field, f"data:image/jpeg;base64,{b64encode(picture).decode()}")

    def _notes_on(self, document: Document, role: str) -> Iterator[str]:
        if problem := why_unreadable(document):
            yield f"The portal cannot open it, so it can be neither checked nor stamped. {problem}"
        if any(file.document.sha256 == document.sha256 for file in self.earlier.files):
            yield "The plan already has this very file. Check that you chose the new one."
        if self.earlier.drawings:
            is_being_read = role == FileRole.DRAWINGS and SheetSet(document).reading()
            if names := names_matched(document, self.earlier):
                others = ", and maybe of others" if is_being_read else ""
                yield f"It has a new issue of {', '.join(names)}{others}."

    def should_redisplay(self) -> bool:
        """Show each question that has not been shown yet, with the portal's proposal where it is sure."""
        new = {name: proposal for name, proposal in self.proposals.items() if name not in self.data}
        if new:
            self.revise(**{name: value if is_sure else "" for name, (value, is_sure) in new.items()})
            self.confirming = True
        return self.confirming

    def plain_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in self.proposals]

    def _papers(self, answers: dict[str, str]) -> Iterator[Paper]:
        earlier = {str(file.document.pk): file.document for file in self.earlier.files}
        ordered: list[FileQuestions] = []
        for asked in self.files_asked:
            later = answers[asked.order.name] if asked.order else NOTHING
            places = [place for place, other in enumerate(ordered) if str(other.document.pk) == later]
            ordered.insert(places[0] if places else len(ordered), asked)
        for asked in ordered:
            if (role := answers[asked.role.name]) != DISCARD:
                replaces = earlier.get(answers[asked.replaces.name]) if asked.replaces else None
                sheets = {str(sheet.number): answers[sheet.field.name] for sheet in asked.sheets}
                sheets = {number: key for number, key in sheets.items() if key != NOTHING}
                yield Paper(asked.document, role, replaces, sheets)

    def clean(self) -> dict[str, Any]:
        answers = {
            name: self.cleaned_data.pop(name, "") or proposal.value
            for name, proposal in self.proposals.items()
        }
        stated, documents = self.cleaned_data.pop("file_roles", []), self.cleaned_data.pop("scan", [])
        if stated and len(stated) != len(documents):
            raise forms.ValidationError("Give one role for each file, and each file once.")
        papers = list(self._papers(answers)) if self.files_asked else []
        if self.fields["scan"].required and documents and not papers:
            self.add_error("scan", "Choose at least one file to keep.")
        return super().clean() | {"papers": papers}
