"""Keeping a stamped copy of the approved plan's current sheets."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import dropwhile
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.db import transaction

from casework.acts.context import ActContext
from casework.cases.locks import lock_case
from casework.cases.models import Document
from casework.documents.sheets import DocumentSheet, SheetSet
from casework.documents.uploads import store
from casework.exceptions import Refused
from casework.jobs.models import Job
from casework.jobs.queue import Progress, background_job
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import print_pdf
from casework.letters.outbox import notify_parties
from casework.letters.pdf import qr_code
from casework.localtime import today
from casework.words import counted
from drawings.frames import Box, Point
from drawings.sandbox import run_in_sandbox
from drawings.stamping import StampPlacement, box_at, clearest_place, write_stamped
from ordinance.names import section
from permits.applications.models import Application
from permits.plans.approved_set import Approval, approval_of, current_set, is_still_good, sets_of
from permits.plans.models import ApprovedSet
from permits.plans.stale_sheets import doubts_about
from permits.plans.submittal import PlanSheet, Submittal, submittal_of

EVERY_SHEET = "every"
TITLE, REPLACED = "Approved set", "Approved set, no longer current"


def chosen_box(places: Mapping[str, Point], on: DocumentSheet) -> Box | None:
    """Return where staff have put the stamp on this sheet, if they have."""
    center = places.get(on.key) or places.get(EVERY_SHEET)
    return box_at(center, (on.sheet.width, on.sheet.height)) if center else None


def start_set(
    application: Application, approval: Approval, submittal: Submittal, *, in_doubt: bool = False
) -> ApprovedSet:
    """Make an approved set of this submittal's drawings, and queue its stamping."""
    approved = application.approved_sets.create(
        stands_for=approval.key,
        version=approval.version.number,
        approved_on=approval.on,
        deemed=approval.deemed,
        sources=[document.pk for document in submittal.drawings],
        submittal_digest=submittal.digest,
        in_doubt=in_doubt,
        places=application.stamp_places,
    )
    if approved.sources:
        stamp_set.start(approved.code, code=approved.code)
    return approved


def _was_held_back_by_a_lifted_seal(approved: ApprovedSet | None) -> bool:
    """Say whether a drawing was sealed when it was stamped, or tried to be, and that seal is now lifted."""
    if approved is None:
        return False
    case = approved.application.case
    if approved.document is None:
        lifted = case.seals.filter(document__in=approved.sources, lifted_on=today())
        return lifted.exists() and Job.objects.filter(key=approved.code).exclude(problem="").exists()
    events = case.events.of("approved_set", "lift_seal").order_by("sequence").values_list("data", flat=True)
    attached = [set(map(int, data.get("documents", ()))) for data in events]
    since = dropwhile(lambda documents: approved.document_id not in documents, attached)
    was_lifted = any(documents & set(approved.sources) for documents in since)
    return was_lifted and not approved.document.seals.exists()  # an earlier one was sealed with the drawing


def follow_approval(ctx: ActContext, application: Application) -> None:
    """Start a new set when the approval, its sheets or the stamp's place changes, or a seal is lifted."""
    approval, current = approval_of(application), current_set(application)
    if approval and not (current and current.in_doubt):
        submittal = submittal_of(approval.version)
        as_stamped = current and (current.submittal_digest, current.places)
        has_changed = as_stamped != (submittal.digest, application.stamp_places)
        if (has_changed or _was_held_back_by_a_lifted_seal(current)) and (current or submittal.drawings):
            is_new = current is None or current.submittal_digest != submittal.digest
            doubts = list(doubts_about(submittal)) if is_new else []
            is_unseen = approval.deemed and current is None  # nobody was there to be asked
            ctx.effects += [] if is_unseen else doubts
            current = start_set(application, approval, submittal, in_doubt=is_unseen and bool(doubts))
    for approved in sets_of(application):
        title = TITLE if approved == current else REPLACED
        if approved.document_id:
            Document.objects.filter(pk=approved.document_id).exclude(title=title).update(title=title)


def _share_of(progress: Progress, done: int, documents: int, share: float) -> None:
    progress(0.8 * (done + share) / documents)  # the rest is the stamping


def _stamped(approved: ApprovedSet, sheet: PlanSheet) -> StampPlacement:
    drawing, page = SheetSet(sheet.on.document), sheet.on.sheet
    box = chosen_box(approved.places, sheet.on)
    box = box or clearest_place(drawing.picture(page.number), (page.width, page.height))
    return StampPlacement(drawing.pdf, page.number, str(sheet), box)


def _not_stamped(submittal: Submittal) -> Iterator[str]:
    """Yield, in words, each file and sheet that is not in the set, unless a later issue of it is."""
    for document in submittal.drawings:
        if problem := SheetSet(document).problem:
            yield f"{document}. {problem}"
    for sheet in submittal.current:
        if sheet.on.sheet.problem:
            yield f"{sheet} of {sheet.on.document}. {sheet.on.sheet.problem}"
    for sheet in submittal.set_aside:
        if sheet.choice is False:
            yield f"{sheet} of {sheet.on.document}. {sheet.why_not_current}"
    text = Counter(sheet.on.document for sheet in submittal.set_aside if sheet.is_text)
    yield from (f"{counted(count, 'page')} of text in {document}." for document, count in text.items())


def _write(approved: ApprovedSet, sheets: list[PlanSheet]) -> Document:
    case = approved.application.case
    context = {"case": case, "approved": approved, "code": qr_code(approved.link)}
    with TemporaryDirectory() as folder:
        stamp, target = Path(folder, "stamp"), Path(folder, "set")
        stamp.write_bytes(print_pdf("Stamp", "permits/plans/letters/stamp.html", context))
        placed = [_stamped(approved, sheet) for sheet in sheets]
        run_in_sandbox(write_stamped, placed, stamp, target, seconds=150, urgent=False)
        with target.open("rb") as file:
            return store(File(file, f"{case.number} approved set, plan version {approved.version}.pdf"))


@background_job
def stamp_set(progress: Progress, *, code: str) -> None:
    """Stamp the current sheets into one PDF and put it on the record, unless the set is stamped or
    replaced."""
    approved = ApprovedSet.objects.get(code=code)
    approval = approval_of(approved.application)
    if approved.document or approval is None or approved != current_set(approved.application):
        return
    submittal = submittal_of(approval.version)
    for done, document in enumerate(submittal.to_read):
        SheetSet(document).read_all(partial(_share_of, progress, done, len(submittal.to_read)), urgent=False)
    sheets = [sheet for sheet in submittal.current if not sheet.on.sheet.problem]
    left_out = list(_not_stamped(submittal))
    if not sheets:
        raise Refused(f"No sheet could be stamped. {' '.join(left_out)}")
    document = _write(approved, sheets)
    with transaction.atomic():
        ctx = ActContext(lock_case(approved.application.case_id), "approved_set", section("8(d)(13)"))
        was_sealed = _has_changed({sheet.on.document for sheet in sheets})
        unstamped = ApprovedSet.objects.filter(pk=approved.pk, document=None)
        keys = [sheet.on.key for sheet in sheets]
        if not was_sealed and unstamped.update(document=document, left_out=left_out, sheets=keys):
            document.made_from.set({sheet.on.document for sheet in sheets})
            _announce(ctx, ApprovedSet.objects.get(pk=approved.pk))
    if was_sealed:  # while it was being stamped, so the set is made again from the stand-in
        document.file.delete(save=False)
        document.delete()
        stamp_set.run(progress, code=code)


def _has_changed(documents: set[Document]) -> bool:
    """Say whether any of these files has been replaced, as by a seal, since it was read."""
    return not all(Document.objects.filter(pk=read.pk, sha256=read.sha256).exists() for read in documents)


def _announce(ctx: ActContext, approved: ApprovedSet) -> None:
    """Put the set on the record, and warn whoever may hold a set of other sheets for the same approval."""
    application = approved.application
    is_current = approved == current_set(application)
    ctx.attach(approved.document, TITLE if is_current else REPLACED)
    ctx.record(f"The approved set was stamped, from plan version {approved.version}.")
    earlier = application.approved_sets.filter(stands_for=approved.stands_for, pk__lt=approved.pk)
    last = earlier.exclude(document=None).last()
    if is_current and last and not is_still_good(last):
        body = (
            "The Village has corrected which sheets are in your approved set. Do not build from the earlier "
            "set. Get the new one from your case's page, or from the Village office, and keep it at the site."
        )
        notify_parties(ctx.case, "Your approved set was corrected", body, tells=AN_EVENT)
