"""An application is complete on the day that the last of its four parts arrived (15-8-8(b)(2), (c)(2))."""

from datetime import date

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.cases.editions import keep_edition
from casework.deadlines.calendar import DAY
from casework.letters.facts import AN_EVENT, Fact
from casework.letters.models import Telling
from casework.letters.outbox import notify_parties, notify_staff
from casework.words import day
from ordinance.names import section
from permits.applications.models import Application, State
from permits.applications.state_machine import CORRECTABLE, DECIDED, IN_REVIEW, STATE_MACHINE
from permits.decisions.deadlines.review import decision_due_on
from permits.decisions.deemed import flag_if_late, missed_deadline, void_deemed_approval
from permits.decisions.models import Permit
from permits.decisions.periods import match_answers, review_period
from permits.decisions.permit import recount_permit
from permits.fees.calculation import paid_in_full_on

# The parts that can arrive after the form, other than the fee.
PARTS = {"plan": "storm water management plan", "agreement": "maintenance and monitoring agreement"}


def arrival_dates(application: Application) -> dict[str, date | None]:
    """Return the day on which each of the four parts arrived, or None, by the part's name in a letter."""
    return {
        "the application form": application.form_received_on,
        "the storm water management plan": application.plan_received_on,
        "the maintenance and monitoring agreement": application.agreement_received_on,
        "the full fee": paid_in_full_on(application),
    }


def missing_parts(application: Application) -> list[str]:
    """Return the names of the parts that have not arrived."""
    return [part for part, on in arrival_dates(application).items() if on is None]


def recompute_state(ctx: ActContext, application: Application, reason: str = "") -> None:
    """Bring the application's state, day of completion and edition into line with the dates on the record.
    This can void a deemed approval, or flag a decision as late. `reason` explains a correction."""
    if application.state not in CORRECTABLE:
        return
    dates = list(arrival_dates(application).values())
    was, complete_on = application.complete_on, None if None in dates else max(filter(None, dates))
    if complete_on != was:
        application.complete_on = complete_on
        application.save(update_fields=["complete_on"])
    decision = None if complete_on else application.decision
    # A deemed approval cannot outlast the completeness that it rested on.
    had_key = ctx.case.edition_key
    keep_edition(ctx, decision.decided_on if decision and not decision.deemed else complete_on)
    match_answers(application)
    if application.state in DECIDED:
        if ctx.case.edition_key != had_key and application.permit:
            _recount_under_another_edition(ctx, application.permit)
        flag_if_late(ctx, application)
        return
    if application.state == State.DEEMED_APPROVED:
        start = review_period(application)
        deemed_on = application.decisions.filter(voided_on=None).latest("id").decided_on
        if start and start.last_day + DAY == deemed_on:
            return
        if not reason and missed_deadline(application).period != ctx.case.edition.review:
            reason = "The application is timed by another edition of the Chapter."
        reason = reason or "The dates on the record have changed."
        void_deemed_approval(ctx, application, reason, replaced=bool(start and start.last_day < ctx.today))
    if complete_on and application.state == State.INCOMPLETE:
        STATE_MACHINE.move(application, "become_complete")
    elif not complete_on and application.state in IN_REVIEW:
        STATE_MACHINE.move(application, "prove_incomplete")
        ctx.effects.append("The application is no longer complete, and its review clock stops.")
    if application.state in IN_REVIEW:
        STATE_MACHINE.move(
            application, "request_information" if application.open_request else "prove_answered"
        )
    if complete_on != was:
        _announce(ctx, application)


def last_days_in_words(application: Application) -> list[str]:
    """Return a sentence with the last day to decide, or the permit's, if there is either."""
    if last_day := decision_due_on(application):
        return [f"The Village has until {day(last_day)} to decide."]
    permit = application.permit
    return [f"The permit's last day is {day(permit.valid_through)}."] if permit else []


def _recount_under_another_edition(ctx: ActContext, permit: Permit) -> None:
    """Count a permit's term again, and tell its holder if the day in their letter no longer holds."""
    was = permit.valid_through
    recount_permit(ctx, permit)
    if permit.valid_through != was:
        text = f"The permit's last day is {day(permit.valid_through)}, and not {day(was)}."
        ctx.record(text, citation=section("8(f)"))
        notify_parties(ctx.case, "Your permit's last day has changed", text, tells=AN_EVENT)


def _announce(ctx: ActContext, application: Application) -> None:
    """Record that the application has become complete or incomplete, and tell both sides."""
    if application.complete_on is None:
        subject = "Application not complete"
        text = f"The application is not complete. It lacks {' and '.join(missing_parts(application))}."
    else:
        subject = "Application complete"
        text = f"The application was complete on {day(application.complete_on)}."
        period = review_period(application)
        if period and period.last_day < ctx.today:  # the notice of deemed approval tells everyone
            ctx.record(text, on=application.complete_on, citation=section("8(c)(2)"))
            return
        if period:
            text += f" The Village has until {day(period.last_day)} to decide."
    ctx.record(text, on=application.complete_on, citation=section("8(c)(2)"))
    notify_parties(ctx.case, subject, text, tells=REVIEW())
    notify_staff(ctx.case, [Role.INSPECTOR, Role.ENGINEER], subject, text)


def review_standing(application: Application, about: str = "") -> list[object]:
    """Return what is lacking, the day of completion and the last day to decide."""
    return [missing_parts(application), application.complete_on, decision_due_on(application)]


def _tell_standing(ctx: ActContext, application: Application, withdrawn: Telling) -> None:
    """Tell the parties what is now lacking, or the present last day, if there is either."""
    if application.state == State.INCOMPLETE:
        text = f"The application is not complete. It lacks {' and '.join(missing_parts(application))}."
    elif application.complete_on and (last_day := decision_due_on(application)):
        text = (
            f"The application was complete on {day(application.complete_on)}. The Village has until "
            f"{day(last_day)} to decide."
        )
    else:
        return
    notify_parties(ctx.case, "Where your application stands", text, tells=REVIEW())


REVIEW: Fact[Application] = Fact("review", review_standing, retell=_tell_standing)


def awaited_parts(application: Application) -> dict[str, str]:
    """Return those of `PARTS` that have not arrived."""
    return {part: words for part, words in PARTS.items() if not getattr(application, f"{part}_received_on")}
