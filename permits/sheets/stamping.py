"""Keeping a stamped copy of the approved plan's current sheets."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files import File
from django.db import transaction

from drawings.apart import apart
from drawings.frames import Box, Point
from drawings.stamping import Stamped, box_at, clearest_place, write_stamped
from permits.applications.models import KIND, Application
from permits.plans.doubts import doubts_about
from permits.plans.submittal import PlanSheet, Submittal, submittal_of
from permits.sheets.approved import Approval, approval_of, current_set, is_still_good, sets_of
from permits.sheets.models import ApprovedSet
from somerset.core.cases.following import follows
from somerset.core.cases.locks import lock_case
from somerset.core.cases.models import Document
from somerset.core.cases.record import Step
from somerset.core.cases.sheets import OfDocument, SheetSet
from somerset.core.cases.uploads import store
from somerset.core.jobs.running import Progress, long_work
from somerset.core.notices.letters import print_now
from somerset.core.notices.outbox import notify_parties
from somerset.core.notices.pdf import qr_code
from somerset.core.pages import Refused
from somerset.core.words import counted

EVERY_SHEET = "every"
TITLE, REPLACED = "Approved set", "Approved set, no longer current"


def chosen_box(places: Mapping[str, Point], on: OfDocument) -> Box | None:
    """Return where staff have put the stamp on this sheet, if they have."""
    center = places.get(on.key) or places.get(EVERY_SHEET)
    return box_at(center, (on.sheet.width, on.sheet.height)) if center else None


def start_set(
    application: Application, approval: Approval, submittal: Submittal, *, in_doubt: bool = False
) -> ApprovedSet:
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


@follows(KIND)
def follow_approval(step: Step, application: Application) -> None:
    """Start a new set whenever the approval, its sheets or the stamp's place has changed."""
    approval, current = approval_of(application), current_set(application)
    if approval and not (current and current.in_doubt):
        submittal = submittal_of(approval.version)
        as_stamped = current and (current.submittal_digest, current.places)
        if as_stamped != (submittal.digest, application.stamp_places) and (current or submittal.drawings):
            is_new = current is None or current.submittal_digest != submittal.digest
            doubts = list(doubts_about(submittal)) if is_new else []
            is_unseen = approval.deemed and current is None  # nobody was there to be asked
            step.effects += [] if is_unseen else doubts
            current = start_set(application, approval, submittal, in_doubt=is_unseen and bool(doubts))
    for made in sets_of(application):
        title = TITLE if made == current else REPLACED
        if made.document_id:
            Document.objects.filter(pk=made.document_id).exclude(title=title).update(title=title)


def _share_of(progress: Progress, done: int, documents: int, share: float) -> None:
    progress(0.8 * (done + share) / documents)  # the rest is the stamping


def _stamped(approved: ApprovedSet, sheet: PlanSheet) -> Stamped:
    drawing, page = SheetSet(sheet.on.document), sheet.on.sheet
    box = chosen_box(approved.places, sheet.on)
    box = box or clearest_place(drawing.picture(page.number), (page.width, page.height))
    return Stamped(drawing.pdf, page.number, str(sheet), box)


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
        stamp.write_bytes(print_now("Stamp", "stamp", context))
        placed = [_stamped(approved, sheet) for sheet in sheets]
        apart(write_stamped, placed, stamp, target, seconds=150, urgent=False)
        with target.open("rb") as file:
            return store(File(file, f"{case.number} approved set, plan version {approved.version}.pdf"))


@long_work
def stamp_set(progress: Progress, *, code: str) -> None:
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
        step = Step(lock_case(approved.application.case_id), "approved_set", "15-8-8(d)(13)")
        unstamped = ApprovedSet.objects.filter(pk=approved.pk, document=None)
        if unstamped.update(document=document, left_out=left_out, sheets=[sheet.on.key for sheet in sheets]):
            document.made_from.set({sheet.on.document for sheet in sheets})
            _announce(step, ApprovedSet.objects.get(pk=approved.pk))


def _announce(step: Step, approved: ApprovedSet) -> None:
    """Put the set on the record, and warn whoever may hold a set of other sheets for the same approval."""
    application = approved.application
    is_current = approved == current_set(application)
    step.attach(approved.document, TITLE if is_current else REPLACED)
    step.record(f"The approved set was stamped, from plan version {approved.version}.")
    earlier = application.approved_sets.filter(stands_for=approved.stands_for, pk__lt=approved.pk)
    last = earlier.exclude(document=None).last()
    if is_current and last and not is_still_good(last):
        body = (
            "The Village has corrected which sheets are in your approved set. Do not build from the earlier "
            "set. Get the new one from the Decision tab, or from the Village office, and keep it at the site."
        )
        notify_parties(step.case, "Your approved set was corrected", body)
