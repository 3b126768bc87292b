"""Staff's word on which sheets are stamped, asked wherever a plan is approved."""

from collections.abc import Collection, Iterator
from typing import Any

from django import forms
from django.forms.boundfield import BoundWidget

from casework.acts.forms import ActForm
from casework.documents.sheets import SheetSet, why_unreadable
from casework.exceptions import Refused
from casework.forms import checkboxes, set_choices
from permits.applications.models import Application
from permits.plans.models import PlanVersion
from permits.plans.papers import holders_from
from permits.plans.queries import latest_version
from permits.plans.required_documents import FileRole
from permits.plans.stale_sheets import doubts_about
from permits.plans.submittal import PlanSheet, Submittal, submittal_of


class SheetsForm(ActForm[Application]):
    """A form that shows the sheets to be stamped. With nothing ticked, they are stamped as shown."""

    leave_out = checkboxes("Sheets to leave out of the approved set", required=False)
    put_in = checkboxes("Replaced or left-out sheets to stamp all the same", required=False)
    sheets_shown = forms.CharField(widget=forms.HiddenInput, required=False)

    def version_to_stamp(self) -> PlanVersion:
        return latest_version(self.subject)

    def prepare(self) -> None:
        super().prepare()
        self.stamped_version = self.version_to_stamp()
        self.submittal = submittal_of(self.stamped_version)
        self.initial["sheets_shown"] = self.submittal.digest
        self.sheets_job = self.submittal.reading()  # which never holds up a decision
        for name, sheets in (("leave_out", self.submittal.current), ("put_in", self.submittal.set_aside)):
            set_choices(self, name, [(sheet.on.key, f"{sheet}, in {sheet.on.document}") for sheet in sheets])

    def clean(self) -> dict[str, Any]:
        self.cleaned_data.pop("sheets_shown", None)
        return super().clean()

    def guard(self, subject: Application) -> None:
        super().guard(subject)
        now = submittal_of(self.stamped_version).digest
        is_same_version = self.data.get("version", "") in ("", str(self.stamped_version.number))
        # The act refuses a new version anyway.
        if is_same_version and self.data.get("sheets_shown", "") not in ("", now):
            self.revise(sheets_shown=now)
            raise Refused(
                "The plan's drawings changed while you were working. Look at the sheets again below."
            )

    def current_sheets(self) -> list[tuple[PlanSheet, BoundWidget]]:
        return list(zip(self.submittal.current, self["leave_out"], strict=True))

    def sheets_set_aside(self) -> list[tuple[PlanSheet, BoundWidget]]:
        return list(zip(self.submittal.set_aside, self["put_in"], strict=True))

    def sheet_cautions(self) -> list[str]:
        return list(_cautions(self.submittal))

    def plain_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in ("leave_out", "put_in")]


def _cautions(submittal: Submittal) -> Iterator[str]:
    for file in submittal.with_role(FileRole.DRAWINGS):
        if not file.document.has_sheets or why_unreadable(file.document):
            yield f"{file.document} cannot be stamped. {SheetSet(file.document).problem}"
    yield from doubts_about(submittal)
    unnamed = [sheet for sheet in submittal.current if not sheet.name and sheet.on.sheet.is_read]
    if unnamed and len({sheet.file.row.came_with_id for sheet in submittal.current}) > 1:
        yield "Some sheets have no name that the portal can read. Check that no earlier issue is among them."


def save_sheet_choices(version: PlanVersion, leave_out: Collection[str], put_in: Collection[str]) -> str:
    """Keep the choices, for this version and those built on it. Return them as lines for an event."""
    submittal, lines = submittal_of(version), []
    holders = {holder and holder.pk for holder in holders_from(version)} if leave_out or put_in else set()
    for keys, stamp in ((leave_out, False), (put_in, True)):
        for key in keys:
            if (sheet := submittal.sheet(key)) is None:
                raise Refused("The plan's files changed while you were working. Look at the sheets again.")
            choice = {str(sheet.on.sheet.number): {"stamp": stamp, "rival": sheet.rival}}
            rows = version.application.plan_documents.filter(document=sheet.on.document)
            for row in (row for row in rows if row.version_id in holders):
                row.sheet_choices |= choice
                row.save(update_fields=["sheet_choices"])
            lines.append(
                f"\n{'Put in' if stamp else 'Left out of'} the set: {sheet}, in {sheet.on.document}."
            )
    return "".join(lines)
