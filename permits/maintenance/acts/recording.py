"""Checking the agreement, and following it and each easement to the Register of Deeds."""

from collections.abc import Collection
from datetime import date

from casework.accounts.models import COUNTER, OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Document
from casework.exceptions import Refused, refuse_if_before
from casework.letters.outbox import notify_parties, notify_staff
from casework.words import day
from ordinance.names import NAMES, section
from permits.applications.models import Application
from permits.applications.state_machine import GRANTED
from permits.decisions import prerequisites
from permits.decisions.models import Prerequisite
from permits.maintenance.acts.practices import agreement_page
from permits.maintenance.agreements import (
    PROVISIONS,
    can_be_signed,
    check_may_change_agreement,
    current_agreement,
    describe_lacking,
    filed_text,
)
from permits.maintenance.facts import AGREEMENT
from permits.maintenance.forms.agreement import (
    CheckAgreementForm,
    CorrectedAgreementForm,
    EasementForm,
    RecordingForm,
    SigningForm,
)
from permits.maintenance.models import Agreement, Recording
from permits.maintenance.planned import changes_since, kinds_in, plan_to_cover
from permits.maintenance.responsibility import terms_of

CITES = section("10(a)(1)")


def _latest_agreement(
    ctx: ActContext, application: Application, document: Document | None, title: str
) -> Agreement:
    """Return the `Agreement` of the latest text, creating it if need be. A scan stands in for a text that
    came on paper."""
    ctx.attach(document, title)
    if not (text := filed_text(application) or document):
        raise Refused("The portal has no copy of the agreement. Attach a scan.", "scan")
    return current_agreement(application) or application.agreements.create(document=text)


@act(
    "Check the agreement",
    on=Application,
    by=(Role.INSPECTOR, Role.ENGINEER),
    cites=section("10(c)"),
    form=CheckAgreementForm,
    place="",
    tab="upkeep",
    then=agreement_page,
    undo=struck("agreements recordings", needed_by="record_signing", corrected_by="check_agreement"),
)
def check_agreement(
    ctx: ActContext,
    application: Application,
    *,
    has: Collection[str],
    report_months: int,
    inspection_months: int,
    scan: Document | None = None,
) -> None:
    """Read it against the eight provisions that the Chapter requires. The applicant is told what it lacks,
    and that is offered for your next letter. Once the plan is approved, they are told when they can sign."""
    agreement = _latest_agreement(ctx, application, scan, "Maintenance agreement")
    lacking = [number for number in PROVISIONS if number not in has]
    is_news = not (agreement.checked_on and agreement.lacks == lacking)
    if changes := changes_since(agreement, application):
        is_news = True
        if not lacking:
            ctx.effects.append(
                f"You find that this text still covers the plan's practices. {' '.join(changes)}"
            )
    if not (changes and lacking):
        agreement.plan_practices = kinds_in(plan_to_cover(application))
    is_same = (agreement.report_months, agreement.inspection_months) == (report_months, inspection_months)
    ctx.confirm_if_duplicate(is_same and not is_news, "The same check of this text")
    agreement.checked_on, agreement.lacks = ctx.today, lacking
    agreement.report_months, agreement.inspection_months = report_months, inspection_months
    agreement.save()
    text = describe_lacking(lacking) if lacking else "The maintenance agreement has all eight provisions."
    if is_news and lacking:
        body = f"{text}\n\nSend the Village the corrected text. This is not a formal request for information."
        notify_parties(ctx.case, "Your maintenance agreement needs changes", body, tells=AGREEMENT())
    elif is_news and application.state in GRANTED and not agreement.signed_on:
        body = f"{text} Print it, sign it in black ink before a notary, and bring it to the Village."
        notify_parties(ctx.case, "Your maintenance agreement can be signed", body, tells=AGREEMENT())
    ctx.record(text, report_months=report_months, inspection_months=inspection_months)


def notify_if_check_was_struck(ctx: ActContext, application: Application) -> None:
    """Tell the parties not to sign yet, if the check that let them sign has just been struck."""
    was_a_check = ctx.struck and ctx.struck.events.filter(name=check_agreement.name).exists()
    if was_a_check and application.state in GRANTED and not can_be_signed(application):
        body = "The Village has withdrawn its check of the text, and will tell you when it can be signed."
        notify_parties(ctx.case, "Do not sign your maintenance agreement yet", body, tells=AGREEMENT())


@act(
    "Send a corrected agreement",
    on=Application,
    recorded_as="Record a corrected agreement",
    by=(Role.APPLICANT, *COUNTER),
    cites=section("10(c)"),
    form=CorrectedAgreementForm,
    place="",
    tab="upkeep",
    then=agreement_page,
    undo=struck("agreements recordings", needed_by="check_agreement"),
)
def send_agreement(ctx: ActContext, application: Application, *, document: Document) -> None:
    """It takes the place of the earlier text. The Village checks it, and then says whether it can be
    signed."""
    check_may_change_agreement(application, ctx.case.roles_of(ctx.by))
    terms = terms_of(application)
    ctx.attach(document, "Maintenance agreement, corrected")
    application.agreements.create(
        document=document, report_months=terms.report_months, inspection_months=terms.inspection_months
    )
    ctx.record("A corrected maintenance agreement reached the Village.")


@act(
    "Record that it is signed",
    on=Application,
    by=COUNTER,
    cites=CITES,
    form=SigningForm,
    place="",
    tab="upkeep",
    then=agreement_page,
    undo=struck(
        "agreements recordings prerequisites", needed_by="record_recording", corrected_by="record_signing"
    ),
)
def record_signing(
    ctx: ActContext, application: Application, *, signed_on: date, scan: Document | None = None
) -> None:
    """Next it must be recorded with the {county} Register of Deeds."""
    agreement = _latest_agreement(ctx, application, scan, "Signed maintenance agreement")
    if not agreement.has_every_provision:
        raise Refused(
            f"The {NAMES.inspector} or {NAMES.engineer} must first find that it has all eight provisions."
        )
    recorded = application.recordings.filter(agreement=agreement, recorded_on__lt=signed_on).first()
    if recorded and agreement.signed_on:
        raise Refused(
            f"It was recorded on {day(recorded.recorded_on or signed_on)}, so it cannot have been signed "
            "after that.",
            "signed_on",
        )
    if not agreement.signed_on and (changes := changes_since(agreement, application)):
        ctx.effects.append(f"This text is for an earlier plan, so it must be amended. {' '.join(changes)}")
    agreement.signed_on = signed_on
    agreement.save()
    ctx.record(f"The maintenance agreement was signed on {day(signed_on)}.", on=signed_on)
    prerequisites.meet(ctx, application, Prerequisite.Kind.AGREEMENT_SIGNED, signed_on)


@act(
    "Add an easement",
    on=Application,
    by=OFFICE,
    cites=section("7(c)(1)d"),
    form=EasementForm,
    place="",
    tab="upkeep",
    then=agreement_page,
    undo=struck("recordings"),
)
def add_easement(ctx: ActContext, application: Application, *, easement: str) -> None:
    """Each easement is its own document. Once the permit is issued, the permittee is reminded until it is
    recorded."""
    application.recordings.get_or_create(
        easement=easement, defaults={"due_from": ctx.today if application.permit else None}
    )
    ctx.record(f"An easement must be recorded: {easement}")


@act(
    "Enter its recording",
    on=Application,
    by=COUNTER,
    cites=CITES,
    form=RecordingForm,
    place="",
    tab="upkeep",
    then=agreement_page,
    undo=struck("recordings prerequisites", corrected_by="record_recording/{}"),
)
def record_recording(
    ctx: ActContext,
    application: Application,
    *,
    recording: Recording,
    document_number: str,
    recorded_on: date,
    scan: Document | None = None,
) -> None:
    """Copy these from the Register of Deeds' stamp. To correct them, enter them again."""
    if not recording.easement:
        agreement = recording.agreement or current_agreement(application)
        if agreement is None or agreement.signed_on is None:
            raise Refused("Record that the agreement is signed first.")
        refuse_if_before(recorded_on, agreement.signed_on, "It was signed", "recorded_on")
        prerequisites.meet(ctx, application, Prerequisite.Kind.AGREEMENT_RECORDED, recorded_on)
    instead = (
        f" This replaces the entry for document {recording.document_number}." if recording.recorded_on else ""
    )
    application.recordings.filter(pk=recording.pk).update(
        document_number=document_number, recorded_on=recorded_on
    )
    ctx.attach(scan, f"Recorded: {recording}")
    ctx.record(
        f"Recorded as document {document_number} on {day(recorded_on)}.{instead}\n{recording}", on=recorded_on
    )


@act(
    "Report that it is recorded",
    on=Application,
    by=(Role.APPLICANT,),
    cites=CITES,
    form=RecordingForm,
    place="",
    tab="upkeep",
    undo=struck(),
)
def report_recording(
    ctx: ActContext,
    application: Application,
    *,
    recording: Recording,
    document_number: str,
    recorded_on: date,
    scan: Document | None = None,
) -> None:
    """Copy these from the Register of Deeds' stamp. The clerk then checks them and enters them."""
    if recording.recorded_on:
        raise Refused("The Village already has that recording.")
    ctx.attach(scan, f"Recorded copy: {recording}")
    text = (
        f"It was reported that this is recorded, on {day(recorded_on)}, as document {document_number}: "
        f"{recording}."
    )
    ctx.record(
        text, recording=recording.pk, document_number=document_number, recorded_on=recorded_on.isoformat()
    )
    notify_staff(ctx.case, [Role.CLERK], "A recording to check", text)
