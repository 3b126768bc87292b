"""Cases from a release that kept a paper plan's scans beside its versions, and stamped whole files."""

import re
from collections.abc import Iterator

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.journal import Change
from casework.cases.models import Audience, Document, UndoRecord
from casework.documents.sheets import sheets_in
from casework.letters.outbox import notify_staff
from permits.applications.models import Application
from permits.plans.approved_set import approval_of, current_set
from permits.plans.file_role_guesses import propose_replaced, propose_roles, sheets_to_match
from permits.plans.models import ApprovedSet, PlanDocument, PlanVersion
from permits.plans.papers import Paper, add_papers, listed_papers
from permits.plans.required_documents import FileRole
from permits.plans.stamping import start_set
from permits.plans.submittal import Submittal, submittal_of
from permits.plans.versions import versions_made_by

# That release said what a scan was only in its title.
FIRST_PAPERS = {
    "Paper application": "form",
    "Storm water management plan": "plan",
    "Maintenance and monitoring agreement": "agreement",
}
LATER_PAPERS = re.compile(r"Papers of plan version (\d+)")
# That release said this too of a good sheet whose sandbox was killed or ran out of time.
BLAMED_ON_THE_FILE = "It is too complex or too damaged for the portal to draw."
PAPER_ACTS = (
    "receive_on_paper",
    "record_arrival",
    "record_paper_answer",
    "record_paper_revision",
    "record_paper_modification",
)


def _loose_scans(application: Application) -> Iterator[tuple[Document, PlanVersion, UndoRecord | None]]:
    """Yield each scan that is in no version, with the version and the undo record that it came with."""
    case, versions = application.case, {version.number: version for version in application.versions.all()}
    loose = case.documents.filter(struck_on=None).exclude(
        pk__in=application.plan_documents.values("document")
    )
    for event in case.events.of(*PAPER_ACTS).order_by("sequence"):
        for scan in loose.filter(pk__in=event.data.get("documents", {})):
            later = LATER_PAPERS.fullmatch(scan.title)
            number = int(later[1]) if later else 1
            if (later or scan.title in FIRST_PAPERS) and number in versions:
                yield scan, versions[number], event.undo_record


def _as_proposed(application: Application, scan: Document, version: PlanVersion) -> Paper:
    earlier, part = submittal_of(version), FIRST_PAPERS.get(scan.title)
    parts = [part] if part else []
    if part == "form" and not application.case.documents.filter(title="Storm water management plan").exists():
        parts += ["plan"] if application.plan_received_on else []
    role = propose_roles([scan], parts, earlier)[0].value
    if role != FileRole.DRAWINGS:  # whatever a guess replaced would be lost from view
        return Paper(scan, role)
    replaced = propose_replaced(scan, role, earlier).value
    sheets = {str(number): old.on.key for number, old in sheets_to_match(scan, earlier).items() if old}
    return Paper(scan, role, Document.objects.filter(pk=replaced or 0).first(), sheets)


def _let_them_be_struck(
    application: Application, rows: list[PlanDocument], brought_by: UndoRecord | None
) -> None:
    """Add new rows to the undo records of the acts that would have written them, so those can be struck."""
    for undo_record in application.case.undo_records.filter(struck_on=None):
        version_ids = versions_made_by(undo_record)
        if its_rows := [row for row in rows if undo_record == brought_by or row.version_id in version_ids]:
            undo_record.changes += [Change(PlanDocument._meta.label, row.pk, None, {}) for row in its_rows]
            undo_record.save(update_fields=["changes"])


def put_scans_in_their_versions(ctx: ActContext, application: Application) -> None:
    """Put each loose scan into the version that it came with, and then judge the approved set."""
    papers = []
    for scan, version, undo_record in _loose_scans(application):
        papers.append(paper := _as_proposed(application, scan, version))
        if scan.title not in FIRST_PAPERS or application.on_paper:
            application.versions.filter(pk=version.pk).update(on_paper=True)
        add_papers(ctx, application, version, [paper])
        _let_them_be_struck(application, list(application.plan_documents.filter(document=scan)), undo_record)
    if papers:
        text = (
            "When the portal was upgraded, it put the scans into the plan. Nobody has confirmed their roles."
        )
        ctx.record(text + listed_papers(papers), audience=Audience.OFFICE)
    _judge_the_old_set(ctx, application, had_scans=bool(papers))


def _is_as_it_would_be_now(approved: ApprovedSet, submittal: Submittal) -> bool:
    """Say whether a set is known to hold no sheet that another replaces."""
    if set(approved.sources) != {document.pk for document in submittal.drawings}:
        return False
    if len(approved.sources) > 1 and submittal.reading():
        return False
    return not any(sheet.replaced_by for sheet in submittal.sheets)


def _judge_the_old_set(ctx: ActContext, application: Application, *, had_scans: bool) -> None:
    """Have the Building Inspector check a set that may be of the wrong sheets. No guess restamps it."""
    approval, approved = approval_of(application), current_set(application)
    if approval is None or (approved and (approved.submittal_digest or approved.in_doubt)):
        return
    submittal = submittal_of(approval.version)
    if approved is None:
        if not (had_scans and submittal.drawings):
            return
        approved = start_set(application, approval, submittal)
    for stamped in application.approved_sets.filter(stands_for=approval.key, sheets__isnull=True).exclude(
        document=None
    ):
        stamped.sheets = [page.key for page in sheets_in(Document.objects.filter(pk__in=stamped.sources))]
        stamped.save(update_fields=["sheets"])
    came_on_paper = had_scans and any(
        file.row.came_with and file.row.came_with.on_paper for file in submittal.files
    )
    if not came_on_paper and _is_as_it_would_be_now(approved, submittal):
        application.approved_sets.filter(pk=approved.pk).update(submittal_digest=submittal.digest)
        return
    application.approved_sets.filter(pk=approved.pk).update(in_doubt=True)
    if application.permit is None or application.permit.is_open:
        body = "An earlier release may have stamped the wrong sheets. Open the case, and check them."
        notify_staff(ctx.case, [Role.INSPECTOR], "Check the approved set", body)


def stamp_what_was_cut_short(ctx: ActContext, application: Application) -> None:
    """Stamp a set again if it left out a sheet that may only have been cut short."""
    approval, approved = approval_of(application), current_set(application)
    if not (approval and approved) or approved.in_doubt:  # one in doubt is stamped again once it is checked
        return
    if any(BLAMED_ON_THE_FILE in words for words in approved.left_out):
        start_set(application, approval, submittal_of(approval.version))
