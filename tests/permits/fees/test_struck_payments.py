"""A deemed approval that a wrong entry in the ledger voided is back once the entry is struck."""

from datetime import date
from decimal import Decimal

import pytest

from casework.deadlines.sweep import sweep
from casework.ledger.acts import record_returned_check
from permits.fees.acts.online import confirm_payment
from permits.fees.acts.payments import record_payment
from permits.fees.acts.reversals import cancel_payment, correct_payment
from tests.support import duties, fresh, live_letters, strike

EARLIER, FEE = date(2027, 3, 1), Decimal(300)
CASH = {"method": "cash", "amount": FEE, "received_on": EARLIER, "payer": "Pat"}


@pytest.fixture
def deemed(ready, at):
    """Filed on March 1 and paid for on March 3. It was deemed approved in July, and work has begun."""
    ready.file()
    at("2027-03-03")
    ready.pay()
    at("2027-07-20")
    sweep()
    return ready.begin_work()


def standing(story):
    application = fresh(story)
    permits = list(application.permits.filter(voided_on=None).values_list("issued_on", "started_on"))
    return application.state, permits, len(live_letters(application.case, "deemed_approval")), duties(story)


@pytest.mark.parametrize("name", ["cancel_payment", "correct_payment", "record_payment", "confirm_payment"])
def test_the_deemed_approval_is_back_with_the_work_that_was_begun_under_it(deemed, name):
    application, clerk = deemed.application, deemed.clerk
    payment = application.ledger.get(kind="payment")
    if name == "record_payment":  # which is offered only while something is owed
        record_returned_check(application, clerk, payment=payment, returned_on=date(2027, 7, 20))
    before = standing(deemed)
    if name == "cancel_payment":
        cancel_payment(application, clerk, payment=payment, reason="Another case's.", confirmed=True)
    elif name == "correct_payment":
        correct_payment(application, clerk, payment=payment, reason="It came sooner.", confirmed=True, **CASH)
    elif name == "record_payment":
        record_payment(application, clerk, confirmed=True, **CASH)
    else:
        report = application.payment_reports.create(confirmation="A1", amount=FEE, paid_on=EARLIER)
        confirm_payment(application, clerk, report=report, amount=FEE, paid_on=EARLIER, confirmed=True)
    assert standing(deemed) != before
    strike(application, clerk, name)
    assert standing(deemed) == before
