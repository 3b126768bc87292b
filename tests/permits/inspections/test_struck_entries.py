"""What an inspection becomes when one of its entries is struck."""

from datetime import date

from permits.inspections.acts.scheduling import cancel_inspection, schedule_inspection
from tests.support import duties, strike


def test_an_inspection_that_was_called_off_in_error_is_awaited_again(begun):
    application, inspector = begun.application, begun.inspector
    schedule_inspection(application, inspector, kind="construction", on=date(2027, 3, 8))
    before = duties(begun)
    cancel_inspection(application, inspector, inspection=application.inspections.get(), reason="Snow.")
    assert duties(begun) != before
    strike(application, inspector, "cancel_inspection")
    assert (application.inspections.get().canceled_on, duties(begun)) == (None, before)
