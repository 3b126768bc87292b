"""Putting right what a plan's files are, and which of their sheets are stamped."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django import forms

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import corrected
from casework.acts.wrapper import act
from casework.append_only import duplicate
from casework.forms import ProseField
from casework.pages import Refused
from casework.words import day
from permits.applications.models import Application
from permits.plans.approved_set import approval_of, current_set, plan_in_force
from permits.plans.forms.paper import PapersForm
from permits.plans.forms.sheet_choices import SheetsForm, save_sheet_choices
from permits.plans.items import ROLES_OF, FileRole
from permits.plans.models import ApprovedSet, PlanVersion
from permits.plans.papers import ROLES_IN_WORDS, Paper, add_papers, holders_from, listed_papers
from permits.plans.submittal import PlanFile, Submittal, submittal_of

CITES = "15-8-8(c)(7)"
OUT = "out"


class ChooseSheetsForm(SheetsForm):
    template = "permits/plans/sheets/choose.html"
    button = "These are the sheets"

    def version_to_stamp(self) -> PlanVersion:
        return plan_in_force(self.subject)

    def stamped_set(self) -> ApprovedSet | None:
        return current_set(self.subject)


def _has_drawings_or_a_set(application: Application) -> bool:
    return bool(current_set(application) or submittal_of(plan_in_force(application)).drawings)


@act(
    "Choose the sheets to stamp",
    on=Application,
    by=(Role.INSPECTOR, Role.ENGINEER),
    cites="15-8-8(d)(13)",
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


def _role_of(file: PlanFile | None) -> str:
    """Return the answer that stands for the file's roles. Drawings and a report outweigh the others."""
    if file is None:
        return OUT
    held = set(file.roles)
    answers = [answer for answer, roles in ROLES_OF.items() if set(roles) <= held]
    return max(answers, key=lambda answer: (len(ROLES_OF[answer]), FileRole.DRAWINGS in ROLES_OF[answer]))


def _files_up_to(version: PlanVersion) -> list[PlanFile]:
    """Return every file that this version or an earlier one has had."""
    rows = version.application.plan_documents.filter(version__number__lte=version.number)
    return Submittal(rows.in_order_of_arrival()).files


class CorrectFilesForm(PapersForm):
    button = "Save the correction"
    reason = ProseField("Why is it corrected?", rows=2)

    def builds_on(self) -> PlanVersion:
        """Return the version that `item` names, which is the latest or the one that was approved."""
        latest, in_force = self.subject.plan_to_build_on, plan_in_force(self.subject)
        return in_force if self.item == str(in_force.number) or not self.subject.permit else latest

    def prepare(self) -> None:
        version = self.builds_on()
        self.about = f"{version}, which arrived on {day(version.received_on)}."
        self.held = {file.document: file for file in submittal_of(version).files}
        self.listed = {f"role_{file.document.pk}": file for file in _files_up_to(version)}
        choices = [*ROLES_IN_WORDS.items(), (OUT, "Not part of this version")]
        for name, file in self.listed.items():
            self.fields[name] = forms.ChoiceField(
                label=f"{file.document} ({file.arrival})",
                choices=choices,
                initial=_role_of(self.held.get(file.document)),
            )
        self.order_fields([*self.listed, "reason"])
        self.fields["scan"].label = "Files that came with it, and were left out"
        if not (version.on_paper or self.subject.on_paper):
            self.fields["scan"].help_text += " Anything that came later is an answer or a revision instead."
        super().prepare()

    def clean(self) -> dict[str, Any]:
        answers = {name: self.cleaned_data.pop(name, "") for name in self.listed}
        relabeled = {
            self.listed[name].document.pk: role
            for name, role in answers.items()
            if role and role != self.fields[name].initial
        }
        return super().clean() | {"relabeled": relabeled, "version": self.builds_on()}


@act(
    "Correct the plan's files",
    on=Application,
    by=(*COUNTER, Role.ENGINEER),
    cites=CITES,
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
    before, files = submittal_of(version).digest, {file.document.pk: file for file in _files_up_to(version)}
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
        own = list(rows.filter(version=holder))
        if not (own or was_out):
            continue
        for missing in set(roles) - {row.role for row in own}:
            duplicate(own[0] if own else file.row, version=holder, item=missing.value)
        rows.filter(pk__in=[row.pk for row in own if row.role not in roles]).delete()
