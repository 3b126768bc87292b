"""A term that the Board has put in business days follows the office calendar."""

from datetime import date

from casework.deadlines.closures import add_closure, end_closure
from casework.deadlines.models import Closure
from somerset.demo.dispute_story import ViolationStory
from tests.amending import amend
from tests.support import deadlines, fresh, mail_to, owed


def closure():
    return Closure(name="Moving day", first_day=date(2027, 3, 3), last_day=date(2027, 3, 3))


def test_a_closure_moves_a_permits_last_day_and_back(ready):
    amend("2027-02-01", permit_term="20 business days")
    ready.file().pay().permit()
    add_closure(ready.clerk, closed := closure())
    assert fresh(ready).permit.valid_through == date(2027, 3, 30)
    assert deadlines(ready) == {"permit_expiry": "2027-03-30"}
    assert any("March 29, 2027 to March 30, 2027" in mail.body for mail in mail_to("applicant", "has moved"))
    end_closure(ready.clerk, closed)
    assert fresh(ready).permit.valid_through == date(2027, 3, 29)


def test_a_closure_moves_an_orders_last_day(people, at):
    at("2027-03-01")
    amend("2027-02-01", to_cease="10 business days")
    story = ViolationStory(people, "Grading.", location="Pit Road", name="Digger", address="PO Box 1")
    order = story.serve(story.stop())
    add_closure(people["clerk"], closure())
    order.refresh_from_db()
    assert (order.comply_by, owed(order.violation.case)["ten_days"]) == (date(2027, 3, 16), "2027-03-16")
