"""A written decision takes effect by itself on the case that it decides."""

from typing import Any

from appeals.clocks import CARRY_OUT
from appeals.models import Appeal, Outcome
from enforcement.models import Order, Violation
from enforcement.orders import retract
from permits.applicability.kind import LIFE as DETERMINATION_LIFE
from permits.applicability.models import ApplicabilityRequest
from permits.applications.models import Application, State
from permits.decisions import overruling
from somerset.core.accounts.models import Role
from somerset.core.cases.linked import reaching
from somerset.core.cases.record import Step
from somerset.core.notices.letters import void_letters
from somerset.core.notices.outbox import notify_staff

REOPENED = "The application is under review again. A decision is due in 30 business days."


def _on_application(step: Step, appeal: Appeal, application: Application) -> str:
    disapproved = application.state == State.DISAPPROVED
    if appeal.outcome == Outcome.GRANT:
        if appeal.rule:
            overruling.grant_variance(
                step,
                application,
                rule=appeal.rule,
                subject=appeal.finding_subject,
                reason=f"{appeal.case.number}: {appeal.relief}",
                conditions=appeal.conditions,
            )
        else:
            overruling.add_conditions(application, appeal.conditions)
        if disapproved:
            overruling.remand(step, application)
        return (
            appeal.rule
            and f"The variance now shows on the finding that it covers. {REOPENED * disapproved}".strip()
        )
    if (
        appeal.decision is None
        or appeal.decision != application.decision
        or application.state == State.WITHDRAWN
    ):
        return ""
    if appeal.outcome == Outcome.REMAND:
        overruling.remand(step, application)
        return REOPENED
    if appeal.outcome == Outcome.MODIFY and not disapproved:
        overruling.add_conditions(application, appeal.conditions)
        return "These conditions are now part of the approval."
    overruling.reverse_decision(step, application, appeal.reasons, appeal.conditions)
    if disapproved:
        return (
            "The application is approved. No work may start until the Building Inspector issues the permit."
        )
    return "The approval and any permit are void, and the application is disapproved."


def _on_violation(step: Step, appeal: Appeal, violation: Violation) -> str:
    order = violation.in_force.filter(letter=appeal.letter).first()
    if order is None or appeal.outcome != Outcome.REVERSE:
        return ""
    text = retract(
        step,
        violation,
        order,
        "the Building Inspector" if appeal.kind == Appeal.Kind.REVIEW else "the Plan Commission",
        step.today,
    )
    if (
        order.kind in (Order.Kind.SUSPENSION, Order.Kind.REVOCATION)
        and violation.application
        and (permit := violation.application.permit)
    ):
        text += (
            " Another order still restrains the permit."
            if permit.restraint
            else " The permit is restored, with its old last day."
        )
    return text


def _on_determination(step: Step, appeal: Appeal, asked: ApplicabilityRequest) -> str:
    if not appeal.letter or appeal.letter.voided_on or appeal.outcome == Outcome.MODIFY:
        return ""
    void_letters(step, pk=appeal.letter.pk)
    if appeal.outcome == Outcome.REMAND:
        DETERMINATION_LIFE.move(asked, "remand")
        return "The Building Inspector will make the determination again."
    asked.finding = asked.Finding.NO_CHANGE if asked.needs_permit else asked.Finding.CHANGES_RUNOFF
    asked.reasons, asked.determined_on = appeal.reasons, step.today
    asked.save()
    return "A permit is needed." if asked.needs_permit else "No permit is needed."


EFFECTS: dict[str, Any] = {
    "application": _on_application,
    "violation": _on_violation,
    "applicability": _on_determination,
}


def take_effect(step: Step, appeal: Appeal) -> str:
    """Returns what follows, in words. What the portal cannot do itself becomes the Building Inspector's
    duty."""
    if appeal.outcome in (Outcome.AFFIRM, Outcome.DENY):
        return "Nothing changes."
    with reaching(step, appeal.source) as (there, subject):
        done: str = EFFECTS[there.case.kind](there, appeal, subject) if there.case.kind in EFFECTS else ""
        text = done or "The Building Inspector will carry this out."
        there.record(f"{step.case.number}: {text}")
        notify_staff(
            there.case, [Role.INSPECTOR], f"{appeal.get_outcome_display()} in {step.case.number}", text
        )
    if not done:
        CARRY_OUT.start(step.case, step.today, "it was decided")
    return text
