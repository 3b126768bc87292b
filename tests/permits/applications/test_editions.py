"""Which edition of the Chapter a case keeps, and what follows from it."""

import io
from datetime import date, time
from decimal import Decimal

import pytest

from casework.acts.forms import NeedsConfirmation
from casework.cases.editions import cases_to_tell
from casework.cases.models import Case
from casework.deadlines.sweep import sweep
from casework.localtime import today
from ordinance.edition import FIRST_EDITION
from permits.applications.acts.corrections import correct_date
from permits.construction.acts.extensions import renew_permit
from permits.construction.acts.log import record_rain
from permits.fees import ledger
from permits.fees.acts.payments import record_payment
from somerset.demo.dispute_story import AppealStory
from somerset.legacy_import.importer import import_file
from somerset.legacy_import.preview import preview_of
from tests.amending import amend
from tests.support import DATA, act_url, deadlines, duties, fresh, letter_text, mail_to, strike, text_of


def overview(client, story):
    return text_of(client.get(story.application.case.get_absolute_url()))


def solids(story):
    findings = fresh(story).plan.findings
    return next(finding.status for finding in findings if finding.rule == "tss_reduction")


def correct_arrival(story, on, **more):
    correct_date(story.application, story.clerk, which="plan", arrived_on=on, reason="A slip.", **more)


def test_a_complete_case_keeps_its_edition_through_its_permit_and_says_so(story, at, as_):
    assert "Today's rules differ" not in overview(as_("applicant"), story)
    amend("2027-03-02", review=60, permit_term=365, work_notice=3)
    at("2027-03-03")
    assert deadlines(story) == {"deemed_approval": "2027-07-07"}
    assert "as it was first adopted, which it has kept since March 1, 2027" in overview(
        as_("applicant"), story
    )
    assert "valid for 180 days" in text_of(as_("inspector").get(act_url(story, "approve")))
    assert deadlines(story.permit()) == {"permit_expiry": "2027-08-30"}
    assert "at least 5 business days before" in letter_text(story.application.case, "permit")


def test_a_change_of_the_fee_alone_is_not_another_edition(story, at, as_):
    amend("2027-03-02", fee_per_acre=75)
    at("2027-03-03")
    assert "Today's rules differ" not in overview(as_("applicant"), story)


def test_an_incomplete_application_follows_todays_and_is_checked_again(ready, at):
    assert solids(ready.file()) == "pass"
    amend("2027-03-02", review="30 days", new_solids_pct=95)
    at("2027-03-02")
    sweep()
    assert (solids(ready), cases_to_tell()) == ("fail", [])
    assert "95%, in place of 80%" in mail_to("applicant", "The rules have changed")[0].body
    assert len(mail_to("engineer", "findings have changed")) == 1
    assert deadlines(ready.pay()) == {"deemed_approval": "2027-04-01"}


def test_a_last_part_that_came_the_day_before_keeps_the_old_rules_and_says_so(ready, at):
    ready.file()
    amend("2027-03-02", review=30, new_solids_pct=95)
    at("2027-03-03")
    sweep()
    record_payment(
        ready.application,
        ready.clerk,
        amount=ledger.fee(ready.application),
        method="check",
        reference="101",
        payer="Sample Applicant",
        received_on=date(2027, 3, 1),
        confirmed=True,
    )
    assert (solids(ready), deadlines(ready)) == ("pass", {"deemed_approval": "2027-07-07"})
    assert "80%, in place of 95%" in mail_to("applicant", "Other rules apply")[0].body


def test_a_draft_is_told_once_of_a_change_that_is_near(ready, at, as_):
    amend("2027-04-01", new_solids_pct=90)
    amend("2028-04-01", stream_ft=75)
    sweep()
    sweep()
    (warning,) = mail_to("applicant", "The rules will change")
    for text in (warning.body, overview(as_("applicant"), ready)):
        assert "The Chapter changes on April 1, 2027. Unless this application is complete before" in text
        assert ("90%, in place of 80%" in text, "75 feet" in text) == (True, False)
    assert "The Chapter changes" not in overview(as_("applicant"), ready.file().pay())


def test_a_draft_begun_after_an_amendment_hears_nothing_of_it(new_draft):
    amend("2027-02-01", review=60)
    assert (new_draft().application.case.edition.review.length, cases_to_tell()) == (60, [])


def test_a_corrected_day_moves_the_case_and_its_permit_once_that_is_confirmed(permitted, at):
    amend("2027-03-02", permit_term=100)
    at("2027-03-10")
    with pytest.raises(NeedsConfirmation, match="100 days, in place of 180 days"):
        correct_arrival(permitted, date(2027, 3, 2))
    assert fresh(permitted).case.edition == FIRST_EDITION
    correct_arrival(permitted, date(2027, 3, 2), confirmed=True)
    assert deadlines(permitted) == {"permit_expiry": "2027-06-09"}
    assert "as it stood on March 2, 2027" in mail_to("applicant", "Other rules apply")[0].body
    assert "June 9, 2027, and not August 28" in mail_to("applicant", "last day has changed")[0].body
    correct_arrival(permitted, date(2027, 3, 1), confirmed=True)
    assert deadlines(permitted) == {"permit_expiry": "2027-08-28"}


def test_a_struck_payment_leaves_the_case_to_follow_todays_again(story, at):
    amend("2027-03-02", review=20)
    at("2027-03-03")
    strike(story.application, story.clerk, "record_payment")
    assert (fresh(story).case.edition_day, story.application.case.edition.review.length) == (None, 20)
    assert deadlines(story.pay()) == {"deemed_approval": "2027-03-31"}


def test_a_backdated_amendment_moves_no_case_even_when_its_day_is_corrected(story, at):
    at("2027-03-10")
    amend("2027-02-01", review=5)
    sweep()
    correct_arrival(story, date(2027, 3, 2))
    assert (fresh(story).state, deadlines(story)["deemed_approval"]) == ("under_review", "2027-07-08")


def test_a_renewal_is_a_new_application(permitted, at):
    amend("2027-04-01", review=60)
    at("2027-09-01")
    renewal = renew_permit(permitted.application, permitted.applicant)
    assert (renewal.case.edition.review.length, fresh(permitted).case.edition) == (60, FIRST_EDITION)


def test_an_appeal_and_its_remand_keep_the_applications_edition(refused, people, to_hearing, at):
    amend("2027-03-02", review=20, after_answer=5)
    at("2027-03-02")
    story = AppealStory(people, refused.application.case)
    assert story.appeal.case.edition == FIRST_EDITION
    to_hearing(story).hear().vote("remand").decide()
    periods = refused.application.case.deadlines.filter(state="running").values_list("clock", "length")
    assert dict(periods) == {"deemed_approval": 90, "decision_after_answer": 30}


def test_imported_cases_go_by_their_true_dates(people, at):
    at("2027-03-01")
    amend("2027-01-01", review=10, permit_term=400)
    rows = [
        "SW-2026-001,Shed,Sample A,,1 Example Rd,,2,Commercial,2026-12-31,,,,,",
        "SW-2026-002,Barn,Sample B,,2 Example Rd,,2,Commercial,2026-12-31,,,2027-01-05,,",
        "SW-2027-003,Shop,Sample C,,3 Example Rd,,2,Commercial,2027-01-04,,,,,",
    ]
    register = "\n".join([(DATA / "register.csv").read_text().splitlines()[0], *rows]).encode()
    (deemed,) = preview_of(io.BytesIO(register)).deemed
    assert "SW-2027-003: deemed approved from January 20, 2027" in deemed
    assert import_file(io.BytesIO(register))[1]
    shed, barn, shop = (case.application for case in Case.objects.order_by("number"))
    assert (shed.state, barn.permit.valid_through) == ("under_review", date(2027, 7, 4))
    assert shop.permit.valid_through == date(2028, 2, 24)


def test_the_log_and_the_notices_follow_the_edition_in_either_kind_of_day(ready, at):
    figures = {"log_interval": "10 business days", "work_notice": "3 days", "log_rain_hours": 72}
    amend("2027-03-01", log_rain_in=1, **figures)
    story = ready.file().pay().permit().begin_work(date(2027, 3, 2))
    events = story.application.case.events
    assert "it came 1 day ahead, and 3 are required" in events.get(name="notify_start").text
    at("2027-03-03")
    record_rain(story.application, story.applicant, inches=Decimal("0.9"), on=today(), at=time(8))
    assert duties(story)["erosion_log"] == "2027-03-16"
    record_rain(story.application, story.applicant, inches=Decimal(1), on=today(), at=time(8))
    after_rain = story.application.case.deadlines.get(key="rain")
    assert after_rain.title.endswith("by 8:00 a.m. on March 6, 2027")
