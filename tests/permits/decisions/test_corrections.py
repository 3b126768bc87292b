"""Decisions and their letters stay true after late paper and second thoughts."""

import json
from datetime import date
from decimal import Decimal

import pytest
from django.urls import reverse

from appeals.contested import Contested
from casework.letters.models import OutboxMessage
from casework.letters.outbox import FOLDER
from casework.localtime import today
from enforcement.acts import orders
from permits.applications.acts.corrections import correct_details
from permits.applications.acts.drafts import open_with
from permits.applications.acts.filing import withdraw
from permits.applications.acts.paper import receive_on_paper, record_arrival
from permits.decisions.acts.decisions import disapprove, require_before_issue
from permits.fees import ledger
from permits.fees.acts.reversals import correct_payment, record_returned_check
from permits.review.acts import findings as review
from permits.review.acts.comments import add_comment
from permits.review.acts.requests import answer_request, request_information, send_revision
from permits.review.findings import reviewed_findings
from somerset.demo.dispute_story import AppealStory, ViolationStory
from somerset.demo.story import sample_file, sample_plan, site
from standards.measures import UNITS
from standards.village import Determination, Kind, Village
from tests.appeals.variances import removing, solids
from tests.support import (
    act_url,
    answers_on,
    case_text,
    deadlines,
    findings_on,
    fresh,
    letter_text,
    owed,
    text_of,
    work_text,
)

PAPER = {"applicant_name": "Sample applicant", "applicant_address": "1 Road", "confirmed": True} | site(
    "Barn", "1 Road", "6", 1, "A barn"
)


def test_a_variance_carries_its_figure(new_draft, people, to_hearing):
    story = new_draft().meet().fill_in(removing("73.6")).file().pay()
    variance = (
        to_hearing(AppealStory(people, story.application.case, "variance"))
        .hear()
        .vote("grant")
        .decide(limit=Decimal(75), confirmed=True)
    )
    assert (solids(story).status, solids(story).required) == ("fail", "at least 75%, by variance")
    assert "At least 75%" in letter_text(variance.appeal.case, "appeal_decision")
    send_revision(story.upload(removing("75")).application, story.applicant)
    assert solids(story).status == "pass"
    assert solids(story).basis


@pytest.mark.parametrize(
    ("rule", "change", "enough", "too_much"),
    [
        ("peak_flow", {"discharge_points.0.post.2.peak_cfs": 50}, 50, 49),
        ("pretreatment", {"infiltration_devices.0.pretreatment_tss_pct": 60}, 60, 61),
        ("groundwater_separation", {"infiltration_devices.0.separation_ft": 2}, 2, 3),
        (
            "karst_setback",
            {"infiltration_devices.0.karst": [{"position": "downgradient", "distance_ft": 80}]},
            80,
            81,
        ),
        (
            "well_setback",
            {
                "infiltration_devices.0.wells": [
                    {"kind": "private", "distance_ft": 70},
                    {"kind": "community", "distance_ft": 5000},
                ]
            },
            70,
            71,
        ),
        ("protective_width", {"protective_areas.0.impervious_setback_ft": 5}, 5, 6),
    ],
)
def test_each_kind_of_figure_is_tested_against_its_variance(rule, change, enough, too_much):
    def fails(limit):
        variance = Determination(
            Kind.VARIANCE,
            rule,
            "Commission",
            date(2027, 1, 1),
            "Granted.",
            limit=Decimal(limit),
            unit=UNITS[rule][0],
        )
        return any(
            finding.status == "fail"
            for finding in findings_on(sample_plan(change), Village(determinations=(variance,)))
            if finding.rule == rule
        )

    assert (fails(enough), fails(too_much)) == (False, True)


def test_a_variances_conditions_reach_an_issued_permit(new_draft, people, to_hearing):
    story = new_draft().meet().fill_in(removing("73.6")).file().pay().permit(ground="Nearly.")
    to_hearing(AppealStory(people, story.application.case, "variance")).hear().vote("grant").decide(
        conditions=["Sweep the lot monthly."]
    )
    permit = letter_text(story.application.case, "permit")
    assert "Amended storm water management permit" in permit
    assert "Sweep the lot monthly." in permit
    assert "August 28, 2027" in permit


def test_a_reversal_of_something_else_takes_effect_once_it_is_linked(refused, people, to_hearing, as_):
    story = AppealStory(people, refused.application.case, contested=Contested("The letter I got"))
    appeal = to_hearing(story).hear().vote("reverse").decide().appeal
    assert (fresh(refused).state, "carry_out" in owed(appeal.case)) == ("disapproved", True)
    letter = refused.application.case.letters.get(kind="disapproval")
    as_("inspector").post(reverse("act", args=[appeal.case_id, "link_decision"]), {"contested": letter.pk})
    assert (fresh(refused).state, "carry_out" in owed(appeal.case)) == ("approved", False)


def test_a_plan_that_came_later_bears_its_own_day(people, at):
    at("2027-03-10")
    application = open_with(receive_on_paper, people["clerk"], form_received_on=date(2027, 3, 1), **PAPER)
    record_arrival(application, people["clerk"], part="plan", received_on=date(2027, 3, 8))
    assert application.plan.received_on == date(2027, 3, 8)


def test_an_order_entered_late_bears_its_true_date_and_can_be_appealed(permitted, people, at):
    at("2027-03-15")
    found = ViolationStory(people, "Mud.", permit_number="SW-2027-0001", began_on=date(2027, 3, 5))
    order = orders.stop_work(
        found.violation, found.inspector, kind="stop_work", activity="All.", issued_on=date(2027, 3, 8)
    )
    assert order.letter.dated == date(2027, 3, 8)
    assert AppealStory(people, found.violation.case, learned_on=date(2027, 3, 9)).appeal.last_day == date(
        2027, 4, 8
    )


def test_an_old_filing_that_is_already_deemed_approved_gets_one_letter(people, at):
    at("2027-08-02")
    days = dict.fromkeys(
        ("form_received_on", "plan_received_on", "agreement_received_on", "paid_on"), date(2027, 3, 1)
    )
    application = open_with(
        receive_on_paper,
        people["clerk"],
        method="cash",
        amount=Decimal(300),
        applicant_email="a@example.org",
        **days,
        **PAPER,
    )
    assert [letter.kind for letter in application.case.letters.all()] == ["deemed_approval"]
    assert "also receipt R-2027-0001, for the $300.00" in letter_text(application.case, "deemed_approval")
    assert OutboxMessage.objects.filter(to="a@example.org").count() == 1


def test_a_corrected_receipt_gives_the_day_on_which_the_decision_is_now_due(story, at):
    request_information(story.application, story.inspector, version=1, text="Borings.")
    at("2027-03-10")
    answer_request(story.application, story.applicant, note="Here.")
    true = {"method": "cash", "amount": Decimal(300), "received_on": date(2027, 3, 1), "payer": "A"}
    correct_payment(
        story.application,
        story.clerk,
        payment=ledger.payments(story.application).get(),
        reason="Cash.",
        **true,
    )
    assert deadlines(story)["decision_after_answer"] == "2027-04-21"
    assert "has until April 21, 2027" in letter_text(story.application.case, "payment_receipt")


def test_an_amended_request_takes_the_unsent_one_off_the_stack(story):
    case = story.application.case
    for text in ("Borings.", "A soil map."):
        request_information(story.application, story.inspector, version=1, text=text)
    assert case.letters.uninformed().count() == 1
    assert "Borings. A soil map." in letter_text(case, "information_request")
    withdraw(story.application, story.applicant)
    assert not case.letters.uninformed()


def test_a_disapproval_for_a_returned_check_keeps_the_engineers_reasons(story, as_):
    story.review("disapprove", "The pond is too small.")
    record_returned_check(
        story.application, story.clerk, payment=ledger.payments(story.application).get(), returned_on=today()
    )
    reasons = answers_on(as_("inspector").get(act_url(story, "disapprove")))["reasons"]
    assert "The pond is too small." in reasons
    assert "a check was returned" in reasons


def test_the_applicant_sees_the_engineers_ruling_but_not_the_note(story, as_, api):
    key = next(
        reviewed.key
        for reviewed in reviewed_findings(story.application)
        if reviewed.finding.rule == "tss_reduction"
    )
    review.overrule_finding(
        story.application, story.engineer, key=key, status="fail", reason="A private note."
    )
    for url in (
        reverse("case_tab", args=[story.application.case_id, "plan"]),
        reverse("plan_version", args=[story.application.case_id, 1]),
    ):
        text = text_of(as_("applicant").get(url))
        assert "Overruled from" in text
        assert "A private note." not in text
    rows = (
        api("applicant")
        .get(f"/api/v1/plan-versions/{story.application.plan.pk}/findings/?rule=tss_reduction")
        .json()
    )
    assert '"status": "fail"' in json.dumps(rows)


def test_a_marked_up_file_is_enclosed_with_the_letter(story, as_):
    add_comment(
        story.application, story.engineer, text="See the sheet.", document=(sheet := sample_file("mark-up"))
    )
    request_information(story.application, story.inspector, version=1)
    assert list(story.application.case.letters.last().enclosures.all()) == [sheet]
    assert "with Sample mark-up.txt enclosed" in text_of(as_("clerk").get(act_url(story, "record_delivery")))


def test_with_no_mail_server_every_notice_is_someones_task(story, settings, as_):
    settings.EMAIL_BACKEND = FOLDER
    require_before_issue(story.application, story.inspector, before_issue=["neighbors"])
    assert "Pass on 1 notice" in work_text(story.clerk)
    page = as_("clerk").get(url := act_url(story, "pass_on_notices"))
    assert "Make legal arrangements" in text_of(page)
    as_("clerk").post(url, answers_on(page) | {"how": "mailed"})
    assert "Pass on" not in work_text(story.clerk)


def test_a_bounced_notice_is_retried_at_the_corrected_address(people, at):
    at("2027-03-01")
    application = open_with(
        receive_on_paper,
        people["clerk"],
        form_received_on=today(),
        applicant_email="wrong@example.org",
        **PAPER,
    )
    bounced = OutboxMessage.objects.get(to="wrong@example.org")
    details = {name: value for name, value in PAPER.items() if name != "confirmed"}
    correct_details(
        application, people["clerk"], applicant_email="right@example.org", reason="Bounced.", **details
    )
    bounced.refresh_from_db()
    assert bounced.to == "right@example.org"


@pytest.mark.parametrize(("mailed", "state"), [("2027-07-07", "met"), ("2027-07-08", "late")])
def test_a_deadline_is_met_only_when_the_letter_goes(story, at, as_, mailed, state):
    disapprove(story.application, story.inspector, version=1, reasons="Too small.")
    assert "Not met until the letter goes out" in case_text(as_("inspector"), story)
    at(mailed)
    assert story.post_letters().application.case.deadlines.get().state == state
