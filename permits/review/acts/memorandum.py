"""The Village Engineer's review memorandum: findings, notes and charts, frozen as a letter."""

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Audience
from casework.exceptions import Refused
from casework.letters.issuing import issue_letter
from ordinance.names import NAMES
from permits.applications.models import Application
from permits.plans.hydrology.report import report
from permits.review import checklist
from permits.review.acts.comments import files_of_unsent_comments, refuse_if_sent_again, send_comments
from permits.review.acts.findings import ENGINEER, REVIEW_CITATION, review_page
from permits.review.design import design_review
from permits.review.findings import claims_in_doubt, count_verdicts, reviewed_findings
from permits.review.forms.findings import MemorandumForm
from permits.review.limits import limits_for
from permits.review.queries import unchanged_plan, visible_comments
from standards.design.state.comparison import compare_with_the_state
from standards.validation import validate_plan

MOST_PRINTED = 100  # rows of one table: a plan at the size limit would otherwise run to hundreds of pages
MOST_PRACTICES_PRINTED = 30


@act(
    "Write the review memorandum",
    on=Application,
    by=ENGINEER,
    cites=REVIEW_CITATION,
    form=MemorandumForm,
    place="",
    tab="plan",
    then=review_page,
    undo=struck(
        "comments comments__replies",
        also=files_of_unsent_comments,
        first=refuse_if_sent_again,
        corrected_by="write_memorandum",
    ),
)
def write_memorandum(
    ctx: ActContext, application: Application, *, version: int, notes: str = "", shared: bool = False
) -> None:
    """This makes a PDF of the review as it stands: your notes, the findings, the design checks, the
    checklist, your comments and the recomputed hydrology.
    It goes on the case and never changes. You can write another later."""
    plan, findings = unchanged_plan(application, version), reviewed_findings(application)
    if (run := plan.recomputation) and run.hydrology is None:
        raise Refused("The hydrology is still being recomputed. Try again in a minute.")
    comments = send_comments(ctx, application) if shared else visible_comments(application, {Role.ENGINEER})
    context = {
        "plan": plan,
        "notes": notes,
        "recommendation": plan.recommendations.last(),
        "findings": findings,
        "claims_in_doubt": claims_in_doubt(findings),
        "tally": count_verdicts(findings),
        "noted": [reviewed for reviewed in findings if reviewed.needs_a_person or reviewed.is_ruled_on],
        "settled": [
            reviewed for reviewed in findings if not (reviewed.needs_a_person or reviewed.is_ruled_on)
        ],
        "checklist": checklist.clauses_of(application).values(),
        "design": design_review(application),
        "state": plan.data
        and compare_with_the_state(
            validate_plan(plan.data),
            run.hydrology if run else None,
            application.case.edition,
            limits_for(application),
        ),
        "most_practices": MOST_PRACTICES_PRINTED,
        "comments": comments,
        "hydrology": plan.data and report(validate_plan(plan.data), run, application.case.edition),
        "most": MOST_PRINTED,
    }
    issue_letter(
        ctx,
        "memorandum",
        f"Review memorandum on plan version {plan.number}",
        template="permits/review/letters/memorandum.html",
        announcement=f"The {NAMES.engineer} has shared a review of your plan. It is not a decision.",
        context=context,
        signed_as=Role.ENGINEER.label,
        appealable=False,
        audience=Audience.RECORD if shared else Audience.OFFICE,
    )
