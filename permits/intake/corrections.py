"""Corrections and housekeeping by staff. Each is a new entry; nothing is erased."""

from typing import Any

from django import forms

from permits.applications.forms import ApplicantForm, ContactForm, SiteForm, site_answers
from permits.applications.life import PENDING
from permits.applications.models import Application
from permits.decisions.completeness import recount
from permits.drafts.acts import note_interests, question_acres, save_contact, set_site
from permits.fees import ledger
from somerset.core.accounts.models import COUNTER
from somerset.core.acts.wrapper import act
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import corrected, struck
from somerset.core.forms import ProseField
from somerset.core.notices.outbox import notify_parties, readdress
from somerset.core.pages import Refused
from somerset.core.words import money

CITES = "15-8-8(c)(7)"
APPLICANT_FIELDS = ("applicant_name", "applicant_address", "applicant_email")


class DetailsForm(SiteForm, ApplicantForm):
    button = "Save the correction"
    applicant_email = forms.EmailField(label="Applicant's e-mail address", max_length=254, required=False)
    reason = ProseField("Why is it corrected?", rows=2)
    field_order = ["applicant_name", "applicant_address", "applicant_email"]

    def prepare(self) -> None:
        self.initial = _details(self.subject)
        if self.subject.imported:  # what the old register never had is not required
            self.needs_a_place = False
            for name, value in self.initial.items():
                if not value:
                    self.fields[name].required = False


def _details(application: Application) -> dict[str, Any]:
    return dict(zip(APPLICANT_FIELDS, application.addressee, strict=True)) | site_answers(application)


@act(
    "Correct the site or the applicant's details",
    by=COUNTER,
    cites=CITES,
    form=DetailsForm,
    place="more",
    undo=corrected("correct_details"),
)
def correct_details(step: Step, application: Application, *, reason: str, **details: Any) -> None:
    """Letters already issued stay as they are. Until there is a decision, a corrected area corrects the fee,
    at the rate under which the application was filed."""
    before = _details(application)
    for name in APPLICANT_FIELDS:
        setattr(application, name, details.pop(name))
    application.save()
    readdress(step.case, before["applicant_email"], application.applicant_email)
    question_acres(step, details["acres"])
    set_site(application, **details)
    changes = [
        f'{DetailsForm.base_fields[name].label}: "{now}", not "{before[name]}".'
        for name, now in _details(application).items()
        if now != before[name]
    ]
    if not changes:
        raise Refused("Nothing was changed.")
    rate = application.fee_rate
    if application.state in PENDING and rate and ledger.adjust_fee(application, rate, step.today):
        changes.append(f"The fee is now {money(ledger.fee(application))}.")
    text = "\n".join(["The application's details were corrected.", *changes, reason])
    step.record(text)
    notify_parties(step.case, "Details corrected", text)
    note_interests(application)
    recount(step, application, reason)


@act(
    "Record a contact", by=COUNTER, cites="15-8-9(a)(1)", form=ContactForm, place="", undo=struck("contacts")
)
def record_contact(step: Step, application: Application, **contact: str) -> None:
    """Use this for a paper application, or when the applicant tells you of a change."""
    save_contact.run(step, application, **contact)
