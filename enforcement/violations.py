"""Opening a violation, re-inspecting it, and closing it."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.db import transaction

from enforcement.complaints import dispose
from enforcement.life import COMPLAINT, VIOLATION
from enforcement.models import Complaint, Order, Violation
from enforcement.service import REINSPECT, set_order_clocks
from permits.applications.models import Application
from permits.decisions import prerequisites
from permits.decisions.models import Prerequisite
from permits.inspections.models import Inspection
from permits.maintenance.responsibility import site_addressee
from somerset.core.accounts.models import COUNTER, Role, User
from somerset.core.cases.acts import act
from somerset.core.cases.fields import ParcelsField
from somerset.core.cases.forms import ActForm
from somerset.core.cases.interests import note_interest
from somerset.core.cases.linked import inherit_interests, reaching
from somerset.core.cases.models import Case, Document, Parcel, Site
from somerset.core.cases.photographs import PhotographsField, copy_without_location
from somerset.core.cases.record import Step, next_number
from somerset.core.forms import PastDayField, ProseField, radios
from somerset.core.notices.letters import void_letters, write_notice
from somerset.core.notices.outbox import notify_parties, notify_staff
from somerset.core.pages import Refused, not_before
from somerset.core.words import day, money

INSPECTOR = (Role.INSPECTOR,)
Basis = Violation.Basis
IN_EFFECT_FROM = date(2005, 7, 20)  # 15-8-13(a)


class ViolationForm(ActForm):
    button = "Open the violation"
    permit_number = forms.CharField(
        label="Number of the site's application",
        max_length=20,
        required=False,
        help_text="Such as SW-2027-0001. The site and the responsible party are then filled in for you.",
    )
    location = forms.CharField(label="Site address", max_length=180, required=False)
    parcels = ParcelsField(required=False)
    name = forms.CharField(label="Responsible party", max_length=200, required=False)
    address = ProseField("Their mailing address", rows=3, max_length=300, required=False)
    email = forms.EmailField(label="Their e-mail address", max_length=254, required=False)
    nature = ProseField(
        "What is the violation?",
        help_text="The responsible party will read this. Leave out anything that points to a complainant.",
    )
    began_on = PastDayField("First day that it is known to have existed")
    photographs = PhotographsField()
    sections = {"location": "If the site has no application", "nature": "The violation"}
    needed_sometimes = ("location", "name", "address")

    def start_from(
        self, complaint: Complaint | None, inspection: Inspection | None, application: Application | None
    ) -> None:
        if complaint:
            self.about, self.chosen = (
                f"From complaint {complaint.case.number}. Its photographs come along, without their "
                "location data.",
                {"complaint": complaint},
            )
            self.initial = {
                "location": complaint.case.site.address,
                "nature": complaint.problem,
                "began_on": complaint.seen_on,
            }
        if inspection:
            application, self.chosen = inspection.application, {"inspection": inspection}
            found = [action.text for action in inspection.corrective_actions.all()] or [
                f"{inspection.get_result_display()}. {inspection.notes}"
            ]
            self.about, self.initial = (
                f"From: {inspection}.",
                {"nature": "\n".join(found), "began_on": inspection.done_on},
            )
        if application:
            self.initial["permit_number"] = application.case.number


@transaction.atomic
def open_new(actor: User, **inputs: Any) -> Violation:
    case = Case.objects.create(kind="violation", site=Site.objects.create(), before_village=True)
    open_violation(violation := Violation.objects.create(case=case), actor, **inputs)
    return violation


def _on_site_of(step: Step, violation: Violation, application: Application) -> None:
    if Role.INSPECTOR not in application.case.roles_of(step.by):
        raise PermissionDenied
    permit, owner = application.permit, site_addressee(application)
    violation.application = application
    violation.name, violation.address, violation.email = owner or application.addressee
    if permit:
        violation.basis = (
            Basis.AGREEMENT if permit.ended_on else Basis.DEEMED if permit.decision.deemed else Basis.PERMIT
        )
    inherit_interests(step.case, application.case)
    for party in application.case.parties.filter(user__email=violation.email.lower()):
        step.case.parties.create(user=party.user)


@act(
    "Open a violation",
    by=INSPECTOR,
    cites="15-8-13(a)",
    form=ViolationForm,
    when=lambda violation: not violation.case.number,
    place="",
)
def open_violation(
    step: Step,
    violation: Violation,
    *,
    nature: str,
    began_on: date,
    permit_number: str = "",
    location: str = "",
    parcels: Sequence[str] = (),
    photographs: Sequence[Document] = (),
    complaint: Complaint | None = None,
    inspection: Inspection | None = None,
    **party: str,
) -> None:
    """This starts the file. Nothing is sent until you issue a notice or an order."""
    not_before(began_on, IN_EFFECT_FROM, "The Chapter took effect", "began_on")
    case, site = step.case, step.case.site
    if complaint and nature == complaint.problem:
        step.effects.append(
            "The responsible party will read the complainant's own words. Make sure that they point to "
            "nobody."
        )
    application = Application.objects.filter(case__number=permit_number.upper()).first()
    if permit_number and application is None:
        raise Refused("No application has that number.", "permit_number")
    if application:
        _on_site_of(step, violation, application)
        location, parcels = (
            application.case.site.address,
            parcels or [each.number for each in application.case.site.parcels.filter(split=None)],
        )
    if party.get("name"):  # someone other than the permittee, such as a lot's owner
        violation.name, violation.address, violation.email = (
            party["name"],
            party.get("address", ""),
            party.get("email", ""),
        )
        case.parties.exclude(user__email=violation.email.lower()).delete()
    for field, given in (("location", location), ("name", violation.name), ("address", violation.address)):
        if not given:
            raise Refused("Enter this, or the number of the site's application.", field)
    site.address, case.title, case.number = (
        location,
        f"Violation at {location}"[:200],
        next_number("V", step.today.year),
    )
    site.save()
    site.parcels.set([Parcel.objects.get_or_create(number=number)[0] for number in parcels])
    case.save()
    violation.nature, violation.began_on, violation.complaint = nature, began_on, complaint
    violation.save()
    note_interest(case, violation.email, "the responsible party")
    brought = [
        copy_without_location(each)
        for source in (complaint, inspection)
        if source
        for each in source.photographs.all()
    ]
    _add_photographs(step, violation, [*brought, *photographs])
    step.record(f"A violation was opened, as {case.number}.", nature=nature)
    if complaint:
        with reaching(step, complaint.case) as (there, fresh):
            inherit_interests(there.case, case)
            COMPLAINT.move(fresh, "dispose_of_complaint")
            dispose(there, fresh, Complaint.Disposition.VIOLATION, f"It is case {case.number}.")


def _add_photographs(step: Step, violation: Violation, photographs: Sequence[Document]) -> None:
    violation.photographs.add(*photographs)
    for photograph in photographs:
        step.attach(photograph, f"The site, added {day(step.today)}")


class ReportForm(ActForm):
    report = ProseField("What was done?")
    photographs = PhotographsField()


@act(
    "Report that it is corrected",
    by=(Role.APPLICANT, *COUNTER),
    cites="15-8-13(d)",
    form=ReportForm,
    when=lambda violation: violation.in_force,
    place="more",
)
def report_compliance(
    step: Step, violation: Violation, *, report: str, photographs: Sequence[Document] = ()
) -> None:
    """The Building Inspector will come and look. Every order stands until it is retracted."""
    _add_photographs(step, violation, photographs)
    step.record(text := f"The violation was reported as corrected.\n{report}")
    notify_staff(step.case, INSPECTOR, "Ready for re-inspection", text)
    REINSPECT.restart(step.case, step.today, "it was reported as corrected")


class ReinspectionForm(ActForm):
    button = "Record it"
    on = PastDayField("Day of the re-inspection")
    found = radios(
        "What did you find?",
        [("corrected", "It is corrected"), ("continues", "It continues"), ("refused", "Entry was refused")],
    )
    last_day = PastDayField(
        "If it is corrected, the last day on which it existed",
        required=False,
        initial=None,
        help_text="Leave it empty for the day of the re-inspection.",
    )
    notes = ProseField("Notes", rows=3)
    photographs = PhotographsField()


@act(
    "Record a re-inspection",
    by=(Role.INSPECTOR, Role.ENGINEER),
    cites="15-8-13(d)",
    form=ReinspectionForm,
    place="more",
)
def record_reinspection(
    step: Step,
    violation: Violation,
    *,
    on: date,
    found: str,
    notes: str,
    last_day: date | None = None,
    photographs: Sequence[Document] = (),
) -> None:
    """If it is corrected, its days stop counting and the responsible party gets a letter. An order still
    stands until you retract it."""
    not_before(on, violation.began_on, "The violation began", "on")
    _add_photographs(step, violation, photographs)
    REINSPECT.close(step.case)
    if found != "corrected":
        permitted = violation.application and violation.application.permit
        if found == "refused" and violation.application and not permitted:
            with reaching(step, violation.application.case) as (_, application):
                prerequisites.require(application, Prerequisite.Kind.ENTRY)
        refusal = (
            "Entry was refused. Entering now needs a special inspection warrant (Wis. Stat. 66.0119)."
            if permitted
            else "Entry was refused, so the work may not go ahead (15-8-13(b))."
        )
        said = refusal if found == "refused" else "A re-inspection found that the violation continues."
        step.record(f"{said}\n{notes}", on=on)
        REINSPECT.start(
            step.case,
            on,
            "it was last found to continue",
            title="Re-inspect, or take the next step in enforcement",
        )
        return
    not_before(last_day or on, violation.began_on, "The violation began", "last_day")
    not_before(on, last_day, "It last existed", "on")
    VIOLATION.move(violation, "find_corrected")
    violation.ended_on = last_day or on
    violation.save()
    step.record(f"A re-inspection found the violation corrected.\n{notes}", on=on)
    set_order_clocks(step, violation)
    then = (
        "Any stop work order, suspension or revocation stands until the Village retracts it in writing. "
        "Costs already incurred are still owed."
    )
    write_notice(
        step,
        "corrected",
        "Finding that a violation is corrected",
        f"The Village inspected on {day(on)} and found the violation corrected.",
        sections={"What happens next": then},
        appealable=False,
    )


class CloseForm(ActForm):
    reason = ProseField("Why is it closed?", rows=2)


@act(
    "Close the violation",
    by=INSPECTOR,
    cites="15-8-13",
    form=CloseForm,
    place=lambda violation: "more" if violation.state == Violation.State.OPEN else "next",
)
def close_violation(step: Step, violation: Violation, *, reason: str) -> None:
    """It leaves the queue and stays on the record. A revocation stays in force."""
    if order := violation.in_force.filter(kind__in=[*Order.STOPPING, Order.Kind.SUSPENSION]).first():
        raise Refused(f"Retract this first: {order}.")
    if violation.owed > 0:
        raise Refused(f"{money(violation.owed)} of the Village's costs is still to be recovered.")
    violation.ended_on = violation.ended_on or step.today
    violation.save(update_fields=["ended_on"])
    step.record(f"The violation was closed.\n{reason}")
    REINSPECT.close(step.case)
    set_order_clocks(step, violation)


class ReopenForm(ActForm):
    continues = forms.BooleanField(
        label="The violation itself continues, so its days count again", required=False
    )
    reason = ProseField("Why is it reopened?", rows=2)


@act("Reopen it", by=COUNTER, cites="15-8-8(c)(7)", form=ReopenForm, place="more")
def reopen_violation(step: Step, violation: Violation, *, reason: str, continues: bool = False) -> None:
    """Use this to undo a mistaken finding, or to correct the costs of a closed case."""
    if continues:
        violation.ended_on = None
        violation.save(update_fields=["ended_on"])
        void_letters(step, kind="corrected")
    else:
        VIOLATION.move(violation, "find_corrected")
    step.record(text := f"The violation was reopened{', and continues' * continues}.\n{reason}")
    notify_parties(step.case, "The violation was reopened", text)
    set_order_clocks(step, violation)


class DetailsForm(ActForm):
    guarded = True
    name = forms.CharField(label="Responsible party", max_length=200)
    address = ProseField("Their mailing address", rows=3, max_length=300)
    email = forms.EmailField(label="Their e-mail address", max_length=254, required=False)
    parcels = ParcelsField(required=False)
    began_on = PastDayField("First day that it is known to have existed")
    nature = ProseField("What is the violation?")
    reason = ProseField("Why is it corrected?", rows=2)

    def prepare(self) -> None:
        self.initial = vars(self.subject) | {"parcels": self.subject.case.site.parcel_numbers}


@act(
    "Correct its details",
    by=INSPECTOR,
    cites="15-8-8(c)(7)",
    form=DetailsForm,
    place="more",
)
def correct_violation(
    step: Step,
    violation: Violation,
    *,
    name: str,
    address: str,
    began_on: date,
    reason: str,
    nature: str = "",
    email: str = "",
    parcels: Sequence[str] = (),
) -> None:
    """Letters already issued stay as they are. If one went to the wrong party, retract it and issue
    another."""
    not_before(began_on, IN_EFFECT_FROM, "The Chapter took effect", "began_on")
    if violation.ended_on and began_on > violation.ended_on:
        raise Refused(f"The violation ended on {day(violation.ended_on)}.", "began_on")
    violation.name, violation.address, violation.email, violation.began_on = name, address, email, began_on
    violation.nature = nature or violation.nature
    violation.save()
    step.case.parties.exclude(user__email=email.lower()).delete()
    step.case.site.parcels.set([Parcel.objects.get_or_create(number=number)[0] for number in parcels])
    note_interest(step.case, email, "the responsible party")
    step.record(
        f"The details were corrected: {name}; from {day(began_on)}; parcels: "
        f"{', '.join(parcels) or 'none'}.\n{reason}"
    )
