"""Deemed approval (15-8-8(c)(6)), and voiding one that rested on a wrong date."""

from collections.abc import Collection
from datetime import date

from casework.accounts.models import OFFICE
from casework.acts.context import ActContext
from casework.acts.journal import Change
from casework.append_only import last_of
from casework.cases.kinds import subject_of
from casework.deadlines.models import Countdown, Deadline
from casework.exceptions import Refused
from casework.letters.issuing import issue_letter, reissue, void_letters
from casework.letters.outbox import has_email, notify_staff
from casework.words import day
from ordinance.names import NAMES, section
from permits.applications.models import Application
from permits.applications.state_machine import PENDING, STATE_MACHINE
from permits.decisions.conditions import standard_conditions
from permits.decisions.facts import DEEMED_FROM, STILL_DEEMED
from permits.decisions.models import Decision, unmet_prerequisites
from permits.decisions.periods import ran_out_before_decision, review_period, version_under_review
from permits.decisions.permit import begin_permit, carry_over_progress
from permits.fees import ledger
from permits.maintenance.renewal import conditions_set_on_appeal


def deem_approved(ctx: ActContext, deadline: Countdown) -> str:
    """Record the deemed approval that follows this missed deadline, with its permit and notice. Return the
    sentence that says so."""
    application = subject_of(ctx.case, Application)
    STATE_MACHINE.move(application, "deem_approved")
    on, period = deadline.first_day_over, review_period(application)
    assert period is not None
    version = version_under_review(application, period)
    decision = application.decisions.create(
        version=version,
        outcome=Decision.Outcome.DEEMED_APPROVED,
        decided_on=on,
        special_conditions=conditions_set_on_appeal(application),
    )
    misdated = application.permits.filter(decision__outcome=decision.outcome, voided_on__gte=on).last()
    permit = begin_permit(ctx, application, decision, on)
    if misdated:
        carry_over_progress(ctx, permit, misdated)
    text = (
        f"The application is deemed approved from {day(on)}, because the Village gave no decision by "
        f"{day(deadline.due_on)}."
    )
    ctx.record(text, on=on)

    def write() -> None:
        issue_letter(
            ctx,
            "deemed_approval",
            "Notice of deemed approval",
            template="permits/decisions/letters/deemed_approval.html",
            announcement=(
                f"{text} The approval {'served' if permit.expired else 'serves'} as a permit, valid through "
                f"{day(permit.valid_through)}, on the conditions in the notice."
            ),
            context={
                "deadline": deadline,
                "permit": permit,
                "conditions": standard_conditions(ctx.case.edition),
                "unreceipted": [] if ctx.case.letters.exists() else list(ledger.payments(application)),
                "overdue": unmet_prerequisites(application),
            },
            signed_as="",
            must_inform=not has_email(ctx.case),
        )

    ctx.afterward(write)
    notify_staff(ctx.case, OFFICE, "Deemed approved", text)
    return text


def missed_deadline(application: Application) -> Deadline:
    """Return the deadline whose running out brought the deemed approval."""
    return application.case.deadlines.get(clock="deemed_approval", state=Deadline.State.RAN_OUT)


def void_decision(ctx: ActContext, application: Application, letters: Collection[str]) -> None:
    """Void the decision that stands, with any permit and these kinds of letter."""
    application.decisions.filter(voided_on=None).update(voided_on=ctx.today)
    application.permits.filter(voided_on=None).update(voided_on=ctx.today)
    void_letters(ctx, kind__in=letters)


def void_deemed_approval(
    ctx: ActContext, application: Application, reason: str, *, replaced: bool = False
) -> None:
    """Void the deemed approval and its permit, and issue a notice of correction. `replaced` means that the
    corrected dates also give a deemed approval, from another day."""
    missed = missed_deadline(application)
    STATE_MACHINE.move(application, "void_deemed_approval")
    void_decision(ctx, application, ["deemed_approval"])
    outcome = "is replaced by one with a corrected date" if replaced else "is void"
    text = f"The deemed approval dated {day(missed.first_day_over)} {outcome}."
    advice = (
        "The application is still approved, and a new notice follows." if replaced else "Do not rely on it."
    )
    # The applicant may hold a notice with an earlier date, and never have had the letter that replaced it.
    deemed = application.decisions.filter(outcome=Decision.Outcome.DEEMED_APPROVED)
    earlier = sorted(set(deemed.values_list("decided_on", flat=True)) - {missed.first_day_over})
    ctx.effects.append(text)
    ctx.record(f"{text}\n{reason}")
    issue_letter(
        ctx,
        "correction",
        "Notice of correction",
        template="permits/decisions/letters/correction.html",
        announcement=f"{text} {advice} The reason: {reason}",
        context={"missed": missed, "reason": reason, "replaced": replaced, "earlier": earlier},
        tells=STILL_DEEMED(saying=True) if replaced else DEEMED_FROM(missed.first_day_over),
        signed_as="For the Village",
        must_inform=True,
    )
    ctx.afterward(lambda: _send_withdrawn_request(ctx))


def _send_withdrawn_request(ctx: ActContext) -> None:
    """Send the open request for information after all, if the deemed approval kept it from going out. It
    holds off the review period again, so the applicant must have it."""
    application = subject_of(ctx.case, Application)
    if application.state not in PENDING or not (request := application.open_request):
        return
    letters = ctx.case.letters.filter(kind="information_request", dated=request.sent_on)
    if not letters.filter(voided_on=None).exists():
        entries = ctx.case.events.not_struck()
        if letter := last_of(letter for letter in letters if entries.filter(data__letter=letter.pk).exists()):
            reissue(ctx, letter, letter.html)


def deem_approved_again(ctx: ActContext, application: Application) -> None:
    """Have the review period run out anew, if the entry that has been struck voided a deemed approval.
    Striking would otherwise bring its deadline back as one that has already had its effect."""
    assert ctx.struck is not None
    if any(Change(*stored).model == Decision._meta.label for stored in ctx.struck.changes):
        return  # striking it has put the decision back
    ran_out = [pk for pk, state in ctx.struck.closed.items() if state == Deadline.State.RAN_OUT]
    for deadline in ctx.case.deadlines.filter(pk__in=ran_out, clock="deemed_approval"):
        del ctx.struck.closed[str(deadline.pk)]
        if application.decision is None:
            void_letters(ctx, kind="deemed_approval")  # a new notice follows


def refuse_if_late(application: Application, on: date, field: str) -> None:
    """Refuse a day that is after the last day to decide, when the deemed approval already stood."""
    if on > (last_day := missed_deadline(application).due_on):
        raise Refused(f"That is after the last day, {day(last_day)}, so the deemed approval stands.", field)


def void_if_before(
    ctx: ActContext, application: Application, on: date, what_happened: str, field: str
) -> None:
    """Void the deemed approval because of something done on paper by the last day, which means that there
    never was one. Refuse a later day."""
    refuse_if_late(application, on, field)
    void_deemed_approval(ctx, application, f"{what_happened} on {day(on)}, before the review period ran out.")


def flag_if_late(ctx: ActContext, application: Application) -> None:
    """Tell the office when the dates on the record come to show that a decision followed a deemed approval,
    or cease to. Which of the two stands is a question of law, so the portal changes neither."""
    decision, missed_on = application.decision, ran_out_before_decision(application)
    if decision is None or decision.missed_last_day == missed_on:
        return
    decision.missed_last_day = missed_on
    decision.save(update_fields=["missed_last_day"])
    text = f"By the dates now on the record, the decision of {day(decision.decided_on)} was in time."
    if missed_on:
        text = (
            f"For the {NAMES.attorney}: by the dates now on the record, the last day to decide was "
            f"{day(missed_on)}, so the application was deemed approved before the decision of "
            f"{day(decision.decided_on)}."
        )
        ctx.effects.append(text)
    ctx.record(text, citation=section("8(c)(6)"))
    notify_staff(ctx.case, OFFICE, "The dates of a decided case changed", text)
