"""Forms for filing and withdrawing an application, online or on paper."""

from typing import Any

from django import forms

from casework.acts.forms import ActForm, AsShownForm
from casework.documents.uploads import UploadField
from casework.forms import AmountField, PastDayField, ProseField, optional_day, radios, set_choices
from casework.ledger.forms import METHODS
from casework.localtime import today
from casework.people.forms import PersonField
from casework.words import money
from permits.applications.completeness import PARTS, awaited_parts
from permits.applications.forms.drafts import ApplicantForm, SiteForm
from permits.applications.models import Application, contacts_in_order
from permits.applications.queries import site_answers
from permits.applications.task_list import document_tasks, unfinished_tasks
from permits.fees.calculation import fee_for_site
from permits.fees.rates import rate_on
from permits.plans.advice import advice
from permits.plans.forms.documents import LicenseField
from permits.plans.forms.paper import PapersForm
from permits.plans.models import PlanVersion
from permits.plans.required_documents import AGREEMENT
from permits.plans.versions import preview, working_copy_in_brief, working_documents
from permits.review.findings import findings_without_notes, needing_a_person

SITE_PARTS = {
    "title": "The project's name",
    "description": "What will be built",
    "address": "The site's address",
    "parcels": "The parcel numbers",
    "acres": "The site's acres",
    "legal_description": "The legal description",
}


class FilingForm(AsShownForm[Application]):
    """The page on which the applicant checks their answers, and files."""

    template = "permits/applications/check_answers.html"
    button = "File the application"
    keeps_draft = False
    declared = forms.BooleanField(
        label="I am the applicant or act for them. This application is true and complete as far as I know.",
        error_messages={"required": "Confirm that the application is true before you file it."},
    )

    def clean(self) -> dict[str, Any]:
        if number := self.subject.case.number:
            raise forms.ValidationError(
                f"This application is already filed, as {number}. Nothing was filed twice."
            )
        return super().clean()

    def shown(self) -> dict[str, str]:
        application, acres = self.subject, self.subject.case.site.acres
        site = {SITE_PARTS[name]: str(value or "") for name, value in site_answers(application).items()}
        contacts = {
            f"The contact “{contact.get_part_display()}”": str(contact.details)
            for contact in application.contacts.select_related("person")
        }
        return {
            "The fee": money(fee_for_site(application, rate_on(today()))) if acres else "",
            "The applicant": f"{application.applicant_name}, {application.addressee.address}",
            **site,
            **contacts,
            **working_copy_in_brief(application),
        }

    def answers(self) -> dict[str, Any]:
        """Return what the page shows for checking."""
        application, rate = self.subject, rate_on(today())
        acres = application.case.site.acres
        return {
            "unfinished": unfinished_tasks(application),
            "contacts": contacts_in_order(application),
            "documents": document_tasks(application),
            "has_agreement": working_documents(application).filter(item=AGREEMENT).exists(),
            "attention": needing_a_person(
                findings_without_notes(application, preview(application, application.working_data))
            ),
            "advice": advice(application, application.working_data),
            "rate": rate,
            "fee": acres and fee_for_site(application, rate),
        }


class WithdrawForm(ActForm[Application]):
    reason = ProseField("Why is it withdrawn?", rows=2, required=False)


NOT_YET = "Leave empty if it has not arrived."


class PaperApplicationForm(PapersForm, SiteForm, ApplicantForm):
    button = "Enter the application"
    applicant_email = forms.EmailField(
        label="Applicant's e-mail address",
        max_length=254,
        required=False,
        help_text="Without one, you will print and mail each letter.",
    )
    form_received_on = PastDayField("Day the application form arrived", initial=None)
    plan_received_on = optional_day("Day the storm water management plan arrived", NOT_YET)
    agreement_received_on = optional_day("Day the maintenance agreement arrived", NOT_YET)
    met_on = optional_day(
        "Day of the pre-application meeting",
        "Leave empty if there was none. The application is accepted and flagged.",
    )
    license_number = LicenseField(help_text="Of the engineer who certified the plan.")
    paid_on = optional_day("Day the fee arrived", NOT_YET)
    method = radios("Paid by", METHODS, required=False)
    amount = AmountField("Amount paid, in dollars", required=False)
    reference = forms.CharField(label="Check number", max_length=40, required=False)
    sections = {
        "person": "The applicant",
        "title": "The site",
        "form_received_on": "What arrived, and when",
        "paid_on": "The fee",
        "scan": "The papers",
    }
    person = PersonField(
        "Who is the applicant?", name="applicant_name", address="applicant_address", email="applicant_email"
    )
    field_order = ["person", "applicant_name", "applicant_address", "applicant_email"]

    def parts_arrived(self) -> list[str]:
        return ["form", *(part for part in PARTS if self.data.get(f"{part}_received_on"))]


class ArrivalForm(PapersForm):
    part = radios("What arrived?", ())
    received_on = PastDayField("Day it arrived")

    def builds_on(self) -> PlanVersion:
        return self.subject.versions.earliest("number")

    def parts_arrived(self) -> list[str]:
        return [self.data.get("part", "plan")]

    def prepare(self) -> None:
        set_choices(
            self, "part", [(part, f"The {words}") for part, words in awaited_parts(self.subject).items()]
        )
        super().prepare()


class PaperWithdrawalForm(WithdrawForm):
    received_on = PastDayField("Day the applicant's written withdrawal arrived")
    evidence = UploadField("Scan of the withdrawal")
