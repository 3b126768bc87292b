"""A written decision takes effect by itself on the case that it decides."""

from collections.abc import Callable
from typing import Any, NamedTuple

from appeals.models import Appeal, Outcome
from appeals.telling import has_other_side
from appeals.variances import units_of
from enforcement.models import Order, Violation
from enforcement.orders import retract
from permits.applicability.kind import LIFE as DETERMINATION_LIFE
from permits.applicability.models import ApplicabilityRequest
from permits.applications.life import REFUSED_OR_ENDED
from permits.applications.models import Application, State
from permits.decisions import overruling
from permits.decisions.clocks import decide_by
from permits.maintenance.renewal import filed_renewals
from permits.plans.versions import check_again
from somerset.core import limits
from somerset.core.accounts.models import Role
from somerset.core.acts.linked import reaching
from somerset.core.cases.record import Step
from somerset.core.notices.letters import void_letters
from somerset.core.notices.outbox import notify_parties, notify_staff
from somerset.core.words import day
from standards.findings import listed
from standards.measures import limit_in_words
from standards.village import Kind


class Effect(NamedTuple):
    words: str = ""
    whole: bool = True  # false leaves something for the Building Inspector to do
    carries_over: bool = False  # to the renewals of the permit


BY_HAND = Effect(whole=False)


def _remand(step: Step, application: Application) -> str:
    void = ""
    if application.permit:
        void = "The permit is void, and work under it must stop."
        step.effects.append(void)
    overruling.remand(step, application)
    if application.complete_on is None:
        return "The application is open again. Review starts once it is complete."
    due_on = decide_by(application)
    due = f"by {day(due_on)}" if due_on else f"in {limits.AFTER_ANSWER}"
    return f"{void} The application is under review again. A decision is due {due}.".strip()


def _add_terms(step: Step, appeal: Appeal, application: Application) -> None:
    """Check the plan with a variance, add the conditions to the approval, and amend the permit."""
    if appeal.determination:
        check_again(step, application)
    if overruling.join_conditions(application) or appeal.outcome == Outcome.GRANT:
        overruling.amend_permit(step, application)


def _add_terms_to_renewals(step: Step, appeal: Appeal) -> str:
    """Carry a variance or conditions to each renewal that is already filed, and say so."""
    lead = f"{appeal.case.number} was decided on {appeal.source.number}, and applies to this renewal too."
    text = "\n".join(filter(None, [lead, appeal.allowed, appeal.extent, *appeal.conditions]))
    numbers = []
    for renewal in filed_renewals(appeal.source.application):
        with reaching(step, renewal.case) as (there, application):
            there.record(text)
            _add_terms(there, appeal, application)
            if application.state in REFUSED_OR_ENDED:
                continue
            numbers.append(str(there.case.number))
            if application.permit is None:  # its holder gets the amended permit instead
                notify_parties(there.case, "A decision that applies to your renewal", text)
    return f"It carries over to the renewal of the permit ({listed(numbers)})." if numbers else ""


def apply_figure(step: Step, appeal: Appeal) -> None:
    """Bring the application and its renewals into line with a variance's confirmed or corrected figure."""
    with reaching(step, appeal.source) as (there, application):
        _add_terms(there, appeal, application)
    _add_terms_to_renewals(step, appeal)


def _variance(step: Step, appeal: Appeal, application: Application) -> Effect:
    shown = ""
    if appeal.rule:
        appeal.determination = application.determinations.create(
            kind=Kind.VARIANCE,
            rule=appeal.rule,
            subject=appeal.finding_subject,
            figures=appeal.figures,
            limit=appeal.limit,
            unit=appeal.unit,
            # A decision that was issued before its standard was known had no box for a figure.
            in_doubt=step.name == "link_decision" and bool(units_of(appeal)),
            reason=f"{appeal.case.number}: {appeal.allowed}",
            by=step.by,
            on=step.today,
        )
        appeal.save(update_fields=["determination"])
        shown = "The plan need not meet that standard, so long as its figures stay as they were heard."
    if appeal.is_figure_in_doubt:
        shown = appeal.extent
    elif appeal.limit is not None:
        shown = f"For that standard, the plan must now provide {limit_in_words(appeal.limit, appeal.unit)}."
    overruling.add_conditions(application, appeal.conditions)
    _add_terms(step, appeal, application)
    reopened = _remand(step, application) if application.state == State.DISAPPROVED else ""
    return Effect(f"{shown} {reopened}".strip(), whole=bool(appeal.rule), carries_over=True)


def _on_application(step: Step, appeal: Appeal, application: Application) -> Effect:
    if appeal.outcome == Outcome.GRANT:
        return _variance(step, appeal, application)
    if appeal.decision is None:
        return BY_HAND
    if appeal.decision != application.decision or application.state == State.WITHDRAWN:
        gone = (
            "The decision that was contested had already been set aside or withdrawn, so this changes "
            "nothing by itself."
        )
        step.effects.append(gone)
        return Effect(gone, whole=False)
    if application.state == State.DISAPPROVED and appeal.outcome != Outcome.REMAND:
        appeal.replacement = overruling.reverse_decision(step, application, appeal.reasons, appeal.conditions)
        return Effect(
            "The application is approved. No work may start until the Building Inspector issues the permit."
        )
    if application.state != State.DISAPPROVED and (appeal.by_holder or not has_other_side(appeal)):
        return Effect("The approval stands.", whole=False)  # its holder contests a term of it, not the permit
    if appeal.outcome == Outcome.REMAND:
        return Effect(_remand(step, application))
    if appeal.outcome == Outcome.MODIFY:
        overruling.add_conditions(application, appeal.conditions)
        _add_terms(step, appeal, application)
        return Effect("These conditions are now part of the approval.", carries_over=True)
    appeal.replacement = overruling.reverse_decision(step, application, appeal.reasons)
    step.effects.append(void := "The approval and any permit are void, and the application is disapproved.")
    return Effect(void)


def _on_violation(step: Step, appeal: Appeal, violation: Violation) -> Effect:
    order = violation.in_force.filter(letter=appeal.letter).first()
    if order is None or appeal.outcome != Outcome.REVERSE:
        return BY_HAND
    by = "the Building Inspector" if appeal.kind == Appeal.Kind.REVIEW else "the Plan Commission"
    text = retract(step, violation, order, by, step.today)
    void_letters(step, pk=order.letter_id)
    if order.kind == Order.Kind.NOTICE and (others := [str(each) for each in violation.in_force]):
        return Effect(
            f"{text} These may rest on it, and stand until they are retracted: {listed(others)}.", whole=False
        )
    return Effect(text)


def _on_determination(step: Step, appeal: Appeal, asked: ApplicabilityRequest) -> Effect:
    if not appeal.letter or appeal.letter.voided_on or appeal.outcome == Outcome.MODIFY:
        return BY_HAND
    void_letters(step, pk=appeal.letter.pk)
    if appeal.outcome == Outcome.REMAND:
        DETERMINATION_LIFE.move(asked, "remand")
        return Effect("The Building Inspector will make the determination again.")
    asked.finding = asked.Finding.NO_CHANGE if asked.needs_permit else asked.Finding.CHANGES_RUNOFF
    asked.reasons, asked.determined_on = appeal.reasons, step.today
    asked.save()
    return Effect("A permit is needed." if asked.needs_permit else "No permit is needed.")


EFFECTS: dict[str, Callable[[Step, Appeal, Any], Effect]] = {
    "application": _on_application,
    "violation": _on_violation,
    "applicability": _on_determination,
}


def take_effect(step: Step, appeal: Appeal) -> str:
    """Returns what follows, in words. What the portal cannot do itself becomes the Building Inspector's
    duty."""
    if not appeal.changes_something:
        return "Nothing changes."
    with reaching(step, appeal.source) as (there, subject):
        effect = EFFECTS.get(there.case.kind, lambda *_: BY_HAND)(there, appeal, subject)
        text = effect.words
        if not effect.whole:
            text = f"{text} The Building Inspector will carry out this decision.".strip()
        there.record(f"{step.case.number}: {text}")
        notify_staff(
            there.case, [Role.INSPECTOR], f"{appeal.get_outcome_display()} in {step.case.number}", text
        )
    if effect.carries_over:
        text = f"{text} {_add_terms_to_renewals(step, appeal)}".strip()
    appeal.to_carry_out = not effect.whole
    appeal.save(update_fields=["replacement", "to_carry_out"])
    return text
