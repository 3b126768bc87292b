"""A sample project after its approval: built, inspected, signed off and maintained."""

from datetime import date, time, timedelta
from decimal import Decimal
from io import BytesIO
from typing import Any, Self

from django.core.files.base import ContentFile
from PIL import Image, ImageDraw

from casework.cases.models import Document
from casework.documents.photographs import store_photograph
from casework.localtime import today
from ordinance.names import NAMES
from permits.construction.acts import log, notices
from permits.decisions.acts.decisions import approve
from permits.guarantees.acts.posting import post_guarantee, set_guarantee
from permits.inspections.acts import sign_off
from permits.inspections.acts.corrective_actions import close_correction
from permits.inspections.acts.record_inspection import record_inspection
from permits.inspections.checklists import ChecklistAnswer, checklist_for
from permits.inspections.models import Inspection, open_actions
from permits.maintenance.acts import drafting, practices, recording
from permits.maintenance.forms.agreement import MONITORING, SHORT_TERM
from somerset.demo.story import Story, sample_file

TERMS: dict[str, Any] = {
    "owner": "Sample landowner company",
    "owner_signer": "Sample signer",
    "party": "Sample maintainer company",
    "party_address": f"1 Sample Street\n{NAMES.last_address_line}",
    "party_email": "maintainer@example.org",
    "short_term": SHORT_TERM,
    "monitoring": MONITORING,
    "report_months": 12,
    "drafted_by": NAMES.village,
}


def sample_photograph() -> Document:
    image = Image.new("RGB", (640, 480), "#d9e8f6")
    ImageDraw.Draw(image).text((320, 240), "Sample photograph", "#162e51", anchor="mm", font_size=48)
    image.save(saved := BytesIO(), "JPEG")
    return store_photograph(ContentFile(saved.getvalue(), "Sample photograph.jpg"))


class SiteStory(Story):
    """A `Story` that goes on from the permit, through construction to maintenance."""

    def permit(self, **conditions: Any) -> Self:
        approve(self.application, self.inspector, version=self.version, **conditions)
        return self.post_letters()

    def guarantee(
        self, construction: str = "8000", yearly: str = "400", expires_on: date | None = None
    ) -> Self:
        set_guarantee(
            self.application,
            self.inspector,
            construction=Decimal(construction),
            yearly=Decimal(yearly),
            years=5,
        )
        kind = "letter_of_credit" if expires_on else "cash"
        amounts: dict[str, Any] = {"construction": Decimal(construction), "maintenance": 5 * Decimal(yearly)}
        post_guarantee(
            self.application,
            self.clerk,
            kind=kind,
            issuer="Sample Bank",
            on=today(),
            expires_on=expires_on,
            confirmed=True,
            **amounts,
        )
        return self

    def draft_agreement(self, **terms: Any) -> Self:
        practices.start_inventory(self.application, self.applicant)
        self.application.practices.filter(location="").update(location="North of the parking lot")
        drafting.draft_agreement(self.application, self.applicant, **TERMS | terms)
        return self

    def record_agreement(self, *, easements: bool = True) -> Self:
        """Record that the agreement was signed and recorded, with its easements unless told otherwise."""
        recording.record_signing(self.application, self.clerk, signed_on=today())
        return self.record_the_rest(None if easements else 1)

    def record_the_rest(self, most: int | None = None) -> Self:
        """Record the agreement and easements that are not yet recorded, or those among the first `most`."""
        rows = self.application.recordings.order_by("easement")[:most]
        for number, row in enumerate(rows, 1001):
            if not row.recorded_on:
                recording.record_recording(
                    self.application,
                    self.clerk,
                    recording=row,
                    document_number=f"SAMPLE-{number}",
                    recorded_on=today(),
                )
        return self

    def begin_work(self, on: date | None = None) -> Self:
        notices.notify_start(self.application, self.applicant, start_on=on or today())
        return self

    def log(self, at: time = time(9), **entry: Any) -> Self:
        usual: dict[str, Any] = {
            "on": today(),
            "inspector": "Sample foreman",
            "phase": "Grading",
            "findings": "All controls are sound.",
        }
        log.add_log_entry(self.application, self.applicant, at=at, **usual | entry)
        return self

    def inspect(self, kind: str, fault: str = "", **details: Any) -> Inspection:
        """Record an inspection that passes, or that requires `fault` as a corrective action."""
        lines = [ChecklistAnswer(what, "ok") for what in checklist_for(self.application)]
        if fault:
            lines[0] = lines[0]._replace(answer="correct", note=fault)
        usual: dict[str, Any] = {"done_on": today(), "correct_by": today() + timedelta(days=14)}
        return record_inspection(
            self.application, self.inspector, kind=kind, checklist=lines, **usual | details
        )

    def close_corrections(self) -> Self:
        for action in open_actions(self.application):
            close_correction(
                self.application, self.inspector, action=action, outcome="closed", note="Seen on site."
            )
        return self

    def complete(self) -> Self:
        notices.notify_completion(self.application, self.applicant, completed_on=today())
        document = sample_file("as-built plans")
        sign_off.submit_as_built(
            self.application,
            self.applicant,
            document=document,
            engineer_name="Sample project engineer",
            license_number="E-99999",
        )
        return self

    def sign_off(self) -> Self:
        self.inspect("final")
        sign_off.give_final_notice(self.application, self.engineer)
        return self.post_letters()
