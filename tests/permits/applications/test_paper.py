"""Paper with its true dates, and corrections."""

from datetime import date
from decimal import Decimal

import pytest

from casework.acts.forms import NeedsConfirmation
from casework.deadlines.sweep import sweep
from casework.exceptions import Refused
from casework.letters.models import OutboxMessage
from casework.localtime import today
from permits.applications.acts.corrections import correct_date, correct_details
from permits.applications.acts.drafts import open_application
from permits.applications.acts.paper import receive_on_paper, record_arrival, record_paper_withdrawal
from permits.applications.models import Application
from permits.decisions.acts.paper import record_paper_decision
from permits.review.acts.paper import record_paper_answer
from permits.review.acts.requests import request_information
from somerset.demo.story import Story, sample_file, site
from tests.support import (
    alerts_on,
    case_text,
    deadlines,
    fresh,
    hidden_fields,
    letter_text,
    mail_to,
    papers,
    submit,
    text_in_pdf,
    text_of,
)

SITE = {
    "title": "Barn",
    "description": "A barn",
    "address": "1 Road",
    "parcels": "181102010000",
    "acres": "4.02",
    "legal_description": "Lot 1",
}
PAPER = SITE | {
    "applicant_name": "Sample applicant",
    "applicant_address": "1 Road",
    "method": "cash",
    "amount": "201",
}
PAPER |= dict.fromkeys(
    ("form_received_on", "plan_received_on", "agreement_received_on", "paid_on"), "2027-03-01"
)
# As the act takes them, where `PAPER` is as its form does.
PAPER_INPUTS = {
    "applicant_name": "Sample applicant",
    "applicant_address": "1 Road",
    "confirmed": True,
} | site("Barn", "1 Road", "6", 1, "A barn")


def enter(as_, **changes):
    return submit(as_("clerk"), "/applications/paper/", **PAPER | changes)


def the_story(people):
    return Story(people, Application.objects.get())


def test_a_paper_application_needs_no_account_plan_data_or_meeting(as_, at, people):
    at("2027-04-15")
    page = enter(as_)
    story = the_story(people)
    assert deadlines(story) == {"deemed_approval": "2027-07-07"}
    assert (story.application.case.parties.count(), story.application.plan.data) == (0, None)
    assert "No pre-application meeting is on record" in text_of(page)
    assert [letter.kind for letter in story.application.case.letters.all()] == [
        "application_receipt",
        "payment_receipt",
    ]


def test_it_is_complete_when_the_last_part_arrived_however_late_that_is_recorded(as_, at, people):
    at("2027-04-15")
    enter(as_, agreement_received_on="")
    story = the_story(people)
    assert deadlines(story) == {}
    record_arrival(story.application, story.clerk, part="agreement", received_on=date(2027, 3, 6))
    assert deadlines(story) == {"deemed_approval": "2027-07-13"}


def test_an_entry_with_an_immediate_legal_effect_must_be_confirmed_and_is_made_once(as_, at, people):
    at("2027-08-01")
    client = as_("clerk")
    page = submit(client, "/applications/paper/", **PAPER)
    assert "deemed approved from July 8, 2027" in text_of(page)
    assert not Application.objects.exists()
    for _ in range(2):
        client.post("/applications/paper/", hidden_fields(page) | PAPER | {"confirmed": "on"})
    assert (Application.objects.get().state, Application.objects.get().case.number) == (
        "deemed_approved",
        "SW-2027-0001",
    )


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"paid_on": "2027-04-16"}, "today's date or an earlier one"),
        ({"method": ""}, "how it was paid"),
        ({"paid_on": "0027-03-01"}, "Check the year"),
    ],
)
def test_an_impossible_entry_is_refused(as_, at, changes, says):
    at("2027-04-15")
    assert says in text_of(enter(as_, **changes))
    assert not Application.objects.exists()


@pytest.fixture
def deemed(story, at):
    at("2027-07-09")
    sweep()
    return story


def test_a_reasoned_correction_voids_a_deemed_approval_with_notice(deemed, as_):
    correction = {"which": "agreement", "arrived_on": date(2027, 3, 6), "reason": "The stamp says March 6."}
    with pytest.raises(NeedsConfirmation, match="is void"):
        correct_date(deemed.application, deemed.clerk, **correction)
    assert deemed.application.state == "deemed_approved"
    correct_date(deemed.application, deemed.clerk, confirmed=True, **correction)
    assert (deemed.application.state, deemed.application.permit) == ("under_review", None)
    assert deadlines(deemed) == {"deemed_approval": "2027-07-13"}
    assert "The stamp says March 6." in mail_to("applicant", "Notice of correction")[0].body
    void = as_("applicant").get(
        deemed.application.case.letters.get(kind="deemed_approval").get_absolute_url()
    )
    assert text_in_pdf(void.getvalue()).count("VOID since July 9, 2027") == 2  # on each page
    assert "deemed approved from July 8" in case_text(as_("applicant"), deemed)


def test_a_correction_that_moves_no_clock_leaves_a_deemed_approval_alone(deemed):
    correct_date(deemed.application, deemed.clerk, which="plan", arrived_on=date(2027, 2, 20), reason="Stamp")
    assert (deemed.application.state, deemed.application.permits.count()) == ("deemed_approved", 1)


@pytest.mark.parametrize(
    ("given", "state"),
    [
        ("disapprove", "disapproved"),
        ("approve", "approved"),
        ("issue_permit", "permitted"),
        ("request_information", "awaiting_information"),
    ],
)
def test_a_letter_handed_over_on_day_90_stands_and_one_on_day_91_does_not(deemed, given, state):
    def record(day):
        record_paper_decision(
            deemed.application,
            deemed.inspector,
            given=given,
            given_on=date(2027, 7, day),
            evidence=sample_file("letter"),
            text="Why",
            confirmed=True,
        )

    with pytest.raises(Refused, match="deemed approval stands"):
        record(8)
    record(7)
    assert deemed.application.state == state


def test_a_withdrawal_that_arrived_in_time_voids_a_deemed_approval(deemed):
    record_paper_withdrawal(
        deemed.application,
        deemed.clerk,
        received_on=date(2027, 7, 1),
        evidence=sample_file("letter"),
        confirmed=True,
    )
    assert (deemed.application.state, deadlines(deemed)) == ("withdrawn", {})


def test_a_paper_answer_runs_from_the_day_it_arrived(story, at):
    request_information(story.application, story.inspector, version=1, text="Borings")
    at("2027-04-01")
    with pytest.raises(Refused, match="before March 1"):
        record_paper_answer(
            story.application, story.clerk, received_on=date(2027, 2, 26), papers=papers("answer")
        )
    record_paper_answer(story.application, story.clerk, received_on=date(2027, 3, 6), papers=papers("answer"))
    assert deadlines(story)["decision_after_answer"] == "2027-04-16"


def test_a_confirmation_covers_only_the_effect_that_was_shown(as_, at, people):
    at("2027-08-01")
    client = as_("clerk")
    page = submit(client, "/applications/paper/", **PAPER)
    changed = hidden_fields(page) | PAPER | {"confirmed": "on", "paid_on": "2027-03-02"}
    assert "deemed approved from July 9, 2027" in text_of(client.post("/applications/paper/", changed))
    assert not Application.objects.exists()


def test_an_applicant_without_e_mail_is_told_by_the_office(as_, at, people):
    at("2027-03-01")
    enter(as_)
    story = the_story(people)
    at("2027-07-08")
    sweep()
    assert "Not yet sent: Notice of deemed approval" in alerts_on(fresh(story).case)
    at("2028-01-05")
    sweep()
    assert mail_to("clerk", "Pass this on to the applicant: Permit expired")


def test_a_plan_that_came_later_bears_its_own_day(people, at):
    at("2027-03-10")
    application = open_application(
        receive_on_paper, people["clerk"], form_received_on=date(2027, 3, 1), **PAPER_INPUTS
    )
    record_arrival(application, people["clerk"], part="plan", received_on=date(2027, 3, 8))
    assert application.plan.received_on == date(2027, 3, 8)


def test_an_old_filing_that_is_already_deemed_approved_gets_one_letter(people, at):
    at("2027-08-02")
    days = dict.fromkeys(
        ("form_received_on", "plan_received_on", "agreement_received_on", "paid_on"), date(2027, 3, 1)
    )
    application = open_application(
        receive_on_paper,
        people["clerk"],
        method="cash",
        amount=Decimal(300),
        applicant_email="a@example.org",
        **days,
        **PAPER_INPUTS,
    )
    assert [letter.kind for letter in application.case.letters.all()] == ["deemed_approval"]
    assert "also receipt R-2027-0001, for the $300.00" in letter_text(application.case, "deemed_approval")
    assert OutboxMessage.objects.filter(to="a@example.org").count() == 1


def test_a_bounced_notice_is_retried_at_the_corrected_address(people, at):
    at("2027-03-01")
    application = open_application(
        receive_on_paper,
        people["clerk"],
        form_received_on=today(),
        applicant_email="wrong@example.org",
        **PAPER_INPUTS,
    )
    bounced = OutboxMessage.objects.get(to="wrong@example.org")
    details = {name: value for name, value in PAPER_INPUTS.items() if name != "confirmed"}
    correct_details(
        application, people["clerk"], applicant_email="right@example.org", reason="Bounced.", **details
    )
    bounced.refresh_from_db()
    assert bounced.to == "right@example.org"
