"""The forms for drafting, checking, signing and recording the agreement and its easements."""

from django import forms

from casework.accounts.models import Role, User
from casework.acts.forms import ActForm
from casework.documents.uploads import UploadField
from casework.forms import PastDayField, ProseField, checkboxes
from casework.people.forms import PersonField
from permits.applications.models import Application, Contact
from permits.maintenance.agreements import (
    PROVISIONS,
    check_practices,
    check_site,
    current_agreement,
    describe_lacking,
    filed_text,
)
from permits.maintenance.deadlines.agreement import reported_recording
from permits.maintenance.forms.practices import AgreementChangeForm
from permits.maintenance.from_plan import unlisted_changes
from permits.maintenance.planned import plan_to_cover
from permits.maintenance.responsibility import terms_of

# The usual words, from which a draft starts.
SHORT_TERM = (
    "Keep temporary drainage and erosion controls working until the site is stabilized.\nEstablish "
    "permanent plant cover, and reseed where it fails.\nRemove construction sediment from every practice "
    "before the final inspection."
)
MONITORING = (
    "At each inspection, note whether each practice holds, drains and discharges as it was designed to."
)


class DraftAgreementForm(AgreementChangeForm):
    button = "Draft the agreement"
    owner = forms.CharField(label="Owner of the land, as named on the deed", max_length=200)
    owner_signer = forms.CharField(label="Who will sign for the owner", max_length=200)
    person = PersonField(
        "Who will maintain the practices?", name="party", address="party_address", email="party_email"
    )
    party = forms.CharField(label="Who is responsible for long-term maintenance", max_length=200)
    party_address = ProseField("Their mailing address", rows=3, max_length=300)
    party_email = forms.EmailField(label="Their e-mail address", max_length=254, required=False)
    party_signer = forms.CharField(
        label="Who will sign for them, if they are not the owner", max_length=200, required=False
    )
    short_term = ProseField("Short-term duties, during and just after construction", initial=SHORT_TERM)
    monitoring = ProseField(
        "Monitoring",
        rows=3,
        initial=MONITORING,
        help_text="Add any sampling of quality, temperature or quantity that the plan or permit calls for.",
    )
    report_months = forms.IntegerField(
        label="Months between reports to the Village", min_value=1, max_value=60, initial=12
    )
    village_signer = forms.CharField(label="Who will sign for the Village", max_length=200, required=False)
    drafted_by = forms.CharField(
        label="Drafted by",
        max_length=100,
        help_text="State law requires the name of a person or a government agency.",
    )

    def prepare(self) -> None:
        super().prepare()
        plan_data = plan_to_cover(self.subject, for_applicant=Role.APPLICANT in self.roles)
        if unlisted_changes(self.subject, plan_data):  # the act checks the practices once it has listed them
            check_site(self.subject)
        else:
            check_practices(self.subject)
        contacts = {contact.part: contact.details for contact in self.subject.contacts.all()}
        if owner := contacts.get(Contact.Part.LANDOWNER):
            self.initial["owner"] = owner.name
        if party := contacts.get(Contact.Part.MAINTAINER):
            self.initial |= {"party": party.name, "party_address": party.address, "party_email": party.email}
        if inspector := User.objects.holding(Role.INSPECTOR).first():
            self.initial["village_signer"] = inspector.name
        if last := self.subject.agreements.exclude(terms={}).last():
            self.initial |= last.terms


class CheckAgreementForm(ActForm[Application]):
    button = "Record the check"
    has = checkboxes("Which of these does it have?", list(PROVISIONS.items()), required=False)
    report_months = forms.IntegerField(label="Months between the owner's reports", min_value=1, max_value=60)
    inspection_months = forms.IntegerField(
        label="Months between the Village's inspections", min_value=1, max_value=120
    )
    scan = UploadField("Scan, if it came on paper", required=False)

    def prepare(self) -> None:
        agreement = current_agreement(self.subject)
        terms = agreement or terms_of(self.subject)
        self.about = str(filed_text(self.subject) or "")
        self.initial = {"report_months": terms.report_months, "inspection_months": terms.inspection_months}
        if agreement and agreement.is_checked:
            self.initial["has"] = [number for number in PROVISIONS if number not in agreement.lacks]
        elif (earlier := self.subject.agreements.exclude(checked_on=None).last()) and earlier.lacks:
            self.about += f"\n\nThe check of the earlier text said: {describe_lacking(earlier.lacks)}"


class CorrectedAgreementForm(AgreementChangeForm):
    button = "Send it"
    document = UploadField("The corrected agreement")

    def prepare(self) -> None:
        super().prepare()
        agreement = current_agreement(self.subject)
        if agreement and agreement.lacks:
            self.about = describe_lacking(agreement.lacks)


class SigningForm(ActForm[Application]):
    signed_on = PastDayField("Day it was signed before a notary")
    scan = UploadField("Scan of the signed agreement", required=False)


class EasementForm(ActForm[Application]):
    easement = forms.CharField(
        label="Which easement?", max_length=300, help_text="Such as: drainage and access to the wet pond."
    )


class RecordingForm(ActForm[Application]):
    document_number = forms.CharField(label="Register of Deeds' document number", max_length=40)
    recorded_on = PastDayField("Day it was recorded", initial=None)
    scan = UploadField("Copy, with the recording stamp", required=False)

    def prepare(self) -> None:
        recording = self.pick(self.subject.recordings.all())
        self.about, self.chosen = str(recording), {"recording": recording}
        if report := reported_recording(self.subject, recording):
            self.about, self.initial = report.text, report.data
