"""As-built plans, and the Village Engineer's notice that ends the permit (15-8-8(d)(5), (f)(1))."""

from datetime import date

from casework.accounts.models import COUNTER, Role, User, license_identifier
from casework.acts.context import ActContext
from casework.acts.undo import DECISION_STANDS, struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Document
from casework.exceptions import Refused, refuse_if_before
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_staff
from casework.people.models import same_person
from casework.words import day, searchable
from ordinance.names import NAMES, section
from permits.applications.models import Application
from permits.construction.models import open_permit, permit_of
from permits.inspections.deadlines import SIGN_OFF_CITES
from permits.inspections.forms.sign_off import AsBuiltForm
from permits.inspections.queries import lacking_for_sign_off, passed_final
from permits.maintenance.handing_over import write_duties_letter
from permits.maintenance.responsibility import (
    responsible_party,
    terms_of,
)


def _words_of(name: str) -> set[str]:
    """Return the words of a name for comparing, without initials or "P.E." after it."""
    words = searchable(name).replace(",", " ").replace(".", "").split()
    return {word for word in words if len(word) > 1 and word != "pe"}


@act(
    "Send the as-built plans",
    on=Application,
    recorded_as="Record their as-built plans",
    by=(Role.APPLICANT, *COUNTER),
    cites=SIGN_OFF_CITES,
    form=AsBuiltForm,
    when=open_permit,
    place="",
    tab="construction",
    undo=struck("as_builts", needed_by="give_final_notice", corrected_by="submit_as_built"),
)
def submit_as_built(
    ctx: ActContext,
    application: Application,
    *,
    document: Document,
    engineer_name: str,
    license_number: str,
    received_on: date | None = None,
) -> None:
    """A licensed professional engineer must certify the practices as built. It cannot be the {engineer} or
    the {inspector}. A later set takes the place of an earlier one."""
    if not (identifier := license_identifier(license_number)):
        raise Refused("Enter the number on the engineer's seal.", "license_number")
    for official in User.objects.holding(Role.ENGINEER, Role.INSPECTOR):
        same_license = identifier in official.identifiers
        named = not official.license_number and _words_of(official.name) == _words_of(engineer_name)
        if same_license or named:
            raise Refused(
                f"The {NAMES.engineer} and the {NAMES.inspector} may not certify as-built plans. Use an "
                "independent engineer.",
                "license_number" if same_license else "engineer_name",
            )
    received_on = ctx.received(received_on)
    refuse_if_before(received_on, permit_of(application).issued_on, "The permit was issued", "received_on")
    application.as_builts.create(
        document=document, engineer_name=engineer_name, license_number=license_number, received_on=received_on
    )
    ctx.attach(document, "As-built plans")
    text = f"As-built plans arrived, certified by {engineer_name}, license {license_number}."
    ctx.record(text, on=received_on)
    notify_staff(ctx.case, [Role.INSPECTOR, Role.ENGINEER], "As-built plans", text)


@act(
    "Give notice that the practices passed",
    on=Application,
    by=(Role.ENGINEER,),
    cites=section("8(f)(1)"),
    when=lambda application: open_permit(application) and not lacking_for_sign_off(application),
    tab="construction",
    undo=struck(
        "permits__ended_on responsibilities",
        needed_by="submit_maintenance_report",
        final_once_sent=DECISION_STANDS,
    ),
    writes=Writes.LETTER,
)
def give_final_notice(ctx: ActContext, application: Application) -> None:
    """This ends the permit today. Once the letter has gone out, it cannot be undone. Maintenance reports and
    the Village's inspections start to recur, and the construction part of any guarantee can be released."""
    permit, final, terms = permit_of(application), passed_final(application), terms_of(application)
    assert final is not None
    lapsed = f" It had already expired after {day(permit.valid_through)}." if permit.expired else ""
    permit.ended_on = ctx.today
    permit.save(update_fields=["ended_on"])
    ctx.record(f"The practices passed final inspection, and the permit has ended.{lapsed}")
    party = responsible_party(application, settle_on=ctx.today, undo_record=ctx.undo_record)
    body = "The practices passed final inspection. Release any guarantee for construction."
    notify_staff(ctx.case, [Role.INSPECTOR], "Permit ended", body)
    then = (
        f"{party.name} must now maintain the practices as the agreement says, and report to the Village "
        f"every {terms.report_months} months. The Village will inspect every {terms.inspection_months} "
        "months. The agreement and any guarantee stay in force."
    )
    lead = (
        "Your storm water practices have passed final inspection. The permit ends with this notice "
        f"({section('8(f)(1)')}).{lapsed}"
    )
    write_notice(
        ctx,
        "final_notice",
        "Notice of passed final inspection",
        lead,
        facts={"Inspected": day(final.done_on or ctx.today)},
        sections={"What happens next": then},
        signed_as=Role.ENGINEER.label,
    )
    if not same_person(party.person, application.applicant):
        lead = (
            f"The storm water practices on this site passed final inspection. From {day(ctx.today)} you are "
            "responsible for maintaining them."
        )
        write_duties_letter(ctx, application, party.person, lead)


def refuse_if_final_inspection_needed(ctx: ActContext, application: Application) -> None:
    """Refuse a strike that would leave an ended permit with no passed final inspection."""
    if (permit := application.permit) and permit.ended_on and not passed_final(application):
        raise Refused(
            f"The {NAMES.engineer}'s notice that ended the permit rests on it. Correct the report instead."
        )
