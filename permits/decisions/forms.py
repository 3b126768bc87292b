"""Forms for deciding an application, and for what must come before its permit."""

from functools import cached_property

from casework.acts.forms import ActForm
from casework.documents.uploads import UploadField
from casework.forms import LinesField, PastDayField, ProseField, checkboxes, public, radios, set_choices
from ordinance.names import section
from permits.applications.models import Application
from permits.decisions.models import Prerequisite
from permits.decisions.queries import PAPER_DECISIONS, possible_paper_decisions
from permits.fees.ledger import owes_for_returned_check
from permits.plans.forms.sheet_choices import SheetsForm
from permits.review.findings import Point, barring_points, reviewed_findings
from permits.review.forms.findings import PointsForm, VersionForm
from standards.findings import Status

NOT_OFFERED = (Prerequisite.Kind.OTHER, Prerequisite.Kind.ENTRY)


class PrerequisitesForm(ActForm[Application]):
    before_issue = checkboxes(
        "What must come before the permit is issued?",
        [(kind.value, kind.label) for kind in Prerequisite.Kind if kind not in NOT_OFFERED],
        required=False,
    )
    others_before_issue = public(
        LinesField("Anything else that must come first", help_text="One on each line.")
    )


class ApprovalForm(SheetsForm, VersionForm, PrerequisitesForm):
    template = "permits/review/approval_form.html"
    button = "Approve and send the letter"
    ground = public(
        ProseField("Your ground for approving anyway", help_text="It goes on the record and in the letter.")
    )
    special_conditions = public(
        LinesField(
            "Special conditions",
            wording="condition",
            help_text=f"One on each line. The 17 standard conditions of {section('8(d)')} are always "
            "included.",
        )
    )
    notices = public(
        LinesField(
            "Steps of the work that you must be told of",
            help_text="One on each line, such as: excavating the basin. The permittee must tell you 2 "
            "business days ahead.",
        )
    )
    field_order = ["ground", "special_conditions", "notices"]

    def prepare(self) -> None:
        super().prepare()
        self.initial["special_conditions"] = self.recommended("approve_with_conditions")
        self.approves_over = barring_points(self.subject)
        if not self.approves_over:
            del self.fields["ground"]


class DisapprovalForm(PointsForm):
    button = "Disapprove and send the letter"
    sends_comments = True
    reasons = public(
        ProseField(
            "Other reasons",
            wording="finding",
            required=False,
            help_text=f"The letter must give every reason in detail ({section('8(c)(4)')}).",
        )
    )

    def prepare(self) -> None:
        super().prepare()
        self.initial["reasons"] = self.recommended("disapprove")
        if owes_for_returned_check(self.subject):
            unpaid = f"The application fee is unpaid, because a payment was returned ({section('8(b)(2)')})."
            self.initial["reasons"] = f"{self.initial['reasons']}\n\n{unpaid}".strip()

    def ticks_by_default(self, key: str, point: Point) -> bool:
        """Tick only what bars approval. What nobody has judged yet is no reason to disapprove."""
        return point.bars_approval and key not in self.unjudged

    @cached_property
    def unjudged(self) -> set[str]:
        return {
            reviewed.key for reviewed in reviewed_findings(self.subject) if reviewed.status is Status.REVIEW
        }


class PrerequisiteMetForm(ActForm[Application]):
    button = "Record it"
    outcome = radios(
        "What happened?", [("met", "It is done"), ("waived", "It is no longer required")], initial="met"
    )
    note = ProseField(
        "Details", rows=2, help_text="Such as the instrument, the recording number or the reason."
    )
    met_on = PastDayField("Day")
    evidence = UploadField("Copy", required=False)

    def prepare(self) -> None:
        prerequisite = self.pick(self.subject.prerequisites.filter(met_on=None))
        self.about, self.chosen = str(prerequisite), {"prerequisite": prerequisite}


class PaperDecisionForm(ActForm[Application]):
    given = radios("What was the applicant given?", ())
    given_on = PastDayField("Day it was mailed or handed over", initial=None)
    evidence = UploadField("Scan of the letter")
    text = public(ProseField("Its reasons, conditions or questions"))

    def prepare(self) -> None:
        set_choices(
            self,
            "given",
            [(given, PAPER_DECISIONS[given]) for given in possible_paper_decisions(self.subject)],
        )
