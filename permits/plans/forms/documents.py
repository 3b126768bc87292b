"""The forms that add files to the applicant's working copy, and remove them."""

from typing import Any

from django import forms

from casework.acts.forms import ActForm
from casework.documents.sheets import why_unreadable
from casework.documents.uploads import SketchField, UploadField, UploadsField
from casework.forms import checkboxes, set_choices
from permits.applications.models import Application, Contact
from permits.plans.file_role_guesses import role_seen_in
from permits.plans.required_documents import ITEMS, ON_PAPER_ONLY, OTHER, ROLES_OF
from permits.plans.versions import working_copy_page, working_documents


class LicenseField(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(label="Engineer's license number", max_length=30, required=False, **kwargs)

    def validate(self, value: str) -> None:
        if value and not any(map(str.isdecimal, value)):
            raise forms.ValidationError("Enter the number on the engineer's seal, such as E-12345.")


class DocumentForm(ActForm[Application]):
    button = "Upload"
    document = UploadField("File")
    whole_plan = forms.BooleanField(
        label="This file is the whole plan, with all its maps, computations, drawings, schedules and costs",
        required=False,
    )
    items = checkboxes(
        "What does this file contain?",
        [(key, item.title) for key, item in ITEMS.items() if key not in ON_PAPER_ONLY],
        help_text="Choose everything that it covers. For the whole plan, choose only what else it has.",
    )
    engineer_name = forms.CharField(
        label="Engineer who certified it",
        max_length=200,
        required=False,
        help_text="Needed for everything but the agreement, model files and other information.",
    )
    license_number = LicenseField()
    replaces = forms.TypedChoiceField(
        label="You already gave a file for this. What should happen to it?",
        choices=[
            ("on", "Replace it, for the items that I chose above"),
            ("no", "Keep it, and add this file beside it"),
        ],
        coerce=lambda answer: answer in ("on", "everywhere"),
        widget=forms.RadioSelect,
    )
    needed_sometimes = ("engineer_name", "license_number")

    def prepare(self) -> None:
        rows = working_documents(self.subject)
        self.initial["items"] = [self.item]
        if self.item.isdecimal():  # a file that is already here, and only needs labeling
            document = self.pick(rows).document
            self.about, self.button = document.name, "Save"
            self.chosen = {"document": document, "relabel": True}
            self.initial["items"] = [row.item for row in rows.filter(document=document).exclude(item=OTHER)]
            if not self.initial["items"] and (role := role_seen_in(document)) not in ("", OTHER):
                self.initial["items"] = [proposed.value for proposed in ROLES_OF[role]]
            del self.fields["document"]
        if not (rows.filter(item=self.item).exists() or "replaces" in self.data):
            del self.fields["replaces"]
        elif others := self._also_covered():
            titles = "; ".join(ITEMS[item].title for item in others)
            choices = [
                ("everywhere", f"Replace it everywhere. It also covers: {titles}"),
                ("on", "Replace it only for the items that I chose above, and keep it for the others"),
                ("no", "Keep it, and add this file beside it"),
            ]
            set_choices(self, "replaces", choices)
        if last := rows.exclude(engineer_name="").last():
            self.initial |= {"engineer_name": last.engineer_name, "license_number": last.license_number}
        elif engineer := self.subject.contacts.filter(part=Contact.Part.ENGINEER).first():
            self.initial["engineer_name"] = engineer.person.name
        if any(ITEMS[row.item].required for row in rows):
            del self.fields["whole_plan"]  # so that a later file replaces only what it is said to
        elif self.data.get("whole_plan"):
            self.fields["items"].required = False

    def _also_covered(self) -> list[str]:
        """Return the other items that rest on the file that is to be replaced."""
        rows = working_documents(self.subject)
        others = rows.filter(document__in=rows.filter(item=self.item).values("document"))
        return list(dict.fromkeys(others.exclude(item=self.item).values_list("item", flat=True)))

    def clean(self) -> dict[str, Any]:
        answers = super().clean()
        if answers.pop("whole_plan", False) and not self.errors:
            required = (key for key, item in ITEMS.items() if item.required)
            answers["items"] = list(dict.fromkeys([*required, *answers["items"]]))
        if self.data.get("replaces") == "everywhere" and not self.errors:
            answers["items"] = list(dict.fromkeys([*answers["items"], *self._also_covered()]))
        if document := answers.get("document"):
            why_unreadable(document)  # here, so that the act need not wait for it with the case locked
        return answers


class SketchForm(ActForm[Application]):
    button = "Upload"
    document = SketchField("Sketch or photo")


class RemoveDocumentForm(ActForm[Application]):
    def prepare(self) -> None:
        row = self.pick(working_documents(self.subject))
        self.about, self.chosen = f'{row.document}, as "{row.title}"', {"row": row}


class FilesForm(ActForm[Application]):
    template = "permits/plans/upload_files.html"
    button = "Upload"
    keeps_draft = False
    files_chosen = UploadsField("Files", help_text="Choose as many as you like. Each may be up to 200 MB.")

    def prepare(self) -> None:
        self.next_url = working_copy_page(self.subject)
