"""Putting right what a plan's files are, and which of their sheets are stamped."""

from collections.abc import Collection, Mapping, Sequence

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import corrected
from casework.acts.wrapper import act
from casework.append_only import duplicate
from casework.exceptions import Refused
from ordinance.names import section
from permits.applications.models import Application
from permits.plans.approved_set import approval_of, current_set, plan_in_force
from permits.plans.forms.file_corrections import OUT, ChooseSheetsForm, CorrectFilesForm
from permits.plans.forms.sheet_choices import save_sheet_choices
from permits.plans.models import PlanVersion
from permits.plans.papers import ROLES_IN_WORDS, Paper, add_papers, holders_from, listed_papers
from permits.plans.queries import files_up_to
from permits.plans.required_documents import ROLES_OF
from permits.plans.submittal import PlanFile, submittal_of


def _has_drawings_or_a_set(application: Application) -> bool:
    return bool(current_set(application) or submittal_of(plan_in_force(application)).drawings)


@act(
    "Choose the sheets to stamp",
    on=Application,
    by=(Role.INSPECTOR, Role.ENGINEER),
    cites=section("8(d)(13)"),
    form=ChooseSheetsForm,
    when=_has_drawings_or_a_set,
    place="",
    tab="plan",
    undo=corrected("choose_sheets"),
)
def choose_sheets(
    ctx: ActContext,
    application: Application,
    *,
    leave_out: Collection[str] = (),
    put_in: Collection[str] = (),
) -> None:
    """If the plan is already approved and the sheets differ, a new set is stamped and the permittee is told.
    The code on the earlier set then says not to build from it."""
    version, approved = plan_in_force(application), current_set(application)
    if not (leave_out or put_in or (approved and approved.in_doubt)):
        raise Refused("Nothing was changed. Tick a sheet, or cancel.")
    choices = save_sheet_choices(version, leave_out, put_in)
    application.approved_sets.filter(pk=approved.pk if approved else 0).update(in_doubt=False)
    ctx.record(f"The sheets of plan version {version.number} were checked.{choices}")


@act(
    "Correct the plan's files",
    on=Application,
    by=(*COUNTER, Role.ENGINEER),
    cites=section("8(c)(7)"),
    form=CorrectFilesForm,
    place="",
    tab="plan",
    undo=corrected("correct_files"),
)
def correct_files(
    ctx: ActContext,
    application: Application,
    *,
    version: PlanVersion,
    reason: str,
    relabeled: Mapping[int, str] | None = None,
    papers: Sequence[Paper] = (),
) -> None:
    """Use this when a file was given the wrong role, or was never scanned. It makes no new version and moves
    no deadline. If it changes an approved plan's drawings, a new set is stamped."""
    lines = []
    before, files = submittal_of(version).digest, {file.document.pk: file for file in files_up_to(version)}
    for pk, role in (relabeled or {}).items():
        _relabel(version, files[pk], role)
        words = ROLES_IN_WORDS[role].lower() if role != OUT else "not part of this version"
        lines.append(f"\n{files[pk].document}: {words}.")
    if not (lines or papers):
        raise Refused("Nothing was changed.")
    add_papers(ctx, application, version, papers)
    approval = approval_of(application)
    if approval and approval.version == version and submittal_of(version).digest != before:
        ctx.effects.append("This changes which drawings are approved, so a new set will be stamped.")
    changes = "".join(lines) + listed_papers(papers)
    ctx.record(f"The files of plan version {version.number} were corrected.{changes}\n{reason}")


def _relabel(version: PlanVersion, file: PlanFile, role: str) -> None:
    """Give a file this role, in the version and in whatever was built on it and still has the file."""
    roles, rows = ROLES_OF.get(role, ()), version.application.plan_documents.filter(document=file.document)
    was_out = not rows.filter(version=version).exists()
    for holder in holders_from(version):
        held_rows = list(rows.filter(version=holder))
        if not (held_rows or was_out):
            continue
        for missing in set(roles) - {row.role for row in held_rows}:
            duplicate(held_rows[0] if held_rows else file.row, version=holder, item=missing.value)
        rows.filter(pk__in=[row.pk for row in held_rows if row.role not in roles]).delete()
