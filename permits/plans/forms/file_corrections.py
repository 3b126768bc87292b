"""The forms that correct a version's files, and choose which of its sheets are stamped."""

from typing import Any

from django import forms

from casework.forms import ProseField
from casework.words import day
from permits.plans.approved_set import current_set, plan_in_force
from permits.plans.forms.paper import PapersForm
from permits.plans.forms.sheet_choices import SheetsForm
from permits.plans.models import ApprovedSet, PlanVersion
from permits.plans.papers import ROLES_IN_WORDS
from permits.plans.queries import files_up_to
from permits.plans.required_documents import ROLES_OF, FileRole
from permits.plans.submittal import PlanFile, submittal_of

OUT = "out"


class ChooseSheetsForm(SheetsForm):
    template = "permits/plans/sheets/choose.html"
    button = "These are the sheets"

    def version_to_stamp(self) -> PlanVersion:
        return plan_in_force(self.subject)

    def stamped_set(self) -> ApprovedSet | None:
        return current_set(self.subject)


def _role_of(file: PlanFile | None) -> str:
    """Return the answer that stands for the file's roles. Drawings and a report outweigh the others."""
    if file is None:
        return OUT
    held = set(file.roles)
    answers = [answer for answer, roles in ROLES_OF.items() if set(roles) <= held]
    return max(answers, key=lambda answer: (len(ROLES_OF[answer]), FileRole.DRAWINGS in ROLES_OF[answer]))


class CorrectFilesForm(PapersForm):
    button = "Save the correction"
    reason = ProseField("Why is it corrected?", rows=2)

    def builds_on(self) -> PlanVersion:
        """Return the version that `item` names, which is the latest or the one that was approved."""
        latest, in_force = self.subject.plan_to_build_on, plan_in_force(self.subject)
        return latest if latest and self.subject.permit and self.item != str(in_force.number) else in_force

    def prepare(self) -> None:
        version = self.builds_on()
        self.about = f"{version}, which arrived on {day(version.received_on)}."
        self.held = {file.document: file for file in submittal_of(version).files}
        self.listed = {f"role_{file.document.pk}": file for file in files_up_to(version)}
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
