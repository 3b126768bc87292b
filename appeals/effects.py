"""What a written decision does, by itself, to the case that it decides."""

from collections.abc import Callable
from typing import Any, NamedTuple

from appeals.models import Appeal, Outcome
from appeals.notifications import has_other_side
from appeals.variances import units_of
from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import void_letters
from casework.letters.models import Letter
from casework.letters.outbox import notify_parties, notify_staff
from casework.words import day, money
from enforcement.acts.bills import set_bill_aside, withdraw_bill
from enforcement.acts.orders import retract
from enforcement.models import Order, Violation
from ordinance.names import NAMES
from permits.applications.models import Application, State
from permits.applications.state_machine import REFUSED_OR_ENDED
from permits.decisions import overruling
from permits.decisions.deadlines.review import decide_by
from permits.maintenance.renewal import filed_renewals
from permits.plans.versions import check_latest_version
from permits.screening.kind import STATE_MACHINE as DETERMINATION_STATE_MACHINE
from permits.screening.models import ApplicabilityRequest
from standards.findings import listed
from standards.measures import limit_in_words
from standards.village import DeterminationKind


class Effect(NamedTuple):
    """What a decision did to the contested case."""

    words: str = ""
    whole: bool = True  # false leaves something for the Building Inspector to do
    carries_over: bool = False  # to the renewals of the permit


BY_HAND = Effect(whole=False)


def _remand(ctx: ActContext, application: Application) -> str:
    """Put an application back under review, voiding any permit, and return what follows in words."""
    void = ""
    if application.permit:
        void = "The permit is void, and work under it must stop."
        ctx.effects.append(void)
    overruling.remand(ctx, application)
    if application.complete_on is None:
        return "The application is open again. Review starts once it is complete."
    due_on = decide_by(application)
    due = f"by {day(due_on)}" if due_on else f"in {application.case.edition.after_answer}"
    return f"{void} The application is under review again. A decision is due {due}.".strip()


def _add_terms(ctx: ActContext, appeal: Appeal, application: Application) -> None:
    """Check the plan with a variance, add the conditions to the approval, and amend the permit."""
    if appeal.determination:
        check_latest_version(ctx, application)
    if overruling.apply_appeal_conditions(application) or appeal.outcome == Outcome.GRANT:
        overruling.amend_permit(ctx, application)


def _add_terms_to_renewals(ctx: ActContext, appeal: Appeal) -> str:
    """Carry a variance or conditions to each renewal that is already filed, and say so."""
    lead = f"{appeal.case.number} was decided on {appeal.source.number}, and applies to this renewal too."
    text = "\n".join(filter(None, [lead, appeal.allowed, appeal.extent, *appeal.conditions]))
    numbers = []
    for renewal in filed_renewals(appeal.source.application):
        with lock_related_case(ctx, renewal.case) as (renewal_ctx, application):
            renewal_ctx.record(text)
            _add_terms(renewal_ctx, appeal, application)
            if application.state in REFUSED_OR_ENDED:
                continue
            numbers.append(str(renewal_ctx.case.number))
            if application.permit is None:  # its holder gets the amended permit instead
                notify_parties(
                    renewal_ctx.case, "A decision that applies to your renewal", text, tells=AN_EVENT
                )
    return f"It carries over to the renewal of the permit ({listed(numbers)})." if numbers else ""


def apply_figure(ctx: ActContext, appeal: Appeal) -> None:
    """Bring the application and its renewals into line with a variance's confirmed or corrected figure."""
    with lock_related_case(ctx, appeal.source) as (source_ctx, application):
        _add_terms(source_ctx, appeal, application)
    _add_terms_to_renewals(ctx, appeal)


def _grant_variance(ctx: ActContext, appeal: Appeal, application: Application) -> Effect:
    """Put a granted variance into the check of the plan and the permit, and reopen a disapproved
    application."""
    extent = ""
    if appeal.rule:
        appeal.determination = application.determinations.create(
            kind=DeterminationKind.VARIANCE,
            rule=appeal.rule,
            subject=appeal.finding_subject,
            figures=appeal.figures,
            limit=appeal.limit,
            unit=appeal.unit,
            # A decision that was issued before its standard was known had no box for a figure.
            in_doubt=ctx.name == "link_decision" and bool(units_of(appeal)),
            reason=f"{appeal.case.number}: {appeal.allowed}",
            by=ctx.by,
            on=ctx.today,
        )
        appeal.save(update_fields=["determination"])
        extent = "The plan need not meet that standard, so long as its figures stay as they were heard."
    if appeal.is_figure_in_doubt:
        extent = appeal.extent
    elif appeal.limit is not None:
        extent = f"For that standard, the plan must now provide {limit_in_words(appeal.limit, appeal.unit)}."
    overruling.keep_appeal_conditions(application, appeal.conditions)
    _add_terms(ctx, appeal, application)
    reopened = _remand(ctx, application) if application.state == State.DISAPPROVED else ""
    return Effect(f"{extent} {reopened}".strip(), whole=bool(appeal.rule), carries_over=True)


def _on_application(ctx: ActContext, appeal: Appeal, application: Application) -> Effect:
    """Apply the outcome to an application's approval or disapproval."""
    if appeal.outcome == Outcome.GRANT:
        return _grant_variance(ctx, appeal, application)
    if appeal.decision is None:
        return BY_HAND
    if appeal.decision != application.decision or application.state == State.WITHDRAWN:
        gone = (
            "The decision that was contested had already been set aside or withdrawn, so this changes "
            "nothing by itself."
        )
        ctx.effects.append(gone)
        return Effect(gone, whole=False)
    if application.state == State.DISAPPROVED and appeal.outcome != Outcome.REMAND:
        appeal.replacement = overruling.reverse_decision(ctx, application, appeal.reasons, appeal.conditions)
        return Effect(
            f"The application is approved. No work may start until the {NAMES.inspector} issues the permit."
        )
    if application.state != State.DISAPPROVED and (appeal.by_holder or not has_other_side(appeal)):
        return Effect("The approval stands.", whole=False)  # its holder contests a term of it, not the permit
    if appeal.outcome == Outcome.REMAND:
        return Effect(_remand(ctx, application))
    if appeal.outcome == Outcome.MODIFY:
        overruling.keep_appeal_conditions(application, appeal.conditions)
        _add_terms(ctx, appeal, application)
        return Effect("These conditions are now part of the approval.", carries_over=True)
    appeal.replacement = overruling.reverse_decision(ctx, application, appeal.reasons)
    ctx.effects.append(void := "The approval and any permit are void, and the application is disapproved.")
    return Effect(void)


def _on_bill(ctx: ActContext, appeal: Appeal, violation: Violation, bill: Letter) -> Effect:
    """Void a bill that was not upheld, so that it cannot go on the tax roll. One that was reversed is no
    longer owed."""
    number = str(appeal.case.number)
    if appeal.outcome != Outcome.REVERSE:
        withdraw_bill(ctx, violation, f"of the decision in {number}")
        return Effect("The costs must be billed again before they can go on the tax roll.", whole=False)
    amount = set_bill_aside(ctx, violation, bill, number)
    back = f" The Village owes back {money(-violation.payable)}." if violation.payable < 0 else ""
    return Effect(f"The bill is void. Its {money(amount)} is not owed, and cannot go on the tax roll.{back}")


def set_aside_reversed_bills(ctx: ActContext, violation: Violation) -> None:
    """Apply each reversal of a bill that an earlier release left standing. It runs as an upgrade."""
    reversals = Appeal.objects.filter(
        source=ctx.case, outcome=Outcome.REVERSE, letter__kind="bill", letter__voided_on=None
    )
    for appeal in reversals:
        if appeal.letter and not Letter.objects.get(pk=appeal.letter.pk).voided_on:
            ctx.record(f"{appeal.case.number}: {_on_bill(ctx, appeal, violation, appeal.letter).words}")


def _on_violation(ctx: ActContext, appeal: Appeal, violation: Violation) -> Effect:
    """Retract an order that was reversed, or apply the outcome to a bill. The rest is left to the Building
    Inspector."""
    if appeal.letter and appeal.letter.kind == "bill":
        return _on_bill(ctx, appeal, violation, appeal.letter)
    order = violation.in_force.filter(letter=appeal.letter).first()
    if order is None or appeal.outcome != Outcome.REVERSE:
        return BY_HAND
    by = f"the {NAMES.inspector}" if appeal.kind == Appeal.Kind.REVIEW else f"the {NAMES.commission}"
    text = retract(ctx, violation, order, by, ctx.today)
    void_letters(ctx, pk=order.letter_id)
    if order.kind == Order.Kind.NOTICE and (others := [str(other) for other in violation.in_force]):
        return Effect(
            f"{text} These may rest on it, and stand until they are retracted: {listed(others)}.", whole=False
        )
    return Effect(text)


def _on_determination(ctx: ActContext, appeal: Appeal, request: ApplicabilityRequest) -> Effect:
    """Reverse or remand a determination of whether a permit is needed."""
    if not appeal.letter or appeal.letter.voided_on or appeal.outcome == Outcome.MODIFY:
        return BY_HAND
    void_letters(ctx, pk=appeal.letter.pk)
    if appeal.outcome == Outcome.REMAND:
        DETERMINATION_STATE_MACHINE.move(request, "remand")
        return Effect(f"The {NAMES.inspector} will make the determination again.")
    request.finding = request.Finding.NO_CHANGE if request.needs_permit else request.Finding.CHANGES_RUNOFF
    request.reasons, request.determined_on = appeal.reasons, ctx.today
    request.save()
    return Effect("A permit is needed." if request.needs_permit else "No permit is needed.")


EFFECTS: dict[str, Callable[[ActContext, Appeal, Any], Effect]] = {
    "application": _on_application,
    "violation": _on_violation,
    "applicability": _on_determination,
}


def take_effect(ctx: ActContext, appeal: Appeal) -> str:
    """Apply the decision to the contested case, and return what follows in words. What the portal cannot do
    itself becomes the Building Inspector's duty."""
    if not appeal.changes_something:
        return "Nothing changes."
    with lock_related_case(ctx, appeal.source) as (source_ctx, subject):
        effect = EFFECTS.get(source_ctx.case.kind, lambda *_: BY_HAND)(source_ctx, appeal, subject)
        text = effect.words
        if not effect.whole:
            text = f"{text} The {NAMES.inspector} will carry out this decision.".strip()
        source_ctx.record(f"{ctx.case.number}: {text}")
        notify_staff(
            source_ctx.case, [Role.INSPECTOR], f"{appeal.get_outcome_display()} in {ctx.case.number}", text
        )
    if effect.carries_over:
        text = f"{text} {_add_terms_to_renewals(ctx, appeal)}".strip()
    appeal.to_carry_out = not effect.whole
    appeal.save(update_fields=["replacement", "to_carry_out"])
    return text
