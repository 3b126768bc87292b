"""A variance and the conditions set on appeal carry over to a renewal, and the permit states them."""

from decimal import Decimal

import pytest

from appeals.acts.figures import check_figure
from appeals.contested import Contested
from appeals.models import Appeal
from casework.cases.acts.public_text import edit_public_text
from casework.cases.models import Case
from casework.deadlines.calendar import DAY
from casework.deadlines.sweep import sweep
from casework.localtime import today
from permits.applications.acts.drafts import file_again
from permits.applications.acts.filing import withdraw
from permits.construction.acts.extensions import decide_extension, renew_permit, request_extension
from permits.decisions.acts.decisions import issue_permit
from permits.decisions.acts.paper import record_paper_decision
from permits.plans.versions import preview
from permits.review.models import Determination
from somerset.demo.dispute_story import AppealStory
from somerset.demo.site_story import SiteStory
from somerset.demo.story import sample_file
from somerset.records_requests.archives import as_published
from tests.appeals.variances import removing, solids, upgrade
from tests.snapshots import go_on
from tests.support import case_text, fresh, letter_text, live_letters, mail_to, strike, text_of

SWEEP = "Sweep the lot monthly."
GRANT = {"allowed": "Less removal of solids.", "limit": Decimal(73), "conditions": [SWEEP]}
TERMS = ("A-2027-0001", "What is allowed: Less removal of solids.", "The new limit is at least 73%.", SWEEP)


@pytest.fixture
def renew(people, at):
    """Wait for the permit to expire, and start its renewal."""

    def start(story):
        at((fresh(story).permit.valid_through + DAY).isoformat())
        return SiteStory(people, renew_permit(story.application, story.applicant))

    return start


@pytest.fixture
def varied(short, voted):
    return go_on(short, "permitted with a variance", lambda: (voted.decide(**GRANT), short.permit()))


def left_out(text):
    return [term for term in TERMS if term not in text]


def permit_text(story):
    return letter_text(story.application.case, "permit")


def test_the_permit_and_the_public_pages_say_what_is_allowed(varied, client, as_):
    assert left_out(permit_text(varied)) == left_out(text_of(client.get("/permits/SW-2027-0001/"))) == []
    assert left_out(case_text(as_("applicant"), varied)) == []
    decision = text_of(client.get("/register/appeals/A-2027-0001/"))
    assert "What is allowed Less removal of solids. The new limit is at least 73%." in decision


def test_they_carry_over_to_a_renewal_and_to_its_renewal(varied, renew, client, as_):
    story = varied
    for _ in range(2):
        story = renew(story)
        assert not any(
            finding.status == "fail" for finding in preview(story.application, story.application.working_data)
        )
        story.file().pay()
        assert (solids(story).status, solids(story).required) == ("pass", "at least 73%, by variance")
        review = as_("engineer").get(f"/cases/{story.application.case_id}/review/")
        assert "Determinations in force Suspended solids removed" in text_of(review)
        assert b"withdraw_determination" not in review.content
        story.permit()
        assert (left_out(permit_text(story)), fresh(story).decision.special_conditions) == ([], [SWEEP])
        assert "carries over from permit SW-2027-0001" in permit_text(story)
        assert left_out(text_of(client.get(f"/permits/{story.application.case.number}/"))) == []


def test_a_variance_with_no_figure_covers_a_renewal_only_as_it_was_heard(short, voted, renew):
    voted.decide()
    same, changed = renew(short.permit()).file(), renew(short).upload(removing("73.7")).file()
    assert (solids(same).status, solids(changed).status) == ("pass", "fail")
    assert "covers only the finding as it was heard. Required: at least" in permit_text(same.pay().permit())


@pytest.mark.parametrize("stage", ["drafted", "filed", "approved", "permitted"])
def test_a_variance_that_comes_later_reaches_the_renewal(short, voted, renew, stage):
    renewal = renew(short.permit(ground="Nearly."))
    if stage != "drafted":
        renewal.file().pay()
    if stage in ("approved", "permitted"):
        renewal.permit(ground="Nearly.", others_before_issue=["A bond"] if stage == "approved" else [])
    voted.decide(**GRANT)
    if stage == "drafted":
        renewal.file().pay()
    assert solids(renewal).status == "pass"
    assert bool(mail_to("applicant", "applies to your renewal")) is (stage in ("filed", "approved"))
    if stage == "approved":
        renewal.application.prerequisites.update(met_on=today())
        issue_permit(renewal.application, renewal.inspector)
    elif stage != "permitted":
        renewal.permit()
    assert left_out(permit_text(renewal)) == []
    amended = live_letters(short.application.case, "permit")[1:]
    assert ["The permit has expired." in letter.html for letter in amended] == [True] * (stage != "permitted")


def test_a_corrected_figure_reaches_the_renewal_and_can_be_struck(varied, renew, people):
    renewal, appeal = renew(varied).file().pay().permit(), Appeal.objects.get()
    check_figure(appeal, people["clerk"], answer="another", limit=Decimal(70), reason="The minutes.")
    assert solids(renewal).required == "at least 70%, by variance"
    assert "The new limit is at least 70%." in permit_text(renewal)
    strike(appeal, people["clerk"], "check_figure")
    assert solids(renewal).required == "at least 73%, by variance"
    assert len(live_letters(renewal.application.case, "permit")) == 1


def test_the_notice_of_approval_states_them(varied, renew):
    renewal = renew(varied).file().pay().permit(others_before_issue=["A bond"])
    assert left_out(letter_text(renewal.application.case, "approval")) == []


def test_a_deemed_approval_states_them(varied, renew, at):
    renewal = renew(varied).file().pay()
    at("2028-02-01")
    sweep()
    notice = letter_text(renewal.application.case, "deemed_approval")
    assert (left_out(notice), "except as a variance below allows" in notice) == ([], True)


def test_a_permit_given_on_paper_is_bound_by_them_and_its_holder_is_told(varied, renew):
    renewal = renew(varied).file().pay()
    paper = {"given": "issue_permit", "given_on": today(), "evidence": sample_file("permit"), "text": "None."}
    record_paper_decision(renewal.application, renewal.inspector, **paper)
    assert fresh(renewal).decision.special_conditions == ["None.", SWEEP]
    (told,) = mail_to("applicant", "brought up to date")
    assert ("A-2027-0001" in told.body, SWEEP in told.body) == (True, True)


def test_the_conditions_of_a_reversed_disapproval_carry_over(appealed, refused, to_hearing, renew):
    to_hearing(appealed).hear().vote("reverse").decide(conditions=["Fence the pond."])
    issue_permit(refused.application, refused.inspector)
    assert "Fence the pond." in permit_text(renew(refused).file().pay().permit())


def test_a_neighbors_conditions_reach_a_renewal_that_is_already_issued(permitted, people, to_hearing, renew):
    appeal = to_hearing(AppealStory(people, permitted.application.case, by="applicant2")).hear()
    renewal = renew(permitted).file().pay().permit()
    appeal.vote("modify").decide(conditions=["Fence the pond."])
    assert "Fence the pond." in permit_text(renewal)


def test_an_amended_permit_names_a_variance_that_has_no_finding_or_conditions(permitted, people, to_hearing):
    application, until = permitted.application, today() + 300 * DAY
    request_extension(application, permitted.applicant, until=until, progress="Half.")
    decide_extension(application, permitted.inspector, progress="yes", reasons="Steady.", until=until)
    variance = AppealStory(people, application.case, "variance", contested=Contested("The map scale"))
    to_hearing(variance).hear().vote("grant").decide(allowed="One inch to 200 feet.")
    assert "What is allowed: One inch to 200 feet." in permit_text(permitted)
    assert "valid through December 26, 2027, as it was extended." in permit_text(permitted)


def test_what_staff_reword_for_the_public_stays_reworded_on_a_renewal(varied, renew, client):
    case = renew(varied).file().pay().permit().application.case
    edit_public_text(Appeal.objects.get(), varied.clerk, allowed="Reworded.")
    released = as_published(case.letters.get(kind="permit"), Case.objects.get(pk=case.pk))
    for text in (text_of(client.get(f"/permits/{case.number}/")), released):
        assert ("What is allowed: Reworded." in text, "Less removal" in text) == (True, False)


def test_a_new_application_has_no_variance_and_says_so(short, voted, people, as_):
    voted.decide(**GRANT)
    withdraw(short.application, short.applicant, reason="Later.")
    again = SiteStory(people, file_again(short.application, short.applicant)).file()
    assert solids(again).status == "fail"
    page = case_text(as_("inspector"), again)
    assert "Variance A-2027-0001 was granted on this land for SW-2027-0001. It does not apply here" in page


@pytest.mark.parametrize("stage", ["filed", "permitted"])
def test_the_upgrade_restores_what_a_renewal_lost_and_does_so_once(varied, renew, stage):
    earlier, renewal = varied.application, renew(varied)
    # The earlier release checked and decided a renewal as if there were no variance.
    Determination.objects.update(withdrawn_on=today())
    Appeal.objects.update(outcome="deny")
    type(earlier).objects.update(appeal_conditions=[])
    renewal.file().pay()
    if stage == "permitted":
        renewal.permit(ground="Nearly.")
    Determination.objects.update(withdrawn_on=None)
    Appeal.objects.update(outcome="grant")
    type(earlier).objects.filter(pk=earlier.pk).update(appeal_conditions=[SWEEP])
    assert solids(renewal).status == "fail"

    upgrade()
    upgrade()
    case = renewal.application.case
    assert (solids(renewal).status, case.events.filter(text__contains="checked again").count()) == ("pass", 1)
    assert len(live_letters(earlier.case, "permit")) == 1
    if stage == "permitted":
        assert (left_out(permit_text(renewal)), len(live_letters(case, "permit"))) == ([], 2)
