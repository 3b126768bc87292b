"""Every act says how it is taken back, and "This is wrong" is the one way in."""

from datetime import date

import pytest
from django.test import Client

from appeals.models import Appeal
from casework.acts.forms import NeedsConfirmation
from casework.acts.journal import watched
from casework.acts.wrapper import ACTS
from casework.acts.wrong_entries import strike_photograph
from casework.cases.kinds import KINDS
from casework.exceptions import Refused
from casework.localtime import today
from enforcement.models import Complaint, Violation
from permits.applications.acts.drafts import open_application
from permits.applications.acts.paper import receive_on_paper
from permits.applications.models import Application
from permits.construction.acts import extensions, notices
from permits.decisions.acts.decisions import approve
from permits.fees import ledger
from permits.maintenance.acts import transfers
from permits.screening.models import ApplicabilityRequest
from somerset.demo.dispute_story import AppealStory, ViolationStory, complain
from somerset.demo.site_story import sample_photograph
from somerset.demo.story import site
from somerset.register import blds
from somerset.reports.tables import REPORTS
from somerset.verification import faults
from tests.support import (
    answers_on,
    case_text,
    deadlines,
    duties,
    entry_of,
    fresh,
    on_case,
    owed,
    page_html,
    strike,
    text_of,
)

PAPER = {
    "applicant_name": "Sample applicant",
    "applicant_address": "1 Road",
    "form_received_on": date(2027, 3, 1),
}


@pytest.mark.parametrize("act", ACTS.values(), ids=ACTS)
def test_every_act_says_how_it_is_taken_back(act):
    undo = act.undo
    assert undo
    assert undo.writes is not None or undo.corrected_by or undo.why_final
    named = [*undo.needed_by.split(), *(way.partition("/")[0] for way in undo.corrected_by.split())]
    assert set(named) <= set(ACTS)


def test_what_an_act_says_it_writes_exists_on_its_kind_of_case():
    models = {
        "application": Application,
        "violation": Violation,
        "complaint": Complaint,
        "appeal": Appeal,
        "applicability": ApplicabilityRequest,
    }
    for kind, model in models.items():
        for name in KINDS[kind].state_machine.table.keys() & ACTS.keys():
            lookups = (ACTS[name].undo.writes or "").split()
            assert bool(watched(model(pk=1), lookups)) == bool(lookups)


def test_staff_see_what_follows_before_they_strike_an_entry(story, as_):
    case, clerk = story.application.case, as_("clerk")
    url = on_case(case, "strike_entry", entry_of(case, "record_payment").pk)
    assert url in page_html(clerk, case)
    assert "This is wrong" not in case_text(as_("applicant"), story)
    page = clerk.get(url)
    for follows in (
        "changes from $0.00 to $300.00",
        "No longer due: Last day to decide",
        "gets a notice of correction",
        "Correct a payment",
    ):
        assert follows in text_of(page)
    assert fresh(story).state == "under_review"

    clerk.post(url, answers_on(page) | {"reason": "Another case's check.", "confirmed": "on"})
    assert (fresh(story).state, ledger.balance(story.application), deadlines(story)) == (
        "incomplete",
        300,
        {},
    )
    assert "Struck" in case_text(as_("applicant"), story)
    assert [row[3::2] for row in REPORTS["fees"].rows(today(), today())] == [
        ("Paid by check", 300),
        ("Entry struck", -300),
    ]
    assert "It was struck on March 1, 2027" in text_of(clerk.get(url))
    assert list(faults()) == []


def test_a_decision_can_be_struck_only_until_its_letter_goes_out(story):
    approve(story.application, story.inspector, version=1)
    with pytest.raises(Refused, match="Only the Building Inspector"):
        strike(story.application, story.clerk, "approve")
    strike(story.application, story.inspector, "approve")
    assert (fresh(story).state, deadlines(story), duties(story)) == (
        "under_review",
        {"deemed_approval": "2027-07-07"},
        {},
    )
    assert not story.application.case.letters.uninformed()
    story.permit()
    with pytest.raises(Refused, match="the decision stands"):
        strike(story.application, story.inspector, "approve")


def test_an_entry_on_which_a_later_one_rests_names_it(begun):
    begun.log()
    with pytest.raises(Refused, match=r"A later entry rests on it.*erosion log entry was made"):
        strike(begun.application, begun.inspector, "notify_start")


def test_a_completion_that_never_happened_is_struck(begun, at):
    before = duties(begun)
    at("2027-03-04")
    notices.notify_completion(begun.application, begun.clerk, completed_on=today())
    strike(begun.application, begun.clerk, "notify_completion")
    assert (duties(begun), begun.application.case.status) == (before, "Under construction")


def test_a_service_that_never_happened_is_struck(violated):
    violated.notice()
    strike(violated.violation, violated.inspector, "record_service")
    assert (set(owed(violated.violation.case)), violated.violation.noticed_on) == ({"serve"}, None)


def test_a_struck_order_frees_the_permit(violated, permitted):
    violated.stop()
    assert fresh(permitted).case.status == "Ordered to stop work"
    strike(violated.violation, violated.inspector, "stop_work")
    assert (fresh(permitted).case.status, permitted.application.restraints) == ("Permit issued", {})


def test_a_wrong_lot_is_struck(permitted):
    application = permitted.application
    transfers.split_parcel(
        application, permitted.clerk, parcel="181-9001-00-000", lots=["181-9001-00-001 Lot 1"]
    )
    strike(application, permitted.clerk, "split_parcel")
    assert (fresh(permitted).case.site.parcel_numbers, application.lots.count()) == ("181-9001-00-000", 0)


def test_a_wrong_photograph_leaves_the_applicants_view(permitted, as_):
    done = permitted.inspect(
        "construction", photographs=[wrong := sample_photograph(), right := sample_photograph()]
    )
    strike_photograph(
        permitted.application, permitted.inspector, photographs=[str(wrong.pk)], reason="Another site."
    )
    assert list(done.photographs.all()) == [right]
    assert [as_(who).get(wrong.get_absolute_url()).status_code for who in ("applicant", "inspector")] == [
        404,
        200,
    ]


def test_an_extension_to_2071_is_questioned_and_can_be_struck(permitted):
    application, inspector = permitted.application, permitted.inspector
    extensions.request_extension(application, permitted.applicant, until=date(2027, 10, 1), progress="Half.")
    granted = {"progress": "yes", "reasons": "Seen.", "until": date(2071, 10, 1)}
    with pytest.raises(NeedsConfirmation, match="over 44 years from now"):
        extensions.decide_extension(application, inspector, **granted)
    extensions.decide_extension(application, inspector, confirmed=True, **granted)
    strike(application, inspector, "decide_extension")
    assert (application.permit.valid_through, deadlines(permitted)) == (
        date(2027, 8, 28),
        {"permit_expiry": "2027-08-28"},
    )
    assert "extension" in duties(permitted)


def test_a_paper_application_entered_twice_is_questioned_and_can_be_struck(people, at, as_):
    at("2027-03-02")
    paper = PAPER | site("Barn", "1 Road", "6", 1, "A barn")
    open_application(receive_on_paper, people["clerk"], **paper)
    with pytest.raises(NeedsConfirmation, match="SW-2027-0001, is already on the record"):
        open_application(receive_on_paper, people["clerk"], **paper)
    twin = open_application(receive_on_paper, people["clerk"], confirmed=True, **paper)
    strike(twin, people["clerk"], "receive_on_paper")
    assert (twin.case.status, twin.case.waiting_on, ledger.balance(twin)) == ("Entered in error", "", 0)
    assert not twin.case.tasks.exclude(act="pass_on_notices").exists()
    public = Client()
    assert twin.case.number not in text_of(public.get("/register/"))
    assert public.get(f"/permits/{twin.case.number}/").status_code == 404
    assert [row[0] for row in blds.rows()] == ["SW-2027-0001"]
    assert as_("clerk").get(twin.case.get_absolute_url()).status_code == 200


def test_an_appeal_entered_twice_is_questioned_and_can_be_struck(appealed, refused, people):
    with pytest.raises(NeedsConfirmation, match="The same appeal, A-2027-0001"):
        AppealStory(people, refused.application.case)
    twin = AppealStory(people, refused.application.case, confirmed=True).appeal
    strike(twin, people["clerk"], "file_appeal")
    assert (twin.state, owed(twin.case), set(owed(appealed.appeal.case))) == (
        "struck",
        {},
        {"hear", "set_hearing"},
    )


def test_striking_a_violation_reopens_its_complaint(people, at):
    at("2027-03-01")
    complaint = complain("Pit Road", "Mud.")
    found = ViolationStory(
        people, "Grading.", complaint=complaint, location="Pit Road", name="Digger", address="Box 1"
    )
    at("2027-03-03")
    strike(found.violation, found.inspector, "open_violation")
    complaint.refresh_from_db()
    assert (found.violation.state, complaint.state, owed(complaint.case)) == (
        "struck",
        "received",
        {"investigate": "2027-03-08"},
    )


def test_recommending_approval_over_a_failure_is_questioned(new_draft):
    story = new_draft().meet().fill_in({"water_quality.areas.0.discharged_lb": 1900}).file().pay()
    with pytest.raises(NeedsConfirmation, match="recommend approval of a plan that fails"):
        story.review()


def test_an_order_that_is_under_appeal_cannot_be_struck(violated, people):
    violated.stop()
    AppealStory(people, violated.violation.case)
    with pytest.raises(Refused, match="A-2027-0001 contests it"):
        strike(violated.violation, violated.inspector, "stop_work")
