"""Staff's corrections of an application's details, contacts and dates. Nothing is erased."""

from datetime import date
from typing import Any

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import corrected, struck
from casework.acts.wrapper import act
from casework.cases.conflicts_of_interest import note_conflict
from casework.cases.models import Document
from casework.exceptions import Refused
from casework.letters.facts import AN_EVENT, Fact
from casework.letters.outbox import notify_parties, readdress
from casework.people.changing import change_details_in
from casework.people.entering import Chosen, enter_person, typed_over
from casework.people.models import Details, key_of_name, same_person
from casework.people.ties import cases_of, parts_of
from casework.words import day, money
from ordinance.names import section
from permits.applications.acts.drafts import question_acres, save_contact, set_site
from permits.applications.completeness import recompute_state
from permits.applications.forms.corrections import DateCorrectionForm, DetailsForm
from permits.applications.forms.drafts import ContactForm
from permits.applications.models import Application
from permits.applications.queries import APPLICANT_FIELDS, correctable_dates, correctable_details
from permits.decisions.models import Permit
from permits.decisions.permit import recount_permit
from permits.fees import ledger
from permits.fees.calculation import refigure_fee_for_area, refigure_fee_for_arrival

CITES = section("8(c)(7)")

DATED = Fact[Application](
    "dated",
    lambda application, key: [dated.on for dated in correctable_dates(application) if dated.key == key],
)


def _correct_applicant(ctx: ActContext, application: Application, chosen: Chosen, typed: Details) -> None:
    """Give the applicant new details, or put someone else in their place on this case alone."""
    earlier = application.applicant
    assert earlier is not None, "a filed application has an applicant"
    was, typed = earlier.email, typed_over(typed, earlier)
    is_respelled = typed.address == earlier.address and cases_of(earlier).count() == 1
    is_respelled = is_respelled and len(parts_of(earlier)[ctx.case.pk]) == 1
    if chosen is None and (is_respelled or earlier.name_key == key_of_name(typed.name)):
        change_details_in(ctx, earlier, typed._replace(phone=earlier.phone))
        return
    application.applicant = enter_person(ctx, chosen, typed)
    application.save(update_fields=["applicant"])
    readdress(ctx.case, was, application.applicant.email)


@act(
    "Correct the site or the applicant's details",
    on=Application,
    by=COUNTER,
    cites=CITES,
    form=DetailsForm,
    place="more",
    tab="application",
    undo=corrected("correct_details"),
)
def correct_details(
    ctx: ActContext, application: Application, *, reason: str, person: Chosen = None, **details: Any
) -> None:
    """Letters already issued stay as they are. Until there is a decision, a corrected area corrects the fee,
    at the rate under which the application was filed."""
    before = correctable_details(application)
    earlier = application.applicant
    _correct_applicant(ctx, application, person, Details(*(details.pop(name) for name in APPLICANT_FIELDS)))
    question_acres(ctx, details["acres"])
    set_site(application, **details)
    changes = [
        f'{DetailsForm.base_fields[name].label}: "{now}", not "{before[name]}".'
        for name, now in correctable_details(application).items()
        if now != before[name]
    ]
    if not (changes or same_person(earlier, application.applicant)):
        changes.append(f"The applicant is another {application.applicant}.")
    if not changes:
        raise Refused("Nothing was changed.")
    if refigure_fee_for_area(application, ctx.today):
        changes.append(f"The fee is now {money(ledger.fee(application))}.")
    text = "\n".join(["The application's details were corrected.", *changes, reason])
    ctx.record(text)
    notify_parties(ctx.case, "Details corrected", text, tells=AN_EVENT)
    note_conflict(ctx.case, application.addressee.email, "the applicant")
    recompute_state(ctx, application, reason)


@act(
    "Record a contact",
    on=Application,
    by=COUNTER,
    cites=section("9(a)(1)"),
    form=ContactForm,
    place="",
    tab="application",
    undo=struck("contacts"),
)
def record_contact(ctx: ActContext, application: Application, **contact: Any) -> None:
    """Use this for a paper application, or when the applicant tells you of a change."""
    save_contact.run(ctx, application, **contact)


@act(
    "Correct a date",
    on=Application,
    by=COUNTER,
    cites=section("8(c)(7)"),
    form=DateCorrectionForm,
    place="more",
    tab="application",
    undo=corrected("correct_date"),
)
def correct_date(
    ctx: ActContext,
    application: Application,
    *,
    which: str,
    arrived_on: date,
    reason: str,
    evidence: Document | None = None,
) -> None:
    """The clocks are counted again and the applicant is told. If this would bring about a deemed approval, or
    void one, you are asked to confirm first."""
    wrong = next((dated for dated in correctable_dates(application) if dated.key == which), None)
    if wrong is None:
        raise Refused("That date is no longer on the record.", "which")
    if arrived_on == (was := wrong.on):
        raise Refused("That is the date already on the record.", "arrived_on")
    if arrived_on < wrong.earliest:
        raise Refused(
            f"It follows a step of {day(wrong.earliest)}. Enter that day or a later one.", "arrived_on"
        )
    setattr(wrong.row, wrong.field, arrived_on)
    wrong.row.save(update_fields=[wrong.field])
    text = f"{wrong.happened} on {day(arrived_on)}, not on {day(was)}."
    ctx.attach(evidence, "Evidence for a corrected date")
    ctx.record(f"A date was corrected. {text}\n{reason}", which=which, was=str(was), now=str(arrived_on))
    notify_parties(ctx.case, "A date was corrected", f"{text}\n\n{reason}", tells=DATED(which))
    if isinstance(wrong.row, Permit):
        recount_permit(ctx, wrong.row)
    if which == "form":
        refigure_fee_for_arrival(ctx, application)
    recompute_state(ctx, application, f"{text} {reason}")
