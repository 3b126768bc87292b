"""Each invariant holds on a sound case, and fails on one that is made wrong."""

from datetime import date

from casework.letters.models import Letter
from casework.localtime import today
from somerset.mail.pieces import Piece
from tests.simulation.invariants import Invariants, Seen, nobodys_work, reports_that_disagree, untrue_letters
from tests.support import on_case, submit


def test_a_payment_that_one_report_lacks_is_caught(story):
    seen = Seen()
    assert not list(reports_that_disagree(seen))
    seen.fees.pop()
    assert "the Board's fees" in next(reports_that_disagree(seen))


def test_a_debt_that_the_report_lacks_is_caught(costly):
    seen = Seen()
    assert not list(reports_that_disagree(seen))
    seen.owed.pop()
    assert "the cases' balances" in next(reports_that_disagree(seen))


def test_a_closed_month_changes_only_by_a_step_that_names_it(ready, as_, at):
    case, told, untold = ready.file().application.case, Invariants(), Invariants()
    at("2027-04-05")
    told.broken(), untold.broken()
    late = {"method": "cash", "amount": "300", "received_on": "2027-03-02", "payer": "Sample applicant"}
    submit(as_("clerk"), on_case(case, "record_payment"), **late)
    assert not [problem for problem in told.broken([date(2027, 3, 2)]) if "Closed month" in problem]
    assert any("Application fees for 2027-03 went from 0 to 300" in problem for problem in untold.broken())


def test_a_waiting_letter_that_asks_for_what_was_paid_is_caught(story):
    seen = Seen()
    assert not list(untrue_letters(seen))
    case = story.application.case
    letter = Letter(case=case, title="Invoice", dated=today(), html="<p>You owe $300.00.</p>")
    seen.mail.append(Piece(case, "1 Road", letter))
    assert 'says "You owe $300.00"' in next(untrue_letters(seen))


def test_a_debt_in_nobodys_work_is_caught(costly):
    seen = Seen()
    assert not list(nobodys_work(seen))
    seen.tasks = []
    assert any("a balance of 500.00 for costs" in problem for problem in nobodys_work(seen))
