"""As-built plans, and the Village Engineer's notice that ends the permit (15-8-8(d)(5), (f)(1))."""

from datetime import date

from django import forms

from permits.applications.models import Application
from permits.construction.models import open_permit, permit_of
from permits.construction.notices import EITHER_SIDE
from permits.inspections.clocks import CITES, lacking_for_sign_off, passed_final
from permits.maintenance.responsibility import responsible_party, terms_of
from permits.plans.forms import LicenseField
from permits.upkeep.handing_over import write_duties
from somerset.core.accounts.models import Role, User, license_identifier
from somerset.core.acts.wrapper import Writes, act
from somerset.core.cases.forms import ReceivedForm
from somerset.core.cases.models import Document
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import DECISION_STANDS, struck
from somerset.core.cases.uploads import UploadField
from somerset.core.notices.letters import write_notice
from somerset.core.notices.outbox import notify_staff
from somerset.core.pages import Refused, not_before
from somerset.core.words import day, same_name, searchable


class AsBuiltForm(ReceivedForm):
    document = UploadField("As-built plans, signed and sealed")
    engineer_name = forms.CharField(label="Engineer who certified them", max_length=200)
    license_number = LicenseField()
    needed_sometimes = ("license_number",)


def _words_of(name: str) -> set[str]:
    words = searchable(name).replace(",", " ").replace(".", "").split()
    return {word for word in words if len(word) > 1 and word != "pe"}


@act(
    "Send the as-built plans",
    recorded_as="Record their as-built plans",
    by=EITHER_SIDE,
    cites=CITES,
    form=AsBuiltForm,
    when=open_permit,
    place="",
    undo=struck("as_builts", needed_by="give_final_notice", corrected_by="submit_as_built"),
)
def submit_as_built(
    step: Step,
    application: Application,
    *,
    document: Document,
    engineer_name: str,
    license_number: str,
    received_on: date | None = None,
) -> None:
    """A licensed professional engineer must certify the practices as built. It cannot be the Village
    Engineer or the Building Inspector. A later set takes the place of an earlier one."""
    if not (identifier := license_identifier(license_number)):
        raise Refused("Enter the number on the engineer's seal.", "license_number")
    for official in User.objects.holding(Role.ENGINEER, Role.INSPECTOR):
        same_license = identifier in official.identifiers
        named = not official.license_number and _words_of(official.name) == _words_of(engineer_name)
        if same_license or named:
            raise Refused(
                "The Village Engineer and the Building Inspector may not certify as-built plans. Use an "
                "independent engineer.",
                "license_number" if same_license else "engineer_name",
            )
    received_on = step.received(received_on)
    not_before(received_on, permit_of(application).issued_on, "The permit was issued", "received_on")
    application.as_builts.create(
        document=document, engineer_name=engineer_name, license_number=license_number, received_on=received_on
    )
    step.attach(document, "As-built plans")
    text = f"As-built plans arrived, certified by {engineer_name}, license {license_number}."
    step.record(text, on=received_on)
    notify_staff(step.case, [Role.INSPECTOR, Role.ENGINEER], "As-built plans", text)


@act(
    "Give notice that the practices passed",
    by=(Role.ENGINEER,),
    cites="15-8-8(f)(1)",
    when=lambda application: open_permit(application) and not lacking_for_sign_off(application),
    undo=struck(
        "permits__ended_on responsibilities",
        needed_by="submit_maintenance_report",
        final_once_sent=DECISION_STANDS,
    ),
    writes=Writes.LETTER,
)
def give_final_notice(step: Step, application: Application) -> None:
    """This ends the permit today. Once the letter has gone out, it cannot be undone. Maintenance reports and
    the Village's inspections start to recur, and the construction part of any guarantee can be released."""
    permit, final, terms = permit_of(application), passed_final(application), terms_of(application)
    assert final is not None
    lapsed = f" It had already expired after {day(permit.valid_through)}." if permit.expired else ""
    permit.ended_on = step.today
    permit.save(update_fields=["ended_on"])
    step.record(f"The practices passed final inspection, and the permit has ended.{lapsed}")
    party = responsible_party(application, settle_on=step.today)
    body = "The practices passed final inspection. Release any guarantee for construction."
    notify_staff(step.case, [Role.INSPECTOR], "Permit ended", body)
    then = (
        f"{party.name} must now maintain the practices as the agreement says, and report to the Village "
        f"every {terms.report_months} months. The Village will inspect every {terms.inspection_months} "
        "months. The agreement and any guarantee stay in force."
    )
    lead = (
        "Your storm water practices have passed final inspection. The permit ends with this notice "
        f"(15-8-8(f)(1)).{lapsed}"
    )
    write_notice(
        step,
        "final_notice",
        "Notice of passed final inspection",
        lead,
        facts={"Inspected": day(final.done_on or step.today)},
        sections={"What happens next": then},
        signed_as=Role.ENGINEER.label,
    )
    if not same_name(party.name, application.applicant_name):
        lead = (
            f"The storm water practices on this site passed final inspection. From {day(step.today)} you are "
            "responsible for maintaining them."
        )
        write_duties(step, application, party, lead)
