"""A decision or request that the Building Inspector gave on paper, outside the portal."""

from datetime import date

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Document
from casework.exceptions import Refused
from casework.letters.facts import AN_EVENT
from casework.letters.outbox import notify_parties
from casework.words import day
from ordinance.names import section
from permits.applications.completeness import recompute_state
from permits.applications.models import Application, State
from permits.applications.state_machine import STATE_MACHINE
from permits.decisions.deemed import refuse_if_late, void_if_before
from permits.decisions.forms import PaperDecisionForm
from permits.decisions.models import Decision
from permits.decisions.periods import version_on
from permits.decisions.permit import A_DECISION, begin_permit, carry_over_progress
from permits.decisions.queries import PAPER_DECISIONS, earliest_decision_day, possible_paper_decisions
from permits.maintenance.renewal import conditions_set_on_appeal, put_away_copied_agreement
from permits.plans.versions import determinations_in_force
from standards.village import DeterminationKind


def _decide(ctx: ActContext, application: Application, given: str, given_on: date, text: str) -> None:
    """Record a decision or permit that was given on paper. A permit implies an approval, if there is none
    yet."""
    if application.state != State.APPROVED:
        approved = given != "disapprove"
        STATE_MACHINE.move(application, "approve" if approved else given)
        application.decisions.create(
            version=version_on(application, given_on),
            outcome=Decision.Outcome.APPROVED if approved else Decision.Outcome.DISAPPROVED,
            decided_on=given_on,
            by=ctx.by,
            on_paper=True,
            reasons="" if approved else text,
            special_conditions=[text, *conditions_set_on_appeal(application)] if approved else [],
        )
    if given == "issue_permit":
        STATE_MACHINE.move(application, given)
        begin_permit(ctx, application, application.decisions.latest("id"), given_on, on_paper=True)


def _terms_set_on_appeal(application: Application) -> list[str]:
    """Return the variances and conditions that bind a paper approval, whether or not its letter has them."""
    variances = determinations_in_force(application).filter(kind=DeterminationKind.VARIANCE)
    terms = [*map(str, variances), *conditions_set_on_appeal(application)]
    return ["What was decided on review, on appeal or with a variance applies too:", *terms] if terms else []


@act(
    "Record a decision or request given on paper",
    on=Application,
    by=(Role.INSPECTOR,),
    cites=section("8(c)"),
    form=PaperDecisionForm,
    place="more",
    tab="permit",
    undo=struck(f"{A_DECISION} requests", then=put_away_copied_agreement, corrected_by="correct_date"),
)
def record_paper_decision(
    ctx: ActContext, application: Application, *, given: str, given_on: date, evidence: Document, text: str
) -> None:
    """Use this only for a letter that has already gone out. It takes effect on its true date. If it went out
    in time, it voids a deemed approval that the portal recorded without knowing of it."""
    if given not in possible_paper_decisions(application):
        raise Refused("That cannot have been given while the case stands as it does.", "given")
    if given_on < (earliest := earliest_decision_day(application, permit=given == "issue_permit")):
        raise Refused(
            f"Enter {day(earliest)} or a later day. Nothing could be given before then.", "given_on"
        )
    deemed_permit = application.permit
    what = f"{PAPER_DECISIONS[given].partition(',')[0]} was given to the applicant on paper"
    if given == "request_information":
        if application.state == State.DEEMED_APPROVED:
            refuse_if_late(application, given_on, "given_on")
        application.requests.create(sent_on=given_on, text=text, on_paper=True)
        recompute_state(ctx, application, f"{what} on {day(given_on)}.")
    else:
        if application.state == State.DEEMED_APPROVED:
            void_if_before(ctx, application, given_on, what, "given_on")
        _decide(ctx, application, given, given_on, text)
        if deemed_permit and (permit := application.permit):
            carry_over_progress(ctx, permit, deemed_permit)
    ctx.attach(evidence, PAPER_DECISIONS[given])
    ctx.record(f"{what} on {day(given_on)}.\n{text}", on=given_on)
    lines = [f"{what} on {day(given_on)}. The portal now shows it."]
    if given in ("approve", "issue_permit"):
        lines += _terms_set_on_appeal(application)
    notify_parties(ctx.case, "The record was brought up to date", "\n".join(lines), tells=AN_EVENT)
