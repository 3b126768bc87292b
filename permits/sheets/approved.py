"""The approved set: which drawings it is of, whether it is still current, and stamping it."""

from collections.abc import Iterator, Mapping
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django.core.files import File
from django.db import transaction

from drawings.apart import apart
from drawings.frames import Box, Point
from drawings.names import key_of
from drawings.sheets import Sheet
from drawings.stamping import Stamped, box_at, clearest_place, write_stamped
from permits.applications.life import GRANTED
from permits.applications.models import KIND, Application
from permits.plans.models import PlanVersion
from permits.plans.versions import drawings_in
from permits.sheets.models import ApprovedSet
from somerset.core.cases.following import follows
from somerset.core.cases.locks import lock_case
from somerset.core.cases.models import Document
from somerset.core.cases.record import Step
from somerset.core.cases.sheets import SheetSet, sheets_in
from somerset.core.cases.uploads import store
from somerset.core.jobs.running import Progress, long_work
from somerset.core.notices.letters import print_now
from somerset.core.notices.pdf import qr_code
from somerset.core.pages import Refused

DRAWN = ("pre_maps", "post_maps", "drawings")
EVERY_SHEET = "every"
TITLE, REPLACED = "Approved set", "Approved set, no longer current"


class Approval(NamedTuple):
    key: str
    version: PlanVersion
    on: date
    deemed: bool


def approval_of(application: Application) -> Approval | None:
    if application.state not in GRANTED or (decision := application.decision) is None:
        return None
    version, on, deemed = application.approved_plan or decision.version, decision.decided_on, decision.deemed
    if version.pk != decision.version_id:
        rulings = application.case.events.of("rule_on_modification")
        ruled = rulings.filter(happened_on__gte=version.received_on).values_list("happened_on", flat=True)
        made = application.approved_sets.filter(version=version.number).values_list("approved_on", flat=True)
        on, deemed = made.last() or ruled.last() or version.received_on, False
    return Approval(f"{decision.pk} {version.number} {on}", version, on, deemed)


def sheets_to_stamp(version: PlanVersion) -> list[Document]:
    """Its maps and drawings. A plan that came on paper has only its scan."""
    if found := drawings_in(version.documents.filter(item__in=DRAWN)):
        return found
    application = version.application
    if not application.on_paper:
        return []
    entered = application.case.events.of(
        "receive_on_paper", "record_paper_answer", "record_paper_revision", "record_paper_modification"
    )
    scans = [
        pk
        for event in entered.filter(happened_on__lte=version.received_on)
        for pk in event.data.get("documents", {})
    ]
    return [each for each in application.case.documents.filter(pk__in=scans, letter=None) if each.has_sheets]


def sheet_key(document: Document, number: int) -> str:
    return f"{document.pk} {number}"


def chosen_box(places: Mapping[str, Point], document: Document, sheet: Sheet) -> Box | None:
    """Where staff have put the stamp on this sheet, if they have."""
    center = places.get(sheet_key(document, sheet.number)) or places.get(EVERY_SHEET)
    return box_at(center, (sheet.width, sheet.height)) if center else None


def current_set(application: Application) -> ApprovedSet | None:
    approval = approval_of(application)
    return application.approved_sets.filter(stands_for=approval.key).last() if approval else None


def _question_twin_sheets(step: Step, sources: list[Document]) -> None:
    """An earlier issue of the drawings may have been left in the plan."""
    first_in: dict[str, Document] = {}
    for document, sheet in sheets_in(sources) if len(sources) > 1 else ():
        other = first_in.setdefault(key_of(sheet.called), document)
        if sheet.called and other != document:
            step.effects.append(
                f"{other} and {document} both have a sheet {sheet.called}, and both will be stamped as "
                "approved. If one is out of date, have the applicant take it out first."
            )
            return


@follows(KIND)
def follow_approval(step: Step, application: Application) -> None:
    sets, approval = list(application.approved_sets.all()), approval_of(application)
    current = next((each for each in reversed(sets) if approval and each.stands_for == approval.key), None)
    is_wanted = approval and (current is None or current.places != application.stamp_places)
    if approval and is_wanted and (sources := sheets_to_stamp(approval.version)):
        _question_twin_sheets(step, sources)
        current = application.approved_sets.create(
            stands_for=approval.key,
            version=approval.version.number,
            approved_on=approval.on,
            deemed=approval.deemed,
            sources=[each.pk for each in sources],
            places=application.stamp_places,
        )
        stamp_set.start(current.code, code=current.code)
    for each in (each for each in sets if each.document_id):
        Document.objects.filter(pk=each.document_id or 0).update(title=TITLE if each == current else REPLACED)


def _share_of(progress: Progress, done: int, documents: int, share: float) -> None:
    progress(0.8 * (done + share) / documents)  # the rest is the stamping


def _sheets(approved: ApprovedSet, progress: Progress, left_out: list[str]) -> Iterator[Stamped]:
    documents = Document.objects.filter(pk__in=approved.sources)
    for done, document in enumerate(documents):
        drawing = SheetSet(document)
        drawing.read_all(partial(_share_of, progress, done, len(documents)), urgent=False)
        if drawing.problem:
            left_out.append(f"{document}. {drawing.problem}")
        for sheet in drawing.sheets():
            if sheet.problem:
                left_out.append(f"{sheet.label} of {document}. {sheet.problem}")
                continue
            box = chosen_box(approved.places, document, sheet)
            box = box or clearest_place(drawing.picture(sheet.number), (sheet.width, sheet.height))
            yield Stamped(drawing.pdf, sheet.number, str(sheet), box)


@long_work
def stamp_set(progress: Progress, *, code: str) -> None:
    approved, left_out = ApprovedSet.objects.get(code=code), list[str]()
    if approved.document:
        return
    case, sheets = approved.application.case, list(_sheets(approved, progress, left_out))
    if not sheets:
        raise Refused(f"No sheet could be stamped. {' '.join(left_out)}")
    context = {"case": case, "approved": approved, "code": qr_code(approved.link)}
    with TemporaryDirectory() as folder:
        stamp, target = Path(folder, "stamp"), Path(folder, "set")
        stamp.write_bytes(print_now("Stamp", "stamp", context))
        apart(write_stamped, sheets, stamp, target, seconds=150, urgent=False)
        with target.open("rb") as file:
            document = store(File(file, f"{case.number} approved set, plan version {approved.version}.pdf"))
    with transaction.atomic():
        step = Step(lock_case(case.pk), "approved_set", "15-8-8(d)(13)")
        if ApprovedSet.objects.filter(pk=approved.pk, document=None).update(
            document=document, left_out=left_out
        ):
            is_current = approved == current_set(Application.objects.get(case=case))
            document.made_from.set(approved.sources)
            step.attach(document, TITLE if is_current else REPLACED)
            step.record(f"The approved set was stamped, from plan version {approved.version}.")
