"""The written decision, on review or by the Plan Commission, and what runs from it."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from django.utils.text import capfirst

from appeals.effects import take_effect
from appeals.forms.decisions import REVIEW_OUTCOMES, CarriedOutForm, DecisionForm, ReceiptForm, ReviewForm
from appeals.models import SECRETARY, VARIANCE_FINDINGS, Appeal, Outcome, Procedure
from appeals.notifications import write_to_both_sides
from appeals.variances import figure_allowed, warn_if_not_covered
from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import final, struck
from casework.acts.wrapper import Writes, act
from casework.exceptions import Refused, refuse_if_before
from casework.words import day
from ordinance.names import NAMES, section
from standards.measures import limit_in_words


def _decide(
    ctx: ActContext, appeal: Appeal, outcome: str, reasons: str, conditions: Sequence[str]
) -> dict[str, Any]:
    """Record the outcome and put it into effect, and return the sections of its letter."""
    if outcome == Outcome.MODIFY and not conditions:
        raise Refused("Say how it is modified.", "conditions")
    if conditions and outcome in (Outcome.AFFIRM, Outcome.DENY, Outcome.REMAND):
        raise Refused("Only a reversal, a modification or a variance can carry conditions.", "conditions")
    appeal.outcome = outcome
    appeal.reasons = reasons
    appeal.conditions = list(conditions)
    appeal.decided_on = ctx.today
    appeal.offered_until = None
    appeal.save()
    ctx.record(
        f"{appeal.get_outcome_display()}.\n{reasons}", conditions=appeal.conditions, findings=appeal.findings
    )
    return {
        "Reasons": reasons,
        "Findings": appeal.findings_in_words,
        "What is changed" if outcome == Outcome.MODIFY else "Conditions": appeal.conditions,
        "What follows": take_effect(ctx, appeal),
    }


@act(
    "Decide the review",
    on=Appeal,
    by=(Role.INSPECTOR,),
    cites="Wis. Stat. 68.09",
    form=ReviewForm,
    undo=final(
        f"It took effect when it was issued. It can be changed only on appeal to the {NAMES.commission}."
    ),
    writes=Writes.INSTRUMENT,
)
def decide_review(
    ctx: ActContext, appeal: Appeal, *, outcome: str, reasons: str, conditions: Sequence[str] = ()
) -> None:
    """It takes effect at once on the case under review. The letter tells them how to appeal to the
    {commission}."""
    if outcome not in dict(REVIEW_OUTCOMES):
        raise Refused("A review affirms, reverses or modifies.", "outcome")
    sections = _decide(ctx, appeal, outcome, reasons, conditions)
    sections["Your right of appeal"] = (
        f"You may appeal to the {NAMES.commission}. Deliver a written appeal to the {NAMES.clerk} within "
        f"{Procedure.current().days_to_appeal} days of receiving this ({section('14')}; Wis. Stat. 68.10)."
    )
    write_to_both_sides(
        ctx,
        appeal,
        "review_decision",
        "Decision on review",
        f"The {NAMES.inspector} has reviewed the decision. It is {Outcome(outcome).label.lower()}.",
        sections=sections,
        appealable=False,
        must_inform=True,
    )
    ctx.case.letters.filter(kind="review_decision").update(appealable=True)  # though not to a second review


@act(
    "Issue the written decision",
    on=Appeal,
    by=SECRETARY,
    cites=section("14"),
    form=DecisionForm,
    undo=final(
        "It is the Village's final decision, and took effect when it was issued. Only a court can change it.",
        "check_figure",
    ),
    writes=Writes.INSTRUMENT,
)
def issue_decision(
    ctx: ActContext,
    appeal: Appeal,
    *,
    reasons: str,
    conditions: Sequence[str] = (),
    findings: Mapping[str, str] | None = None,
    allowed: str = "",
    limit: Decimal | None = None,
    unit: str = "",
) -> None:
    """It follows the motion that carried, and cannot be undone. Both sides get the letter. A disapproval, an
    order, a variance or a permit that a neighbor contested changes at once. Anything else becomes the
    {inspector}'s duty, and a permit that its own holder contested stands."""
    motion = appeal.motions.filter(carried=True).latest("id")
    if motion.outcome == Outcome.GRANT:
        appeal.findings, appeal.allowed = dict(findings or {}), allowed or appeal.relief
        appeal.limit, appeal.unit = figure_allowed(appeal, limit, unit)
        for key, words in VARIANCE_FINDINGS.items():
            if not appeal.findings.get(key):
                raise Refused(f"A variance needs this finding: {words.lower()} ({section('14(b)')}).", key)
    sections = _decide(ctx, appeal, motion.outcome, reasons, conditions)
    sections["Review by a court"] = (
        "This is the Village's final decision. A party may ask the circuit court to review it within "
        f"{Procedure.current().days_to_court} days of receiving it (Wis. Stat. 68.13). File by that day even "
        "if it is a weekend or holiday."
    )
    facts = {
        "Vote": f"{motion.tally}, on {day(motion.meeting.day)}",
        "Roll call": "; ".join(f"{name}: {vote}" for name, vote in motion.roll_call),
    }
    ruling = {"The motion that carried": motion.text}
    if motion.outcome == Outcome.GRANT:
        warn_if_not_covered(ctx, appeal)
        ruling["What is allowed"] = appeal.allowed
        if appeal.limit is not None:
            ruling["The new limit"] = capfirst(limit_in_words(appeal.limit, appeal.unit))
        ruling["The figures that were heard"] = appeal.figures_heard
    sections = ruling | sections
    lead = f"The {NAMES.commission} has decided. {appeal.contests}: {motion.get_outcome_display().lower()}."
    write_to_both_sides(
        ctx,
        appeal,
        "appeal_decision",
        f"Decision of the {NAMES.commission}",
        lead,
        facts=facts,
        sections=sections,
        appealable=False,
        must_inform=True,
        signed_as=f"For the {NAMES.commission}",
    )


@act(
    "Record when the decision was received",
    on=Appeal,
    by=(*COUNTER, Role.COMMISSION),
    cites="Wis. Stat. 68.13(1)",
    form=ReceiptForm,
    place=lambda appeal: "more" if appeal.decision_received_on else "next",
    undo=struck("decision_received_on", corrected_by="record_receipt"),
)
def record_receipt(ctx: ActContext, appeal: Appeal, *, on: date) -> None:
    """Their time to take it further runs from that day. To correct it, enter it again."""
    refuse_if_before(on, appeal.decided_on, "It was decided", "on")
    appeal.decision_received_on = on
    appeal.save(update_fields=["decision_received_on"])
    ctx.record(f"The {appeal.party_noun} received the decision.", on=on)


@act(
    "Record that it was carried out",
    on=Appeal,
    by=(Role.INSPECTOR,),
    cites=section("14"),
    form=CarriedOutForm,
    when=lambda appeal: appeal.to_carry_out,
    undo=struck("to_carry_out"),
)
def record_carried_out(ctx: ActContext, appeal: Appeal, *, text: str) -> None:
    """First do what the decision calls for on the case that it concerns."""
    ctx.record(f"The decision was carried out.\n{text}")
    appeal.to_carry_out = False
    appeal.save(update_fields=["to_carry_out"])
