"""What the fee adds to an application's status: returned checks, and online payments to confirm."""

from casework.accounts.models import Role
from casework.cases.kinds import CaseStatus
from casework.cases.models import LAST_IN_QUEUE
from casework.cases.status import with_alert
from casework.deadlines.models import office_calendar
from casework.limits import Period
from casework.words import day, money
from permits.applications.models import Application
from permits.fees import ledger
from permits.fees.models import PaymentReport

TO_CONFIRM = Period(2, business=True)  # the clerk's target, from the day paid


def awaiting_confirmation(report: PaymentReport) -> CaseStatus:
    """Return the status of an application that lacks only the clerk's confirmation of this payment."""
    return CaseStatus(
        waiting_on=Role.CLERK,
        act="confirm_payment",
        item=str(report.pk),
        next_step=(
            f"Confirm the online payment of {day(report.paid_on)}. Review counts from the day it was paid."
        ),
        due_on=office_calendar().last_day(report.paid_on, TO_CONFIRM),
        target=True,
        urgency=report.paid_on,
    )


def with_fee_notices(status: CaseStatus, application: Application) -> CaseStatus:
    """Add to the status any debt for a returned check, and an alert for each unconfirmed online payment."""
    if ledger.owes_for_returned_check(application):
        owed = money(ledger.balance(application))
        status = status._replace(
            next_step=f"{status.next_step} A check was returned, and {owed} is owed.",
            party_step=f"Pay {owed}, because a check was returned. {status.party_step}".strip(),
            party_act=f"{status.party_act} fee",
            urgency=status.urgency or LAST_IN_QUEUE,
        )
        if status.waiting_on == Role.APPLICANT:
            status = status._replace(act=f"{status.act} fee")
    for report in ledger.unsettled_reports(application):
        if (status.act, status.item) == ("confirm_payment", str(report.pk)):  # it is already the next step
            continue
        alert = (
            f"An online payment of {day(report.paid_on)} needs confirming, and may already have started "
            "the clock."
        )
        status = with_alert(status, alert, report.paid_on)
    return status
