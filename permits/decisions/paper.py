"""A decision or request that the Building Inspector gave on paper, outside the portal."""

from datetime import date

from permits.applications.life import LIFE
from permits.applications.models import Application, State
from permits.decisions.deemed import void_if_before
from permits.decisions.models import Decision
from permits.decisions.permit import begin_permit
from permits.review.clocks import set_clocks
from somerset.core.accounts.models import Role
from somerset.core.cases.acts import ActForm, act
from somerset.core.cases.models import Document
from somerset.core.cases.record import Step
from somerset.core.cases.uploads import UploadField
from somerset.core.forms import PastDayField, ProseField, radios
from somerset.core.notices.outbox import notify_parties
from somerset.core.pages import Refused
from somerset.core.words import day

GIVEN = {
    "request_information": "A request for information",
    "approve": "An approval, with the permit still to come",
    "issue_permit": "A permit",
    "disapprove": "A disapproval",
}


class PaperDecisionForm(ActForm):
    given = radios("What was the applicant given?", list(GIVEN.items()))
    given_on = PastDayField("Day it was mailed or handed over", initial=None)
    evidence = UploadField("Scan of the letter")
    text = ProseField("Its reasons, conditions or questions")


@act(
    "Record a decision or request given on paper",
    by=(Role.INSPECTOR,),
    cites="15-8-8(c)",
    form=PaperDecisionForm,
    place="more",
)
def record_paper_decision(
    step: Step, application: Application, *, given: str, given_on: date, evidence: Document, text: str
) -> None:
    """Use this only for a letter that has already gone out. It takes effect on its true date. If it went out
    in time, it voids a deemed approval that the portal recorded without knowing of it."""
    earliest = max(
        [
            application.complete_on or date.min,
            *application.submittals.values_list("received_on", flat=True),
            *application.requests.values_list("sent_on", flat=True),
        ]
    )
    if given_on < earliest:
        raise Refused(
            f"Enter {day(earliest)} or a later day. It cannot come before the last step of the review.",
            "given_on",
        )
    what = f"{GIVEN[given].partition(',')[0]} was given to the applicant on paper"
    if application.state == State.DEEMED_APPROVED:
        void_if_before(step, application, given_on, what, "given_on")
    LIFE.move(application, "approve" if given == "issue_permit" else given)
    if given == "request_information":
        application.requests.create(sent_on=given_on, text=text)
    else:
        approved = given != "disapprove"
        decision = application.decisions.create(
            version=application.versions.latest("number"),
            outcome=Decision.Outcome.APPROVED if approved else Decision.Outcome.DISAPPROVED,
            decided_on=given_on,
            by=step.by,
            reasons="" if approved else text,
            special_conditions=[text] if approved else [],
        )
        if given == "issue_permit":
            LIFE.move(application, given)
            begin_permit(step, application, decision, given_on)
    set_clocks(step, application)
    step.attach(evidence, GIVEN[given])
    step.record(f"{what} on {day(given_on)}.\n{text}", on=given_on)
    notify_parties(
        step.case, "The record was brought up to date", f"{what} on {day(given_on)}. The portal now shows it."
    )
