"""What enforcement and appeals may do to an application or its permit. Each runs on the locked case."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from django.utils.html import escape

from permits.applications.life import LIFE
from permits.applications.models import KIND, Application, State
from permits.decisions.completeness import recount
from permits.decisions.conditions import STANDARD_CONDITIONS
from permits.decisions.deemed import set_aside
from permits.decisions.models import Decision
from permits.guarantees.ledger import shortfall
from permits.plans.versions import check_again
from permits.prerequisites import meeting as prerequisites
from permits.prerequisites.models import Prerequisite
from somerset.core.cases.record import Step
from somerset.core.clocks.reconciling import reconcile
from somerset.core.clocks.upgrading import upgrades
from somerset.core.notices.letters import issue_letter
from standards.village import Kind

DECISION_LETTERS = ("approval", "permit", "deemed_approval", "disapproval")


def restrain(step: Step, application: Application, **since: date | None) -> None:
    """Set the days of the suspension, revocation and stop order in force. The permit's term runs on
    regardless."""
    application.restraints = {name: on.isoformat() for name, on in since.items() if on}
    application.save(update_fields=["restraints"])
    application.permits.filter(voided_on=None).update(**since)


def reverse_decision(
    step: Step, application: Application, reasons: str, conditions: Sequence[str] = ()
) -> Decision:
    """A reversed disapproval is an approval that awaits issue. A reversed approval is a disapproval."""
    was, approved = application.decisions.latest("id"), application.state == State.DISAPPROVED
    LIFE.move(application, "reverse_disapproval" if approved else "reverse_approval")
    set_aside(step, application, DECISION_LETTERS)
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
    reconcile(step)  # for the words in which the caller says what follows
    return decision


def remand(step: Step, application: Application) -> None:
    """A new review period starts today, with the decision due as after an answer."""
    LIFE.move(application, "remand")
    set_aside(step, application, DECISION_LETTERS)
    application.requests.update(lapsed=True)
    application.remanded_on = step.today
    application.save(update_fields=["remanded_on"])
    if application.complete_on is None:
        LIFE.move(application, "prove_incomplete")
    recount(step, application)
    reconcile(step)


def add_conditions(application: Application, conditions: Sequence[str]) -> None:
    """They join the approval that stands, and any later one."""
    application.appeal_conditions = [*application.appeal_conditions, *conditions]
    application.save(update_fields=["appeal_conditions"])
    if (decision := application.decision) and decision.outcome != Decision.Outcome.DISAPPROVED:
        decision.special_conditions = [*decision.special_conditions, *conditions]
        decision.save(update_fields=["special_conditions"])


def amend_permit(step: Step, application: Application) -> None:
    """The permit that its holder has in hand must show every condition."""
    if (permit := application.permit) is None:
        return
    step.record("The permit was amended to carry the conditions set on appeal.", citation="15-8-8(e)")
    issue_letter(
        step,
        "permit",
        "Amended storm water management permit",
        announcement=(
            "Your permit has new special conditions. This amended permit takes the place of the one that "
            "you have. Its dates are unchanged."
        ),
        context={
            "decision": permit.decision,
            "permit": permit,
            "conditions": STANDARD_CONDITIONS,
            "amended": True,
        },
        signed_as="",
        must_inform=True,
    )


@upgrades(KIND)
def _amend_for_conditions_left_out(step: Step, application: Application) -> None:
    letter = step.case.letters.filter(kind__in=("permit", "deemed_approval"), voided_on=None).last()
    permit = application.permit
    if not (letter and permit and permit.is_open):
        return
    if any(escape(each) not in letter.html for each in application.appeal_conditions):
        amend_permit(step, application)


def grant_variance(
    step: Step,
    application: Application,
    *,
    rule: str,
    subject: str,
    figures: str,
    reason: str,
    limit: Decimal | None = None,
    unit: str = "",
) -> None:
    application.determinations.create(
        kind=Kind.VARIANCE,
        rule=rule,
        subject=subject,
        figures=figures,
        limit=limit,
        unit=unit,
        reason=reason,
        by=step.by,
        on=step.today,
    )
    check_again(step, application)
