"""A violation that an amendment overtakes."""

from datetime import date
from decimal import Decimal

import pytest
from django.urls import reverse

from casework.editions.adopting import adopt
from casework.exceptions import Refused
from casework.localtime import today
from enforcement.acts.court import record_judgment, refer_to_attorney
from enforcement.acts.orders import stop_work
from tests.amending import amend, draft
from tests.support import letter_text, owed, submit, text_in_pdf, text_of, work_text


@pytest.fixture
def overtaken(violated, at):
    """Return a violation with 4 days at the first rate, and 6 at $25 to $500."""
    amend("2027-03-03", review=60)
    amend("2027-03-05", least_forfeiture=25, most_forfeiture=500, to_cease=3)
    at("2027-03-10")
    return violated


def test_each_day_has_its_own_forfeiture(overtaken, as_):
    violation = overtaken.violation
    assert violation.forfeiture_range == (4 * 10 + 6 * 25, 4 * 200 + 6 * 500)
    refer_to_attorney(violation, overtaken.inspector, request="Seek a forfeiture.")
    page = text_of(as_("inspector").get(f"/cases/{violation.case_id}/tab/court/"))
    for text in (page, letter_text(violation.case, "referral")):
        assert "4 days from March 1, 2027, at $10 to $200 a day" in text
        assert "6 days from March 5, 2027, at $25 to $500 a day" in text


@pytest.mark.parametrize(("a_day", "most_days"), [(15, 4), (300, 6), (600, 0)])
def test_a_courts_amount_must_have_been_allowed_on_that_many_days(overtaken, a_day, most_days):
    outcome = {"on": today(), "court": "Municipal Court", "outcome": "Guilty", "a_day": Decimal(a_day)}
    with pytest.raises(Refused, match=f"allowed that on {most_days} days"):
        record_judgment(overtaken.violation, overtaken.inspector, days=most_days + 1, **outcome)
    if most_days:
        record_judgment(overtaken.violation, overtaken.inspector, days=most_days, **outcome)
        assert overtaken.violation.judgments.get().forfeiture == a_day * most_days


@pytest.mark.parametrize(("issued_on", "days", "last_day"), [(4, 10, "2027-03-20"), (5, 3, "2027-03-13")])
def test_an_order_gives_the_days_of_its_own_date_however_late_it_is_served(
    overtaken, as_, issued_on, days, last_day
):
    violation = overtaken.violation
    order = stop_work(
        violation, overtaken.inspector, kind="stop_work", activity="All.", issued_on=date(2027, 3, issued_on)
    )
    amend("2027-03-02", to_cease=1)
    overtaken.serve(order)
    assert owed(violation.case)["ten_days"] == last_day
    poster = text_in_pdf(as_("inspector").get(f"/cases/{violation.case_id}/poster.pdf").getvalue())
    assert all(
        f"within {days} calendar days" in text for text in (poster, letter_text(violation.case, "stop_work"))
    )


def test_a_late_amendment_names_an_order_and_a_referral_until_they_are_looked_at(violated, people, as_):
    violation, clerk, task = violated.violation, as_("clerk"), "Look again at what was issued"
    stop_work(violation, violated.inspector, kind="stop_work", activity="All.")
    refer_to_attorney(violation, violated.inspector, request="Seek a forfeiture.")
    adopt(people["clerk"], draft("2027-02-01", review=60))
    assert task not in work_text(violated.inspector)
    adopt(people["clerk"], draft("2027-02-02", to_cease=15))
    assert task in work_text(violated.inspector)
    assert task in text_of(clerk.get("/office/editions/to-settle/"))
    page = reverse("act", args=[violation.case_id, "settle_what_was_issued"])
    asked = text_of(clerk.get(page))
    assert "it used 10 days, but the Chapter of that day gave 15 days" in asked
    assert "Referral" not in asked
    submit(clerk, page, outcome="We will allow the 15 days.")
    assert task not in work_text(violated.inspector)
    adopt(people["clerk"], draft("2027-02-03", most_forfeiture=500))
    assert "Referral dated March 1, 2027" in text_of(clerk.get(page))
