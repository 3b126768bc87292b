"""What an application asks, online or on paper."""

from collections.abc import Collection
from typing import Any

from django import forms

from casework.accounts.models import Role
from casework.acts.forms import ActForm
from casework.cases.fields import ParcelsField
from casework.forms import AmountField, PhoneField, ProseField, public, set_choices
from casework.people.forms import NamesPeople, PersonField
from permits.applications.models import Application, Contact, contacts_in_order
from permits.applications.queries import site_answers, unnamed_owners_parts
from permits.applications.task_list import MEETING, engineer_of, form_tasks, is_a_homeowners, unfinished_tasks
from standards.findings import listed


class StartForm(ActForm[Application]):
    button = "Start the draft"
    title = public(
        forms.CharField(label="Project name", max_length=200, help_text="You can change it later.")
    )
    screening = forms.CharField(widget=forms.HiddenInput, required=False, max_length=2000)


class DraftPage(ActForm[Application]):
    """A form that, on a draft, can go on to the next thing that is left to do."""

    @property
    def is_on_a_draft(self) -> bool:
        return bool(self.subject) and Role.APPLICANT in self.roles and not self.subject.is_filed

    def ways_on(self) -> dict[str, str]:
        return {"next": "Save and go on"} if self.is_on_a_draft else {}

    def url_after(self, way_on: str) -> str:
        application = Application.objects.get(pk=self.subject.pk)
        if Role.LEAD in self.roles and (is_a_homeowners(application) or engineer_of(application)):
            left = [task for task in form_tasks(application) if not task.done]
        else:
            left = [task for task in unfinished_tasks(application) if task.title != MEETING]
        return left[0].url if left and self.is_on_a_draft else ""


class SiteForm(DraftPage):
    guarded = True
    button = "Save"
    title = public(forms.CharField(label="Project name", max_length=200))
    description = public(ProseField("What will be built?", rows=2))
    address = public(
        forms.CharField(
            label="Site address",
            max_length=200,
            required=False,
            help_text=(
                "For work on a road, name the road and the nearest crossings. An address or a parcel "
                "number is enough."
            ),
        )
    )
    parcels = ParcelsField(
        {"address": "address", "owner": "applicant_name", "mailing_address": "applicant_address"},
        required=False,
    )
    acres = AmountField(
        "Area of the whole site, in acres",
        places=4,
        unit="acres",
        max_value=100_000,
        help_text="All the land in the legal description, not only the part you will disturb. The fee "
        "depends on it.",
    )
    legal_description = public(
        ProseField(
            "Legal description",
            help_text="From the deed or survey: by section, town and range, or by lot and "
            "block of a recorded plat.",
        )
    )

    needed_sometimes: Collection[str] = ("address", "parcels")
    needs_a_place = True

    def prepare(self) -> None:
        if self.subject:
            self.initial |= site_answers(self.subject)

    def clean(self) -> dict[str, Any]:
        has_a_place = any(
            self.cleaned_data.get(name) or name in self.errors for name in ("address", "parcels")
        )
        if self.needs_a_place and not has_a_place:
            self.add_error("address", "Enter the site's address or a parcel number. Either is enough.")
        return super().clean()


class ApplicantForm(DraftPage, NamesPeople[Application]):
    guarded = True
    button = "Save"
    person = PersonField(
        "Who is the applicant?", name="applicant_name", address="applicant_address", email=""
    )
    applicant_name = public(
        forms.CharField(
            label="Applicant's name",
            max_length=200,
            help_text="The person or company responsible for the work. The permit is issued in this name.",
        )
    )
    applicant_address = ProseField("Applicant's mailing address", rows=3, max_length=300)

    def prepare(self) -> None:
        if self.subject:
            name, address, _ = self.subject.addressee
            self.initial |= {"applicant_name": name, "applicant_address": address}


class ContactForm(DraftPage, NamesPeople[Application]):
    guarded = True
    button = "Save"
    person = PersonField(phone="phone")
    # For programs, which name another contact by its part. What they also send is kept.
    same_as = forms.ChoiceField(label="Copy from another contact", required=False, widget=forms.HiddenInput)
    name = forms.CharField(max_length=200, help_text="A person or company, or their designee.")
    address = ProseField("Mailing address", rows=3, max_length=300)
    phone = PhoneField()
    email = forms.EmailField(label="E-mail address", max_length=254, required=False)
    also_the_rest = forms.BooleanField(label="They are the other contacts too", required=False)
    ITEMS = {part.value: str(part.label) for part in Contact.Part}
    DETAILS = ("name", "address", "phone", "email")

    def prepare(self) -> None:
        self.contacts = {part.value: contact for part, contact in contacts_in_order(self.subject)}
        self.about, self.chosen = self.choose(self.ITEMS), {"part": self.item}
        if contact := self.contacts.pop(self.item):
            self.initial = contact.details._asdict()
        others = [
            (part, f"{other.get_part_display()}: {other.person}")
            for part, other in self.contacts.items()
            if other
        ]
        set_choices(self, "same_as", [("", "No, I will type it below"), *others])
        if not others:
            del self.fields["same_as"]
        rest = [part.label.lower() for part in unnamed_owners_parts(self.subject) if part != self.item]
        if rest and self.is_on_a_draft and self.item != Contact.Part.ENGINEER:
            self.fields["also_the_rest"].label = f"They are also: {listed(rest)}"
        else:
            del self.fields["also_the_rest"]
        if self.data.get("same_as"):
            for name in self.DETAILS:
                self.fields[name].required = False

    def clean(self) -> dict[str, Any]:
        if copied := self.contacts.get(self.cleaned_data.pop("same_as", "")):
            typed = {name for name in self.changed_data if self.cleaned_data.get(name)}
            self.cleaned_data |= {
                name: getattr(copied.details, name) for name in self.DETAILS if name not in typed
            }
        answers = super().clean()
        if not (self.errors or answers["phone"]):
            self.add_error("phone", "The plan must give a telephone number for them.")
        return answers
