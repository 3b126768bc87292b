"""Enforcement and appeals in a browser."""

import pytest

from appeals.meetings import record_papers
from appeals.models import Appeal, Meeting
from casework.localtime import now
from enforcement.models import Complaint
from permits.decisions.acts.decisions import disapprove
from permits.review.findings import open_points
from somerset.demo.dispute_story import ViolationStory, seat_commission
from somerset.demo.disputes import NO_PETROLEUM_CONTROLS
from tests.people import Person
from tests.support import body_of

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def person(browser, live_server, as_, settings):
    settings.SESSION_COOKIE_AGE = 5 * 365 * 86_400
    return lambda handle=None: Person(browser, live_server.url, handle and as_(handle))


@pytest.fixture
def hear(person, people, at):
    """Return a function that takes an appeal from the docket to a motion that carries."""

    def to_a_vote(motion):
        seat_commission()
        secretary = (
            person("commission")
            .open("/docket/")
            .follow(Appeal.objects.get().case.title)
            .follow("Set the hearing")
        )
        secretary.tick("Friday, March 12").press("Set it").follow("Record that the notice was served").tick(
            "By mail"
        ).press("Record it")
        record_papers(Meeting.objects.get(), people["clerk"], how="posted", at=now())
        at("2027-03-12 20:00")
        secretary.open(secretary.page.url).follow("Record the hearing").tick(
            *(f"Member {letter}" for letter in "ABCD")
        )
        secretary.fill({"Who appeared": "Both sides."}).press("Record the hearing").follow(
            "Record a motion"
        ).tick(motion).fill({"Its words": "So moved."})
        for label, letter in (("Moved by", "A"), ("Seconded by", "B")):
            secretary.page.get_by_label(label).select_option(label=f"Sample Member {letter}")
        for aye in secretary.page.get_by_label("Aye").all()[:4]:
            secretary.mark(aye)
        return (
            secretary.press("Record the vote")
            .sees("carried, 4 to 0")
            .follow("Issue the written decision")
            .fill({"reasons": "The evidence."})
        )

    return to_a_vote


def test_from_a_complaint_to_the_tax_roll(person, at, as_):
    at("2027-03-01")
    neighbor = (
        person()
        .open("/")
        .follow("Report a problem")
        .fill({"Where is": "7 Pit Road", "What did you see": "Grading with no permit."})
        .press("Send")
    )
    inspector = (
        person("inspector")
        .open(Complaint.objects.get().case.get_absolute_url())
        .follow("Open a violation from it")
    )
    inspector.fill(
        {
            "Parcel": "181100000001",
            "Responsible party": "Digger LLC",
            "mailing address": "PO Box 1",
            "What is the violation": "Unpermitted grading.",
        }
    ).press("Open the violation")
    inspector.follow("Order the work stopped").tick("Stop work").fill(
        {"What must stop": "All grading."}
    ).press("Issue").sees("still lacks posting")
    served = dict.fromkeys(("Day it was posted", "Day it was sent", "Day the Village Attorney"), "2027-03-01")
    inspector.follow("Record its service").fill(served | {"tracking": "7027 0001 0000 0000 0005"}).press(
        "Record it"
    ).sees("Comply by March 11, 2027")
    at("2027-03-15")
    inspector.tab("Costs").follow("Record work by the Village").tick("did not comply").fill(
        {"What was done": "Silt fence."}
    ).press("Record it")
    inspector.follow("Add a cost").tick("Contractor").fill(
        {"What it was for": "Fence", "Amount": "$1,250"}
    ).press("Add it").follow("Bill the costs").press("Bill")
    at("2027-05-03")
    clerk = (
        person("clerk")
        .open(inspector.page.url)
        .follow("Record the Board")
        .tick("Special charge")
        .fill({"Resolution": "2027-4"})
        .press("Record it")
    )
    clerk.open("/office/tax-roll/").sees("$1,250.00")
    assert b"181-1000-00-001,1250.00" in body_of(as_("clerk").get("/office/tax-roll/2027.csv"))
    neighbor.open(neighbor.page.url).sees("found a violation")


def test_a_revocation_is_reversed_on_appeal(permitted, people, person, hear):
    number = permitted.application.case.number
    story = ViolationStory(people, "No pond.", permit_number=number)
    story.notice()
    case = story.violation.case.get_absolute_url()
    person("inspector").open(case).tab("Violation").more().follow("Revoke the permit").tick(
        "The approved plan"
    ).fill({"The facts": "No pond."}).press("Revoke")
    public = person().open(f"/permits/{number}/").sees("Permit revoked")
    permittee = person("applicant").open(case).tab("Letters").follow("Appeal Revocation")
    permittee.fill(
        {"How does it": "It is built.", "What should": "Restore it.", "Telephone": "715-555-0100"}
    ).press("File it")
    hear("To reverse").press("Issue the decision").sees("Reversed")
    public.open(f"/permits/{number}/").sees("Work may go on under this permit through August 28, 2027")


def test_a_disapproval_a_variance_and_a_permit(new_draft, person, hear):
    story = new_draft().meet().fill_in(NO_PETROLEUM_CONTROLS).file().pay()
    disapprove(story.application, story.inspector, version=1, points=open_points(story.application))
    case = story.post_letters().application.case.get_absolute_url()
    applicant = person("applicant").open(case).follow("Ask for a variance").tick("7(c)(5)")
    applicant.fill(
        {"What is special": "Bedrock.", "What do you propose": "A canopy.", "Telephone": "715-555-0100"}
    ).press("File it")
    secretary = hear("To grant")
    for box in secretary.page.locator("main textarea").all()[1:]:
        box.fill("Fuel under the canopy.")
    secretary.press("Issue the decision").sees("Variance granted")
    person("inspector").open(case).follow("Approve").press("Approve").sees("Permit issued").tab(
        "Decision"
    ).sees("Fuel under the canopy.")
