"""An amendment that is entered after cases were judged without it."""

from datetime import date
from decimal import Decimal
from uuid import uuid4

import pytest

from casework.acts.forms import NeedsConfirmation
from casework.cases.models import Case
from casework.deadlines.sweep import sweep
from casework.editions import adopting
from casework.editions.models import Amendment
from casework.jobs.queue import run_jobs
from permits.amending.acts import keep_wrong_edition, move_to_right_edition
from permits.amending.overcharges import lower_fee
from permits.fees.acts.payments import record_payment
from permits.review.acts.requests import request_information
from permits.screening.acts import determine, request_determination
from tests.amending import draft
from tests.support import act_url, fresh, mail_to, strike, submit, text_of, work_of, work_text

TASK = "Settle which edition of the Chapter applies"


def enter_late(story, on="2027-02-01", **figures):
    amendment = draft(on, **figures)
    adopting.adopt(story.clerk, amendment)
    return amendment


def last_days(story):
    return set(Case.objects.get().deadlines.filter(state="running").values_list("due_on", flat=True))


def test_it_moves_nothing_and_names_the_case(story, people, as_):
    before = last_days(story)
    amendment = enter_late(story, review=60)
    assert (last_days(story), fresh(story).case.edition.review.length) == ({*before, date(2027, 5, 24)}, 90)
    for user in (story.clerk, people["inspector"]):
        assert f"{TASK}, since an amendment was entered late. The right edition gives less" in work_text(user)
    assert mail_to("inspector", "may be due sooner")
    assert "1 case was judged under the wrong" in text_of(as_("clerk").get(amendment.get_absolute_url()))
    assert "Hardware store" in text_of(as_("clerk").get("/office/editions/to-settle/"))


@pytest.mark.parametrize(
    ("on", "figures"),
    [("2027-03-02", {"review": 60}), ("2027-02-01", {"fee_per_acre": 60}), ("2027-02-01", {"review": 90})],
)
def test_a_case_that_it_would_not_change_is_no_task(story, at, on, figures):
    at("2027-03-10")
    enter_late(story, on, **figures)
    assert TASK not in work_text(story.clerk)


def test_many_cases_are_looked_at_in_the_background(story, monkeypatch):
    monkeypatch.setattr(adopting, "MOST_CASES_AT_ONCE", 0)
    enter_late(story, lake_ft=75)
    run_jobs()
    assert TASK in work_text(story.clerk)


def test_moving_shows_the_new_last_day_first(story, as_):
    enter_late(story, review=60)
    asked = text_of(submit(as_("inspector"), act_url(story, "move_to_right_edition")))
    assert "Due by May 24, 2027" in asked
    assert "was July 7, 2027" in asked
    assert date(2027, 7, 7) in last_days(story)
    move_to_right_edition(story.application, story.clerk, confirmed=True)
    assert last_days(story) == {date(2027, 5, 24)}
    assert TASK not in work_text(story.clerk)
    (told,) = mail_to("applicant", "An amendment applies")
    assert ("60 business days" in told.body, "until May 24, 2027" in told.body) == (True, True)


def test_the_sooner_day_is_given_and_watched_even_if_the_edition_is_kept(story, at):
    enter_late(story, lake_ft=75)
    enter_late(story, "2027-02-02", review=60)
    assert "May 24, 2027" in mail_to("inspector", "may be due sooner")[0].body
    keep_wrong_edition(story.application, story.clerk, reason="The Attorney says so.", confirmed=True)
    assert [task.due_on for task in work_of(story.inspector)] == [date(2027, 5, 24)]
    at("2027-05-24")
    sweep()
    assert mail_to("inspector", "Decide today")
    at("2027-05-25")
    sweep()
    assert (fresh(story).state, len(mail_to("clerk", "may have passed"))) == ("under_review", 1)


def test_a_request_that_came_too_late_under_the_right_edition_is_pointed_out(story, at):
    at("2027-04-15")
    request_information(story.application, story.inspector, version=1, text="Send the borings.")
    enter_late(story, review=20)
    assert "was March 29, 2027" in mail_to("inspector", "may have passed")[0].body


def test_more_calendar_days_are_not_called_less_time(story):
    enter_late(story, review="150 calendar days")
    assert ("gives less" in work_text(story.clerk), mail_to("inspector", "due sooner")) == (False, [])


def test_a_determination_keeps_its_edition_and_is_named_if_that_was_wrong(people, at, as_):
    at("2027-03-01")
    details = {"name": "Pat", "address": "1 Example Rd", "phone": "555-0100", "work": "A shed."}
    case = request_determination(None, once=uuid4(), site_address="1 Elm", parcels=[], sketch=None, **details)
    determine(case.applicability_request, people["inspector"], finding="excluded", reasons="Small.")
    at("2027-03-02")
    adopting.adopt(people["clerk"], draft("2027-02-01", lake_ft=75))
    assert "Look again" not in work_text(people["clerk"])
    adopting.adopt(people["clerk"], draft("2027-02-02", disturbed_under_sf=500))
    assert "Look again" in work_text(people["clerk"])
    assert "Today's rules differ" in text_of(as_("clerk").get(case.get_absolute_url()))


def test_moving_never_approves_a_project_unasked(story, at):
    at("2027-05-03")
    enter_late(story, review=20)
    with pytest.raises(NeedsConfirmation, match=r"(?i)deemed approved"):
        move_to_right_edition(story.application, story.clerk)
    assert fresh(story).state == "under_review"
    move_to_right_edition(story.application, story.clerk, confirmed=True)
    assert fresh(story).state == "deemed_approved"


def test_moving_to_a_longer_review_voids_a_deemed_approval_once_confirmed(story, at):
    at("2027-07-12")
    enter_late(story, review=120)
    assert fresh(story).state == "deemed_approved"
    with pytest.raises(NeedsConfirmation, match="void"):
        move_to_right_edition(story.application, story.clerk)
    move_to_right_edition(story.application, story.clerk, confirmed=True)
    assert fresh(story).state == "under_review"


def test_moving_checks_the_plan_again(story):
    enter_late(story, new_solids_pct=99)
    move_to_right_edition(story.application, story.clerk, confirmed=True)
    assert "fail" in {row.status.value for row in fresh(story).plan.findings if row.rule == "tss_reduction"}


def test_moving_a_permit_shows_its_new_term(permitted):
    enter_late(permitted, permit_term=365)
    with pytest.raises(NeedsConfirmation, match="February 29, 2028"):
        move_to_right_edition(permitted.application, permitted.clerk)


def test_keeping_lasts_until_it_is_struck_or_another_comes_late(story):
    enter_late(story, lake_ft=75)
    keep_wrong_edition(story.application, story.clerk, reason="The Attorney says so.")
    assert (TASK in work_text(story.clerk), fresh(story).case.edition.lake_ft) == (False, 50)
    strike(story.application, story.clerk, "keep_wrong_edition")
    assert TASK in work_text(story.clerk)
    keep_wrong_edition(story.application, story.clerk, reason="The Attorney says so.")
    enter_late(story, "2027-02-02", stream_ft=75)
    assert TASK in work_text(story.clerk)


def test_withdrawing_it_ends_the_task(story, as_):
    amendment = enter_late(story, lake_ft=75)
    submit(as_("clerk"), f"{amendment.get_absolute_url()}take-back/", reason="Wrong year.")
    assert TASK not in work_text(story.clerk)


def test_correcting_its_day_names_the_cases_that_had_it(ready, as_):
    amendment, clerk = enter_late(ready, review=60), as_("clerk")
    ready.file().pay()
    submit(clerk, f"{amendment.get_absolute_url()}correct/")
    page = Amendment.objects.get(state="draft").get_absolute_url()
    submit(clerk, f"{page}ordinance/", number="Ordinance 1", text="As before.", effective_on="2027-04-01")
    assert "1 application became complete" in text_of(clerk.get(f"{page}adopt/"))
    submit(clerk, f"{page}adopt/", confirmed="on")
    assert (fresh(ready).case.edition.review.length, TASK in work_text(ready.clerk)) == (60, True)
    move_to_right_edition(ready.application, ready.clerk, confirmed=True)
    assert date(2027, 7, 7) in last_days(ready)


@pytest.mark.parametrize("paid_the_rest", [False, True])
def test_one_who_paid_the_lawful_fee_was_complete_though_a_wrong_rate_charged_more(
    ready, at, as_, paid_the_rest
):
    def set_rate(per_acre):
        rate = {"effective_on": "2027-02-01", "minimum": 200, "authority": "Resolution 1"}
        submit(as_("clerk"), "/office/fees/", per_acre=per_acre, **rate)

    set_rate(90)
    payment = {"method": "check", "reference": "7", "payer": "Pat", "received_on": date(2027, 3, 1)}
    record_payment(ready.file().application, ready.clerk, amount=Decimal(360), confirmed=True, **payment)
    at("2027-03-20")
    if paid_the_rest:
        payment |= {"reference": "8", "received_on": date(2027, 3, 18)}
        record_payment(ready.application, ready.clerk, amount=Decimal(180), confirmed=True, **payment)
    set_rate(60)
    assert fresh(ready).state == ("under_review" if paid_the_rest else "incomplete")
    assert "Lower the fee" in work_text(ready.clerk)
    assert "complete on March 1, 2027" in text_of(submit(as_("clerk"), act_url(ready, "lower_fee")))
    lower_fee(ready.application, ready.clerk, confirmed=True)
    assert (last_days(ready), "Lower the fee" in work_text(ready.clerk)) == ({date(2027, 7, 7)}, False)
