"""The tasks that an application's fee gives: paying it, collecting it, and confirming online payments."""

from collections.abc import Iterator
from decimal import Decimal

from casework.accounts.models import Role
from casework.cases.kinds import CaseStatus, step_for
from casework.cases.models import Task
from casework.deadlines.models import office_calendar
from casework.words import day, money
from ordinance.edition import Period
from permits.applications.models import Application, State
from permits.fees import ledger
from permits.fees.models import PaymentReport

TO_CONFIRM = Period(2, business=True)  # the clerk's target, from the day paid


def fee_owed(application: Application) -> Decimal:
    """Return what the applicant is still asked to pay."""
    return max(ledger.balance(application), Decimal())


def fee_in_words(application: Application) -> str:
    """Return the sentence that says what is owed of the fee, which must be something."""
    owed = money(fee_owed(application))
    if ledger.owes_for_returned_check(application):
        return f"A payment was returned, and {owed} is owed."
    return f"Of the fee, {owed} is still owed."


def awaiting_confirmation(report: PaymentReport) -> CaseStatus:
    """Return the status of an application that lacks only the clerk's confirmation of this payment."""
    text = f"Confirm the online payment of {day(report.paid_on)}. It counts from the day it was paid."
    due_on = office_calendar().last_day(report.paid_on, TO_CONFIRM)
    step = step_for(
        Role.CLERK, text, "confirm_payment", due_on, item=str(report.pk), target=True, business=True
    )
    return CaseStatus(step=step, due_on=due_on)


def fee_tasks(application: Application, step: Task | None) -> Iterator[Task]:
    """Yield the fee's tasks, but for what the application's next step already asks. Nobody is asked
    to pay while a payment waits to be confirmed."""
    reports = list(ledger.unsettled_reports(application))
    if not reports and application.state != State.INCOMPLETE and (owed := fee_owed(application)):
        is_returned = ledger.owes_for_returned_check(application)
        why = "because a payment was returned" if is_returned else "which is still owed of the fee"
        yield step_for(Role.APPLICANT, f"Pay {money(owed)}, {why}.", "fee")
        text = f"Collect the fee. {fee_in_words(application)}"
        yield Task(role=Role.CLERK, text=text, act="record_payment", is_alert=True)
    for report in reports:
        if not (step and (step.act, step.item) == ("confirm_payment", str(report.pk))):
            yield Task(
                role=Role.CLERK,
                text=f"An online payment of {day(report.paid_on)} needs confirming, and may already have "
                "started the clock.",
                due_on=report.paid_on,
                target=True,
                act="confirm_payment",
                item=str(report.pk),
                is_alert=True,
            )
