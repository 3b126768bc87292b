"""Corrections and housekeeping by staff. Each is a new entry; nothing is erased."""

from datetime import date
from typing import Any

from django import forms

from permits.applications.completeness import recount
from permits.applications.drafts import note_interests, save_contact, set_site
from permits.applications.forms import ApplicantForm, ContactForm, SiteForm, site_answers
from permits.applications.life import PENDING
from permits.applications.models import Application
from permits.fees import ledger
from permits.fees.models import LedgerEntry
from somerset.core.accounts.models import COUNTER, OFFICE
from somerset.core.cases.acts import ActForm, act
from somerset.core.cases.models import Audience, Document
from somerset.core.cases.record import Step
from somerset.core.cases.uploads import UploadField
from somerset.core.forms import PastDayField, ProseField, radios, set_choices, ticks
from somerset.core.notices.letters import mark_informed, uninformed
from somerset.core.notices.outbox import notify_parties
from somerset.core.pages import Refused
from somerset.core.words import day, money

CITES = "15-8-8(c)(7)"


class DetailsForm(SiteForm, ApplicantForm):
    button = "Save the correction"
    applicant_email = forms.EmailField(label="Applicant's e-mail address", max_length=254, required=False)
    reason = ProseField("Why is it corrected?", rows=2)
    field_order = ["applicant_name", "applicant_address", "applicant_email"]

    def prepare(self) -> None:
        self.initial = _details(self.subject)


def _details(application: Application) -> dict[str, Any]:
    return dict(zip(APPLICANT_FIELDS, application.addressee, strict=True)) | site_answers(application)


APPLICANT_FIELDS = ("applicant_name", "applicant_address", "applicant_email")


@act("Correct the site or the applicant's details", by=COUNTER, cites=CITES, form=DetailsForm, place="more")
def correct_details(step: Step, application: Application, *, reason: str, **details: Any) -> None:
    """Letters already issued stay as they are. Until there is a decision, a corrected area corrects the fee,
    at the rate under which the application was filed."""
    before = _details(application)
    for name in APPLICANT_FIELDS:
        setattr(application, name, details.pop(name))
    application.save()
    set_site(application, **details)
    changes = [
        f'{DetailsForm.base_fields[name].label}: "{now}", not "{before[name]}".'
        for name, now in _details(application).items()
        if now != before[name]
    ]
    if not changes:
        raise Refused("Nothing was changed.")
    if (
        application.state in PENDING
        and application.fee_rate
        and (more := application.fee_rate.fee(details["acres"]) - ledger.fee(application))
    ):
        application.ledger.create(kind=LedgerEntry.Kind.ADJUSTMENT, amount=more, on=step.today)
        changes.append(f"The fee is now {money(ledger.fee(application))}.")
    text = "\n".join(["The application's details were corrected.", *changes, reason])
    step.record(text)
    notify_parties(step.case, "Details corrected", text)
    note_interests(application)
    recount(step, application, reason)


class DeliveryForm(ActForm):
    letters = ticks("Which letters?")
    how = radios(
        "How did they go out?",
        [("mailed to the applicant", "By mail"), ("handed to the applicant", "By hand")],
    )
    on = PastDayField("Day they went out")

    def prepare(self) -> None:
        choices = [
            (str(letter.pk), f"{letter}, {day(letter.dated)}") for letter in uninformed(self.subject.case)
        ]
        set_choices(self, "letters", choices)
        self.initial["letters"] = [pk for pk, _ in choices]


@act(
    "Record that a letter was mailed or handed over",
    by=COUNTER,
    cites="15-8-8(c)(2)",
    form=DeliveryForm,
    when=lambda application: uninformed(application.case),
)
def record_delivery(step: Step, application: Application, *, letters: list[str], how: str, on: date) -> None:
    """The Chapter requires informing the applicant, and no mail server has accepted these letters. Print them
    from the case page, send them, and record it here."""
    for letter in uninformed(step.case).filter(pk__in=letters):
        if on < letter.dated:
            raise Refused(f'"{letter}" is dated {day(letter.dated)}. Enter that day or a later one.', "on")
        mark_informed(step, letter, on, how)


class NoteForm(ActForm):
    text = ProseField("Note")
    document = UploadField("File", required=False)


@act("Add a staff note", by=OFFICE, form=NoteForm, place="more")
def add_note(step: Step, application: Application, *, text: str, document: Document | None = None) -> None:
    """The portal does not show it to the applicant. It stays on the record, and public records law may
    reach it."""
    step.attach(document, "Staff note", Audience.OFFICE)
    step.record(f"A staff note was added.\n{text}", audience=Audience.OFFICE)


@act("Record a contact", by=COUNTER, cites="15-8-9(a)(1)", form=ContactForm, place="")
def record_contact(step: Step, application: Application, **contact: str) -> None:
    """Use this for a paper application, or when the applicant tells you of a change."""
    save_contact.run(step, application, **contact)
