"""Which permit a violation is under: found when it is opened, asked about when in doubt, and corrected."""

import pytest

from casework.acts.forms import NeedsConfirmation
from casework.cases.models import Case, Site
from casework.deadlines.sweep import sweep
from casework.exceptions import Refused
from enforcement.acts import orders
from enforcement.acts.bills import bill_costs
from enforcement.acts.guarantees import take_from_guarantee
from enforcement.acts.sites import link_complaint
from enforcement.acts.tying import tie_violation
from enforcement.models import Violation
from permits.construction.models import Lot
from permits.guarantees.ledger import drawable
from permits.maintenance.acts.listing import open_listing
from somerset.demo.dispute_story import ViolationStory, complain
from somerset.demo.land import load, number_of
from tests.county import parcel
from tests.support import answers_on, fresh, letter_text, live_letters, on_case, strike, submit, text_of

DIGGER = {"name": "A digger", "address": "PO Box 1"}


def stop(violation, people):
    orders.stop_work(violation, people["inspector"], kind="stop_work", activity="All grading.")


def questions(violation):
    return [task.text for task in violation.case.tasks.filter(act="tie_violation")]


@pytest.fixture
def untied(guaranteed, people):
    """The permittee's violation, entered as work with no permit."""
    name, address, email = guaranteed.application.addressee
    return ViolationStory(people, "Mud.", location="Back lane", name=name, address=address, email=email)


@pytest.mark.parametrize("where", ["200 MAIN ST., Somerset, WI 54025", "Behind the store"])
def test_a_violation_from_a_complaint_at_a_permit_or_linked_to_it_is_under_it(guaranteed, people, as_, where):
    complaint, application = complain(where, "Mud."), guaranteed.application
    if where == "Behind the store":
        link_complaint(complaint, people["clerk"], number=application.case.number)
    url = f"/violations/new/?complaint={complaint.pk}"
    form = answers_on(as_("inspector").get(url))
    assert form["permit_number"] == application.case.number
    as_("inspector").post(url, form | {"nature": "Mud on the road.", "permit_number": ""})
    violation = Violation.objects.get()
    assert (violation.application, violation.basis) == (application, "permit")
    assert violation.name == application.applicant_name
    stop(violation, people)
    assert fresh(guaranteed).permit.restraint


def test_a_violation_on_a_lot_that_was_split_off_is_under_the_permit_and_stays_on_its_lot(permitted, people):
    application = permitted.application
    load(people["clerk"], "parcels", [parcel(7, SITEADRESS="9 ELM ST")])
    lot = application.case.site.parcels.model.objects.get_or_create(number=number_of(7))[0]
    Lot.objects.create(application=application, parcel=lot, split_from=application.case.site.parcels.first())
    violation = ViolationStory(people, "Mud.", location="9 Elm Street", **DIGGER).violation
    assert (violation.application, violation.name) == (application, "A digger")
    assert (violation.case.site.address, violation.case.site.parcel_numbers) == ("9 Elm Street", lot.number)


def test_a_doubtful_address_is_asked_about_and_the_answer_is_kept(permitted, people):
    with pytest.raises(Refused, match=f"may be under {permitted.application.case.number}"):
        ViolationStory(people, "Mud.", location="Across from 200 Main", **DIGGER)
    assert not Violation.objects.exists()
    story = ViolationStory(people, "Mud.", location="Across from 200 Main", has_no_permit=True, **DIGGER)
    assert (story.violation.application, questions(story.violation)) == (None, [])


def test_an_earlier_violation_at_a_permit_becomes_a_task_and_is_not_changed(untied, guaranteed, as_):
    violation = untied.violation
    Site.objects.filter(cases=violation.case).update(address="200 Main St")
    Case.objects.update(awaits_upgrade=True)
    sweep()
    violation.refresh_from_db()
    assert violation.application is None
    assert guaranteed.application.case.number in questions(violation)[0]
    submit(as_("inspector"), on_case(violation.case, "tie_violation"), site="none")
    assert questions(violation) == []


def test_tying_it_later_stops_the_permit_and_uses_the_guarantee_first(untied, guaranteed, people, as_):
    violation, number = untied.violation, guaranteed.application.case.number
    untied.notice()
    untied.village_work("400")
    stop(violation, people)
    bill_costs(violation, people["clerk"])
    browser, url = as_("inspector"), on_case(violation.case, "tie_violation")
    assert "No application has" in text_of(submit(browser, url, site="another", number="SW-1"))
    asked = submit(browser, url, site="another", number=number.lower())
    assert f"now applies to {number}" in text_of(asked)
    assert "is void. The guarantee comes first" in text_of(asked)
    browser.post(url, answers_on(asked) | {"confirmed": "on"})
    violation.refresh_from_db()
    assert fresh(guaranteed).permit.restraint
    assert not live_letters(violation.case, "bill")
    assert number in letter_text(violation.case, "change_of_site")
    take_from_guarantee(violation, people["inspector"])
    assert violation.owed == 0


def test_untying_frees_the_permit_and_puts_back_what_its_guarantee_paid(guaranteed, violated, people):
    violation, inspector = violated.violation, people["inspector"]
    held = drawable(fresh(guaranteed), "construction")
    violated.notice()
    violated.village_work("400")
    stop(violation, people)
    orders.suspend_permit(violation, inspector, reasons="No pond.")
    take_from_guarantee(violation, inspector)
    with pytest.raises(Refused, match="Say why"):
        tie_violation(violation, inspector, site="none")
    with pytest.raises(NeedsConfirmation, match=r"Suspension .* is retracted.*\$400.00 goes back"):
        tie_violation(violation, inspector, site="none", reason="Next door.")
    tie_violation(violation, inspector, site="none", reason="Next door.", confirmed=True)
    assert not fresh(guaranteed).permit.restraint
    assert (drawable(fresh(guaranteed), "construction"), violation.owed) == (held, 400)
    assert (violation.basis, questions(violation)) == ("no_permit", [])
    assert {order.kind for order in violation.in_force} == {"notice", "stop_work"}
    with pytest.raises(Refused):
        strike(violation, inspector, "take_from_guarantee")
    assert (drawable(fresh(guaranteed), "construction"), violation.owed) == (held, 400)


def test_striking_an_order_from_before_the_tie_frees_the_present_permit(untied, guaranteed, people):
    stop(untied.violation, people)
    tie_violation(
        untied.violation, people["inspector"], site=guaranteed.application.case.number, confirmed=True
    )
    assert fresh(guaranteed).permit.restraint
    strike(untied.violation, people["inspector"], "stop_work")
    assert not fresh(guaranteed).permit.restraint


def test_a_suspension_never_moves_to_another_permit(permitted, violated, new_draft, people):
    violation, inspector = violated.violation, people["inspector"]
    other = new_draft(title="Bakery").meet().fill_in().file().application
    violated.notice()
    suspension = orders.suspend_permit(violation, inspector, reasons="No pond.")
    orders.retract_order(violation, inspector, order=suspension, reasons="Wrong site.")
    tie_violation(violation, inspector, site=other.case.number, reason="Wrong site.", confirmed=True)
    with pytest.raises(Refused, match="under another permit"):
        strike(violation, inspector, "retract_order")


def test_a_violation_that_was_entered_on_the_wrong_permit_leaves_its_land(violated, people):
    violation, inspector = violated.violation, people["inspector"]
    violated.notice()
    known = {"address": "9 Oak St", "parcels": [number_of(7)], "earlier": {"document_number": "7"}}
    pond = open_listing(people["clerk"], name="Mill pond", **known)
    with pytest.raises(NeedsConfirmation, match=f"will be at 9 Oak St, on parcel {number_of(7)}"):
        tie_violation(violation, inspector, site=pond.case.number, reason="Wrong number.")
    tie_violation(violation, inspector, site=pond.case.number, reason="Wrong number.", confirmed=True)
    site = Site.objects.get(cases=violation.case)
    assert (site.address, site.parcel_numbers) == ("9 Oak St", number_of(7))
    assert f"9 Oak St; parcel {number_of(7)}" in letter_text(violation.case, "change_of_site")
