"""The Board's report calls a decision in time only when its dates show that."""

from datetime import date

import pytest

from permits.applications.models import Application
from somerset.reports import board
from somerset.reports.tables import REPORTS
from tests.somerset.test_legacy_import import bring_in
from tests.support import REGISTER


def import_one(asked="", answered="", issued=""):
    row = f"SW-2025-001,Store,Sample LLC,1 Main Street,2025-01-06,{asked},{answered},{issued},,,"
    bring_in(f"{REGISTER}\n{row}\n")


def reported():
    (row,) = REPORTS["review-times"].rows(date(2025, 1, 1), date(2025, 12, 31))
    return row[-3], row[-1], " ".join(board.sentences(2025, [board.Comparison("", 0, 0)] * 5))


@pytest.mark.parametrize(
    ("dates", "result"),
    [
        (("", "", "2025-02-03"), "In time"),
        (("", "", "2025-08-05"), "Late"),
        (("2025-02-03", "2025-07-21", "2025-08-05"), "In time"),
        (("2025-02-03", "2025-02-10", "2025-05-05"), "Late"),
        (("2025-02-03", "", "2025-08-05"), "Not known"),
    ],
)
def test_an_imported_decision_is_judged_by_its_dates(people, at, dates, result):
    at("2026-10-01")
    import_one(*dates)
    _, found, sentences = reported()
    assert found == result
    assert f"it made {int(result == 'In time')} in time" in sentences


def test_one_with_no_day_of_completion_is_not_known(people, at):
    at("2026-10-01")
    import_one(issued="2025-02-03")
    Application.objects.update(complete_on=None)
    taken, found, sentences = reported()
    assert (taken, found) == (None, "Not known")
    assert "For 1, the record does not show whether it was in time." in sentences
