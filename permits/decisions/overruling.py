"""What enforcement and appeals may do to an application or its permit. Each runs on the locked case."""

from collections.abc import Sequence
from datetime import date

from permits.applications.completeness import recount
from permits.applications.life import LIFE
from permits.applications.models import Application, State
from permits.construction.log_clocks import set_log_clocks
from permits.decisions import prerequisites
from permits.decisions.deemed import set_aside
from permits.decisions.models import Decision, Prerequisite
from permits.guarantees.ledger import shortfall
from permits.guarantees.statements import set_guarantee_clocks
from permits.inspections.clocks import set_sign_off_clocks
from permits.plans.versions import check
from somerset.core.cases.record import Step
from standards.village import Kind

DECISION_LETTERS = ("approval", "permit", "deemed_approval", "disapproval")


def restrain(step: Step, application: Application, **since: date | None) -> None:
    """Set the days of the suspension, revocation and stop order in force. The 180 days run on regardless."""
    application.restraints = {name: on.isoformat() for name, on in since.items() if on}
    application.save(update_fields=["restraints"])
    application.permits.filter(voided_on=None).update(**since)
    set_log_clocks(step, application)
    set_sign_off_clocks(step, application)


def _set_aside(step: Step, application: Application) -> None:
    set_aside(step, application, DECISION_LETTERS)
    set_guarantee_clocks(step, application)


def reverse_decision(
    step: Step, application: Application, reasons: str, conditions: Sequence[str] = ()
) -> Decision:
    """A reversed disapproval is an approval that awaits issue. A reversed approval is a disapproval."""
    was, approved = application.decisions.latest("id"), application.state == State.DISAPPROVED
    LIFE.move(application, "reverse_disapproval" if approved else "reverse_approval")
    _set_aside(step, application)
    # An approval that comes back, after a review reversed it, comes back with its conditions.
    restored = application.decisions.filter(pk__lt=was.pk).last() if was.on_appeal else None
    every = [*(restored.special_conditions if restored else ()), *conditions, *application.appeal_conditions]
    decision = application.decisions.create(
        version=was.version,
        outcome=Decision.Outcome.APPROVED if approved else Decision.Outcome.DISAPPROVED,
        decided_on=step.today,
        by=step.by,
        on_appeal=True,
        reasons=reasons,
        special_conditions=list(dict.fromkeys(every)) if approved else [],
    )
    if approved and shortfall(application):
        prerequisites.require(application, Prerequisite.Kind.GUARANTEE)
    return decision


def remand(step: Step, application: Application) -> None:
    """A new 90 business days start today, with the decision due in 30."""
    LIFE.move(application, "remand")
    _set_aside(step, application)
    application.requests.update(lapsed=True)
    application.remanded_on = step.today
    application.save(update_fields=["remanded_on"])
    if application.complete_on is None:
        LIFE.move(application, "prove_incomplete")
    recount(step, application)


def add_conditions(application: Application, conditions: Sequence[str]) -> None:
    """They join the approval that stands, and any later one."""
    application.appeal_conditions = [*application.appeal_conditions, *conditions]
    application.save(update_fields=["appeal_conditions"])
    if (decision := application.decision) and decision.outcome != Decision.Outcome.DISAPPROVED:
        decision.special_conditions = [*decision.special_conditions, *conditions]
        decision.save(update_fields=["special_conditions"])


def grant_variance(
    step: Step, application: Application, *, rule: str, subject: str, figures: str, reason: str
) -> None:
    application.determinations.create(
        kind=Kind.VARIANCE,
        rule=rule,
        subject=subject,
        figures=figures,
        reason=reason,
        by=step.by,
        on=step.today,
    )
    check(application.versions.latest("number"))
