"""What enforcement and appeals may do to an application or its permit. Each runs on the locked case."""

from collections.abc import Sequence
from datetime import date

from casework.acts.context import ActContext
from casework.deadlines.reconciling import reconcile
from casework.letters.issuing import issue_letter
from ordinance.names import section
from permits.applications.completeness import recompute_state
from permits.applications.models import Application, State
from permits.applications.state_machine import STATE_MACHINE
from permits.decisions import prerequisites
from permits.decisions.conditions import standard_conditions
from permits.decisions.deemed import void_decision
from permits.decisions.models import Decision, Prerequisite
from permits.guarantees.ledger import shortfall
from permits.maintenance.renewal import conditions_set_on_appeal

DECISION_LETTERS = ("approval", "permit", "deemed_approval", "disapproval")


def set_restraints(application: Application, **since: date | None) -> None:
    """Set the days of the suspension, revocation and stop order in force. The permit's term runs on
    regardless."""
    application.restraints = {name: on.isoformat() for name, on in since.items() if on}
    application.save(update_fields=["restraints"])
    application.permits.filter(voided_on=None).update(**since)


def reverse_decision(
    ctx: ActContext, application: Application, reasons: str, conditions: Sequence[str] = ()
) -> Decision:
    """Void the decision and record its opposite. A reversed disapproval is an approval that awaits issue. A
    reversed approval is a disapproval."""
    reversed_decision, approved = application.decisions.latest("id"), application.state == State.DISAPPROVED
    STATE_MACHINE.move(application, "reverse_disapproval" if approved else "reverse_approval")
    void_decision(ctx, application, DECISION_LETTERS)
    # An approval that comes back, after a review reversed it, comes back with its conditions.
    restored = (
        application.decisions.filter(pk__lt=reversed_decision.pk).last()
        if reversed_decision.on_appeal
        else None
    )
    all_conditions = [*(restored.special_conditions if restored else ()), *conditions]
    all_conditions += conditions_set_on_appeal(application)
    decision = application.decisions.create(
        version=reversed_decision.version,
        outcome=Decision.Outcome.APPROVED if approved else Decision.Outcome.DISAPPROVED,
        decided_on=ctx.today,
        by=ctx.by,
        on_appeal=True,
        reasons=reasons,
        special_conditions=list(dict.fromkeys(all_conditions)) if approved else [],
    )
    if approved and shortfall(application):
        prerequisites.require(application, Prerequisite.Kind.GUARANTEE)
    reconcile(ctx)  # for the words in which the caller says what follows
    return decision


def remand(ctx: ActContext, application: Application) -> None:
    """Void the decision and send the application back for review. A new review period starts today, with the
    decision due as after an answer."""
    STATE_MACHINE.move(application, "remand")
    void_decision(ctx, application, DECISION_LETTERS)
    application.requests.update(lapsed=True)
    application.remanded_on = ctx.today
    application.save(update_fields=["remanded_on"])
    if application.complete_on is None:
        STATE_MACHINE.move(application, "prove_incomplete")
    recompute_state(ctx, application)
    reconcile(ctx)


def keep_appeal_conditions(application: Application, conditions: Sequence[str]) -> None:
    """Keep conditions set on appeal, for the approval that stands, any later one, and any renewal."""
    application.appeal_conditions = list(dict.fromkeys([*application.appeal_conditions, *conditions]))
    application.save(update_fields=["appeal_conditions"])


def apply_appeal_conditions(application: Application) -> list[str]:
    """Add to the approval that stands the conditions set on appeal that it lacks, and return them."""
    decision = application.decision
    if decision is None or decision.outcome == Decision.Outcome.DISAPPROVED:
        return []
    owed = conditions_set_on_appeal(application)
    lacking = [condition for condition in owed if condition not in decision.special_conditions]
    if lacking:
        decision.special_conditions = [*decision.special_conditions, *lacking]
        decision.save(update_fields=["special_conditions"])
    return lacking


def amend_permit(ctx: ActContext, application: Application) -> None:
    """Issue the permit again, so that the one in its holder's hand shows every variance and condition."""
    permit = application.permit
    if permit is None or permit.renewed_on or permit.ended_on:
        return
    ctx.record(
        "The permit was amended to carry what was decided on review, on appeal or with a variance.",
        citation=section("8(e)"),
    )
    issue_letter(
        ctx,
        "permit",
        "Amended storm water management permit",
        template="permits/decisions/letters/permit.html",
        announcement=(
            "Your permit now states what was decided on review, on appeal or with a variance. This amended "
            "permit takes the place of the one that you have. Its dates are unchanged."
        ),
        context={
            "decision": permit.decision,
            "permit": permit,
            "conditions": standard_conditions(ctx.case.edition),
            "amended": True,
            "extended": permit.extensions.filter(granted_until=permit.valid_through).exists(),
        },
        signed_as="",
        must_inform=True,
    )
