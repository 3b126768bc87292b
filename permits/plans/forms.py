from typing import Any

from django import forms

from permits.plans.items import ITEMS, OTHER
from permits.plans.versions import working_copy_page, working_documents
from somerset.core.cases.forms import ActForm
from somerset.core.cases.uploads import UploadField, UploadsField
from somerset.core.forms import ticks


class LicenseField(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(label="Engineer's license number", max_length=30, required=False, **kwargs)

    def validate(self, value: str) -> None:
        if value and not any(map(str.isdecimal, value)):
            raise forms.ValidationError("Enter the number on the engineer's seal, such as E-12345.")


class DocumentForm(ActForm):
    button = "Upload"
    document = UploadField("File")
    items = ticks(
        "What does this file contain?",
        [(key, item.title) for key, item in ITEMS.items()],
        help_text="Choose everything that it covers. One report can cover the whole plan.",
    )
    engineer_name = forms.CharField(
        label="Engineer who certified it",
        max_length=200,
        required=False,
        help_text="Needed for everything but the agreement and other information.",
    )
    license_number = LicenseField()
    replaces = forms.TypedChoiceField(
        label="You already gave a file for this. What should happen to it?",
        choices=[
            ("on", "Replace it, for the items that I chose above"),
            ("no", "Keep it, and add this file beside it"),
        ],
        coerce=lambda answer: answer == "on",
        widget=forms.RadioSelect,
    )
    needed_sometimes = ("engineer_name", "license_number")

    def prepare(self) -> None:
        self.initial["items"] = [self.item]
        if self.item.isdecimal():  # a file that is already here, and only needs labeling
            document = self.pick(working_documents(self.subject)).document
            self.about, self.chosen, self.button = (
                document.name,
                {"document": document, "relabel": True},
                "Save",
            )
            self.initial["items"] = [
                row.item
                for row in working_documents(self.subject).filter(document=document).exclude(item=OTHER)
            ]
            del self.fields["document"]
        if not (working_documents(self.subject).filter(item=self.item).exists() or "replaces" in self.data):
            del self.fields["replaces"]
        if last := working_documents(self.subject).exclude(engineer_name="").last():
            self.initial |= {"engineer_name": last.engineer_name, "license_number": last.license_number}


class RemoveDocumentForm(ActForm):
    def prepare(self) -> None:
        row = self.pick(working_documents(self.subject))
        self.about, self.chosen = f'{row.document}, as "{row.title}"', {"row": row}


class FilesForm(ActForm):
    template = "plans/upload_files.html"
    button = "Upload"
    keeps_typing = False
    files_chosen = UploadsField("Files", help_text="Choose as many as you like. Each may be up to 200 MB.")

    def prepare(self) -> None:
        self.next_url = working_copy_page(self.subject)
