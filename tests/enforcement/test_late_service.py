"""A notice of violation that is served after its own due date."""

from datetime import date

import pytest

from casework.acts.forms import NeedsConfirmation
from casework.localtime import today
from enforcement.acts import orders, service


def test_serving_a_notice_after_its_due_date_is_questioned(violated, at):
    order = orders.issue_notice(
        violated.violation, violated.inspector, remedy="Fence.", comply_by=date(2027, 3, 8)
    )
    at("2027-03-10")
    with pytest.raises(NeedsConfirmation, match="served after its own due date, March 8, 2027"):
        service.record_service(
            violated.violation, violated.inspector, order=order, served_how="hand", served_on=today()
        )
