"""Facts give the same dates in whatever order they are entered."""

from datetime import date
from decimal import Decimal

import pytest

from casework.acts.forms import NeedsConfirmation
from casework.deadlines.sweep import sweep
from casework.exceptions import Refused
from permits.applications.acts.corrections import correct_date
from permits.applications.models import Application
from permits.construction.acts import extensions
from permits.decisions.acts.decisions import approve, disapprove
from permits.decisions.acts.paper import record_paper_decision
from permits.fees import ledger
from permits.fees.acts.payments import record_payment
from permits.fees.acts.reversals import correct_payment
from permits.review.acts.paper import record_paper_answer
from permits.review.acts.requests import accept_revision, answer_request, request_information, send_revision
from somerset.demo.story import sample_file
from tests.support import alerts_on, case_text, deadlines, fresh, mail_to, owed, papers, pdf_text

day = date.fromisoformat


def cash(on, amount="300"):
    return {"method": "cash", "amount": Decimal(amount), "received_on": day(on), "payer": "Store"}


def repay(story, on, **extra):
    payment = ledger.payments(story.application).last()
    correct_payment(story.application, story.clerk, payment=payment, reason="Stamp", **cash(on), **extra)


def on_paper(story, given, on, **extra):
    record_paper_decision(
        story.application,
        story.inspector,
        given=given,
        given_on=day(on),
        evidence=sample_file("letter"),
        text="Why",
        **extra,
    )


def ask(story):
    request_information(story.application, story.inspector, version=story.version, text="Borings")


def test_a_request_sent_after_the_true_day_90_holds_off_nothing(ready, at):
    ready.file()
    at("2027-03-15")
    ready.pay()
    at("2027-07-12")
    ask(ready)
    repay(ready, "2027-03-01", confirmed=True)
    assert (ready.application.state, ready.application.permit.issued_on) == (
        "deemed_approved",
        day("2027-07-08"),
    )


def test_deemed_approval_does_not_cover_a_revision_sent_on_day_89(story, at):
    at("2027-07-06")
    send_revision(story.application, story.applicant, note="A smaller pond")
    at("2027-07-08")
    sweep()
    assert (story.version, fresh(story).decision.version.number) == (2, 1)


def test_a_paper_answer_closes_only_the_requests_sent_before_it(story, at):
    ask(story)
    at("2027-04-01")
    ask(story)
    record_paper_answer(
        story.application, story.clerk, received_on=day("2027-03-15"), papers=papers("answer")
    )
    assert (story.application.state, story.application.open_request.sent_on) == (
        "awaiting_information",
        day("2027-04-01"),
    )
    assert "deemed_approval" not in deadlines(story)


def test_a_paper_request_is_closed_by_an_answer_that_was_entered_first(story, at):
    ask(story)
    at("2027-04-01")
    answer_request(story.application, story.applicant, note="Here")
    on_paper(story, "request_information", "2027-03-20")
    assert (story.application.state, story.application.open_request) == ("under_review", None)


def test_a_paper_decision_is_of_the_plan_that_the_village_had_that_day(story, at):
    ask(story)
    at("2027-04-01")
    answer_request(story.application, story.applicant, note="Here")
    on_paper(story, "disapprove", "2027-03-20")
    assert story.application.decision.version.number == 1


def test_a_paper_permit_can_follow_an_approval_and_its_date_can_be_corrected(story, at):
    approve(story.application, story.inspector, version=1, before_issue=["guarantee"])
    at("2027-04-01")
    on_paper(story, "issue_permit", "2027-03-20")
    correct_date(
        story.application,
        story.clerk,
        which="permit",
        arrived_on=day("2027-03-02"),
        reason="Typo",
        confirmed=True,
    )
    assert story.application.permit.valid_through == day("2027-08-29")
    assert deadlines(story) == {"permit_expiry": "2027-08-29"}


def test_a_fee_recorded_after_a_disapproval_shows_that_it_came_too_late(ready, at, as_):
    ready.file()
    at("2027-08-01")
    disapprove(ready.application, ready.inspector, version=1, reasons="No fee")
    with pytest.raises(NeedsConfirmation, match="Village Attorney"):
        record_payment(ready.application, ready.clerk, **cash("2027-03-01"))
    record_payment(ready.application, ready.clerk, confirmed=True, **cash("2027-03-01"))
    assert "the last day to decide was July 7, 2027" in case_text(as_("inspector"), ready)
    assert mail_to("inspector", "dates of a decided case")


def test_a_correction_that_only_moves_a_deemed_approval_does_not_call_it_void(story, at):
    at("2027-08-01")
    repay(story, "2027-03-02", confirmed=True)
    assert story.application.permit.issued_on == day("2027-07-09")
    assert "still deemed approved" in pdf_text(story, "correction")


def test_retyping_a_payment_with_the_same_day_leaves_a_deemed_approval_alone(story, at):
    at("2027-08-01")
    repay(story, "2027-03-01")
    assert story.application.permits.count() == 1


def test_under_the_strict_reading_a_paper_request_voids_nothing(story, at):
    Application.objects.update(strict_deemed_approval=True)
    at("2027-08-01")
    on_paper(story, "request_information", "2027-04-01")
    assert (story.application.state, story.application.permits.count()) == ("deemed_approved", 1)


def test_an_act_refuses_a_future_date_without_its_form(ready):
    with pytest.raises(Refused, match="today's date or an earlier one"):
        record_payment(ready.file().application, ready.clerk, **cash("2027-03-02"))


def test_a_revision_is_accepted_once(story, at):
    at("2027-03-10")
    send_revision(story.application, story.applicant, note="More")
    accept_revision(story.application, story.inspector)
    with pytest.raises(Refused, match="no longer called for"):
        accept_revision(story.application, story.inspector)


def test_an_unsent_request_is_work_until_it_is_answered(story, at):
    ask(story)
    assert alerts_on(fresh(story).case).startswith("Not yet sent: Request for information")
    at("2027-03-06")
    answer_request(story.application, story.applicant, note="Here")
    case = fresh(story).case
    assert (alerts_on(case), case.waiting_on, case.due_on) == ("", "engineer", day("2027-04-16"))


def test_a_paper_permit_takes_over_the_extension_of_a_void_deemed_approval(story, at):
    at("2027-12-01")
    extensions.request_extension(
        story.application, story.applicant, until=date(2028, 6, 1), progress="Steady."
    )
    extensions.decide_extension(
        story.application, story.inspector, progress="yes", until=date(2028, 6, 1), reasons="Steady."
    )
    at("2028-02-02")
    record_paper_decision(
        story.application,
        story.inspector,
        given="issue_permit",
        given_on=date(2027, 7, 7),
        evidence=sample_file("permit"),
        text="None.",
        confirmed=True,
    )
    assert (story.application.permit.issued_on, story.application.permit.valid_through) == (
        date(2027, 7, 7),
        date(2028, 6, 1),
    )


def test_a_deemed_approval_with_a_corrected_date_keeps_what_was_done_under_it(story, at):
    at("2027-07-20")
    sweep()
    story.begin_work()
    at("2027-12-20")
    until = date(2028, 6, 1)
    extensions.request_extension(story.application, story.applicant, until=until, progress="Half built.")
    extensions.decide_extension(
        story.application, story.inspector, progress="yes", reasons="It is.", until=until
    )
    at("2028-02-01")
    correct_date(
        story.application,
        story.clerk,
        which="plan",
        arrived_on=date(2027, 3, 2),
        reason="The stamp.",
        confirmed=True,
    )
    permit = fresh(story).permit
    assert (permit.issued_on, permit.started_on, permit.valid_through) == (
        date(2027, 7, 9),
        date(2027, 7, 20),
        until,
    )


def test_a_redated_deemed_approval_keeps_its_180_days_and_its_open_request(story, at):
    at("2027-12-20")
    for until in (date(2028, 1, 14), date(2028, 6, 1)):
        extensions.request_extension(story.application, story.applicant, until=until, progress="Half built.")
        if until.month == 1:
            extensions.decide_extension(
                story.application, story.inspector, progress="yes", reasons="It is.", until=until
            )
    correct_date(
        story.application,
        story.clerk,
        which="plan",
        arrived_on=date(2027, 3, 30),
        reason="The stamp.",
        confirmed=True,
    )
    permit = fresh(story).permit
    assert (permit.valid_through - permit.issued_on).days == 180
    assert "extension" in owed(story.application.case)
