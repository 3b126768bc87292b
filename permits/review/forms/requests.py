"""Forms for requesting information, and for sending an answer or a revision."""

from typing import Any

from casework.acts.forms import AsShownForm, digest_of
from casework.forms import PastDayField, ProseField
from permits.applications.models import Application
from permits.plans.forms.paper import PapersField, PapersForm
from permits.plans.models import PlanVersion
from permits.plans.versions import (
    differences,
    preview,
    working_copy_in_brief,
    working_documents,
)
from permits.review.findings import findings_without_notes, needing_a_person
from permits.review.forms.findings import PointsForm
from permits.review.queries import draft_answers, latest_plan


class PaperVersionForm(PapersForm):
    """The form for papers that make a new plan version."""

    received_on = PastDayField("Day it arrived")
    note = ProseField("What does it change?", rows=2, required=False)
    scan = PapersField()

    def builds_on(self) -> PlanVersion | None:
        return self.subject.plan_to_build_on


class InformationRequestForm(PointsForm):
    button = "Send the request"
    sends_comments = True
    text = ProseField("Anything else that you need", required=False)

    def prepare(self) -> None:
        super().prepare()
        self.initial["text"] = self.recommended("request_information")


class SendWorkingCopyForm(AsShownForm[Application]):
    """The page on which the applicant checks their working copy, and sends it."""

    template = "permits/plans/send.html"
    note = ProseField(
        "Cover note",
        required=False,
        help_text="Say what changed, and answer anything that is not a numbered comment.",
    )

    def shown(self) -> dict[str, str]:
        answers = list(draft_answers(self.subject).values_list("comment", "text", "document"))
        return working_copy_in_brief(self.subject) | {"The answers to comments": digest_of(answers)}

    def review(self) -> dict[str, Any]:
        """Return what the page shows: the changes, the answers to comments, and the findings that need
        attention."""
        application, findings = self.subject, preview(self.subject, self.subject.working_data)
        open_comments = application.comments.filter(closed_on=None).exclude(sent_on=None)
        drafts = draft_answers(application).select_related("comment", "by")
        last = application.approved_plan or latest_plan(application)
        return {
            "last": last,
            "changes": differences(last, application.working_data, working_documents(application), findings),
            "answers": drafts.order_by("comment__number", "id"),
            "unanswered": open_comments.exclude(replies__in=drafts),
            "attention": needing_a_person(findings_without_notes(application, findings)),
        }
