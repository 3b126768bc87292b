"""A plan version is one set of files, by whatever route they came."""

from datetime import date

import pytest
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from casework.deadlines.sweep import sweep
from casework.documents.uploads import store
from casework.exceptions import Refused
from casework.localtime import today
from permits.applications.acts.paper import record_arrival
from permits.applications.models import Application
from permits.construction.acts.extensions import renew_permit
from permits.construction.acts.modifications import record_paper_modification, rule_on_modification
from permits.decisions.acts.decisions import approve
from permits.plans.acts.documents import add_document, discard_changes
from permits.plans.acts.file_corrections import choose_sheets
from permits.plans.approved_set import current_set
from permits.plans.file_role_guesses import propose_roles
from permits.plans.papers import Paper
from permits.plans.submittal import Submittal, submittal_of, working_submittal
from permits.review.acts.comments import add_comment
from permits.review.acts.paper import record_paper_answer, record_paper_revision
from permits.review.acts.requests import request_information, send_revision
from permits.review.forms.places import place_on
from somerset.demo.drafting import as_one_file
from somerset.demo.papers import typed_page
from somerset.demo.site_story import SiteStory
from tests.permits.applications.test_paper import PAPER
from tests.plan_files import (
    current,
    drawings,
    drawn_sheet,
    paper,
    scanned,
    send_papers,
    stamped,
    typed,
    upload,
)
from tests.support import act_url, answers_on, fresh, mail_to, strike, submit, text_of

SEAL = {"engineer_name": "Sample engineer", "license_number": "E-99999"}
SET = ("C-101", "C-301", "C-501")
FORM = typed("Application for a storm water permit")
REPORT = typed("Storm water management report", "The site drains north.")


def add_online(story, issue, *names, **how):
    document = paper(issue, *names).document
    add_document(story.application, story.applicant, document=document, items=["drawings"], **SEAL, **how)
    return story


@pytest.fixture
def filed(_replayed):
    """Filed online, with issue A of three sheets."""
    return _replayed("issue A", lambda draft: add_online(draft, "A", *SET).file().pay())


def ask(story):
    request_information(story.application, story.inspector, version=story.version, text="Regrade the pond.")
    return story


def revise(story, *papers, on=None):
    record_paper_revision(story.application, story.clerk, received_on=on or today(), papers=papers)
    return story


def grant(story, **choices):
    approve(story.application, story.inspector, version=story.version, confirmed=True, **choices)
    return story.application


def enter(as_, people, *files, **answers):
    asked, done = send_papers(as_("clerk"), "/applications/paper/", *files, **PAPER | answers)
    assert "was entered as" in text_of(done), text_of(done)
    return asked, SiteStory(people, Application.objects.get())


def as_the_form(asked):
    return {asked.context["form"].files_asked[0].role.name: "form"}


def roles_of(version):
    return {file.document.name: file.roles_in_words for file in submittal_of(version).files}


def test_drawings_that_answer_on_paper_are_compared_and_stamped(filed, as_):
    url = act_url(ask(filed), "record_paper_answer")
    asked, done = send_papers(as_("clerk"), url, upload("Issue B.pdf", drawings("B", "C-301", "C-302")))
    assert "It has a new issue of C-301." in text_of(asked)
    assert "The decision is due by April 12, 2027." in str(*done.context["messages"])
    comparison = (
        as_("engineer").get(f"/cases/{filed.application.case_id}/review/").context["files"]["comparison"]
    )
    results = {str(pair.new.sheet): pair.result for pair in as_("engineer").get(comparison).context["pairs"]}
    assert results == {"C-101": "The same", "C-301": "Changed", "C-501": "The same", "C-302": "New"}
    assert "Sheets that approval stamps: 4" in text_of(as_("inspector").get(act_url(filed, "approve")))
    assert stamped(as_("applicant"), grant(filed)) == [
        *("C-101 issue A", "C-301 issue B", "C-501 issue A", "C-302 issue B")
    ]


def test_a_plan_that_follows_its_form_is_marked_and_stamped_and_the_form_is_not(as_, at, people):
    at("2027-03-05")
    _, story = enter(
        as_, people, upload("Scan 1.pdf", scanned(FORM)), plan_received_on="", confirming=as_the_form
    )
    files = upload("Scan 2.pdf", REPORT), upload("Scan 3.pdf", drawings("A", *SET))
    send_papers(as_("clerk"), act_url(story, "record_arrival"), *files, part="plan", received_on="2027-03-03")
    plan = fresh(story).plan
    assert (plan.number, plan.received_on, story.application.complete_on) == (
        1,
        date(2027, 3, 3),
        date(2027, 3, 3),
    )
    assert roles_of(plan) == {
        "Scan 1.pdf": "Application form",
        "Scan 2.pdf": "Report",
        "Scan 3.pdf": "Drawings",
    }
    sheet = as_("engineer").get(submittal_of(plan).current[1].on.get_absolute_url())
    assert "comment_form" in sheet.context
    assert stamped(as_("inspector"), grant(story)) == [f"{name} issue A" for name in SET]


@pytest.mark.parametrize("in_one_scan", [False, True])
def test_of_two_issues_on_paper_the_later_is_stamped(as_, at, people, in_one_scan):
    at("2027-03-05")
    both = as_one_file([typed_page("A cover"), drawn_sheet("C-301", "A"), drawn_sheet("C-301", "B")])
    _, story = enter(as_, people, upload("Plans.pdf", both if in_one_scan else drawings("A", "C-301")))
    if not in_one_scan:
        revise(story, paper("B", "C-301"))
    assert stamped(as_("inspector"), grant(story)) == ["C-301 issue B"]


def test_the_later_sheet_is_the_one_that_arrived_later_whenever_it_was_entered(filed, at):
    at("2027-03-20")
    revise(filed, paper("C", "C-301"), on=date(2027, 3, 15))
    revise(filed, paper("B", "C-301", "C-501"), on=date(2027, 3, 10))
    assert current(filed.application.plan) == ["C-101 issue a", "C-301 issue c", "C-501 issue b"]


def test_a_scan_has_no_names_so_its_sheets_are_matched_by_look_and_confirmed(filed, as_):
    scan = upload("Scan.pdf", scanned(drawings("B", "C-301")))
    asked, _ = send_papers(as_("clerk"), act_url(filed, "record_paper_revision"), scan)
    assert "cannot be matched by name" in text_of(asked)
    assert current(filed.application.plan) == ["C-101 issue a", "C-301 scan", "C-501 issue a"]
    assert current(revise(filed, paper("C", "C-301")).application.plan)[1] == "C-301 issue c"


def test_a_whole_new_set_drops_the_sheets_that_it_lacks(filed, as_):
    old = submittal_of(filed.application.plan).drawings[0]

    def all_of_it(asked):
        return {asked.context["form"].files_asked[0].replaces.name: old.pk}

    new = upload("Issue B.pdf", drawings("B", "C-301", "C-302"))
    send_papers(as_("clerk"), act_url(filed, "record_paper_revision"), new, confirming=all_of_it)
    assert current(filed.application.plan) == ["C-301 issue b", "C-302 issue b"]


@pytest.mark.parametrize(
    ("name", "content", "role", "is_sure"),
    [
        ("Scan.pdf", lambda: scanned(drawings("B", "C-301")), "drawings", True),
        ("Scan.pdf", lambda: scanned(FORM), "drawings", False),
        ("0042.pdf", lambda: REPORT, "report", True),
        ("0042.pdf", lambda: typed("Letter of transmittal for the drawings"), "other", True),
        ("Maintenance_Agreement.docx", lambda: b"words", "agreement", True),
        ("Proposed.inp", lambda: b"[TITLE]", "model", True),
        ("Drawings.dwg", lambda: b"AC1027", "other", True),
    ],
)
def test_what_a_file_is_taken_for(db, name, content, role, is_sure):
    assert propose_roles([store(upload(name, content()))], [], Submittal([])) == [(role, is_sure)]


def test_a_file_that_the_portal_cannot_place_must_be_placed_by_a_person(filed, as_):
    _, done = send_papers(
        as_("clerk"), act_url(filed, "record_paper_revision"), upload("1.pdf", scanned(FORM))
    )
    assert "What is it? Choose an answer." in text_of(done)
    assert filed.version == 1


def test_a_refused_file_stops_the_entry_and_the_others_are_kept(filed, as_):
    files = upload("Issue B.pdf", drawings("B", "C-301")), upload("Setup.exe", b"MZ")
    url = act_url(filed, "record_paper_revision")
    asked = as_("clerk").post(url, answers_on(as_("clerk").get(url)) | {"scan": list(files)})
    assert "Setup.exe is not a kind of file" in text_of(asked)
    assert "We have Issue B.pdf" in text_of(asked)


def test_a_program_sends_several_files_and_may_state_their_roles(filed, api):
    files = [upload("1.pdf", drawings("B", "C-301")), upload("2.pdf", scanned(FORM))]
    body = encode_multipart(BOUNDARY, {"scan": files, "file_roles": ["drawings", "other"]})
    url = f"/api/v1/cases/{filed.application.case_id}/acts/record_paper_revision/"
    assert api("clerk").generic("POST", url, body, MULTIPART_CONTENT).status_code == 200
    assert roles_of(filed.application.plan).items() >= {("1.pdf", "Drawings"), ("2.pdf", "Other information")}


def test_the_next_online_revision_keeps_what_came_on_paper(filed):
    revise(filed, paper("B", "C-301"))
    assert not fresh(filed).has_changes_to_send
    add_online(filed, "C", "C-501")
    send_revision(filed.application, filed.applicant)
    assert current(filed.application.plan) == ["C-101 issue a", "C-301 issue b", "C-501 issue c"]


def test_striking_papers_brings_back_what_they_replaced(filed):
    old = submittal_of(filed.application.plan).drawings[0]
    record_paper_answer(
        ask(filed).application, filed.clerk, received_on=today(), papers=[paper("B", "C-301", replaces=old)]
    )
    discard_changes(add_online(filed, "C", "C-501").application, filed.applicant)
    strike(filed.application, filed.clerk, "record_paper_answer")
    assert current(filed.application.plan) == [f"{name} issue a" for name in SET]
    assert working_submittal(filed.application).drawings == [old]
    assert not fresh(filed).has_changes_to_send


def test_papers_that_a_later_version_has_cannot_be_struck_from_under_it(filed):
    send_revision(revise(filed, paper("B", "C-301")).application, filed.applicant, note="A note.")
    with pytest.raises(Refused, match="rests on it"):
        strike(filed.application, filed.clerk, "record_paper_revision")


def test_a_struck_part_leaves_every_version(as_, at, people):
    at("2027-03-05")
    _, story = enter(as_, people, upload("Form.pdf", FORM), plan_received_on="")
    record_arrival(
        story.application, story.clerk, part="plan", received_on=today(), papers=[paper("A", *SET)]
    )
    revise(story, Paper(store(upload("Letter.pdf", FORM)), "other"))
    strike(story.application, story.clerk, "record_arrival")
    assert current(story.application.plan) == []


def test_a_part_that_is_among_the_files_has_arrived(as_, at, people):
    at("2027-03-05")
    _, story = enter(as_, people, upload("Form.pdf", FORM), agreement_received_on="")
    agreement = Paper(store(upload("Agreement.pdf", FORM)), "agreement")
    with pytest.raises(Refused, match="counts as having arrived on March 5"):
        revise(story, agreement)
    record_paper_revision(
        story.application, story.clerk, received_on=today(), papers=[agreement], confirmed=True
    )
    assert fresh(story).complete_on == date(2027, 3, 5)


def test_a_comment_follows_its_sheet_to_an_issue_that_came_on_paper(filed, as_):
    submittal = submittal_of(filed.application.plan)
    submittal.reading()
    old = submittal_of(filed.application.plan).current[1].on
    add_comment(filed.application, filed.engineer, text="Regrade.", place=place_on(old, "pin", [(90, 90)]))
    revise(filed, new := paper("B", "C-301"))
    page = as_("engineer").get(f"/cases/{filed.application.case_id}/comments/1/place/", follow=True)
    assert page.context["document"] == new.document
    assert "Regrade." in text_of(page)
    replaced = as_("engineer").get(old.get_absolute_url())
    assert "Open the later C-301" in text_of(replaced)
    assert "comment_form" not in replaced.context


def test_a_sheet_that_is_left_out_stays_out_and_a_corrected_set_voids_the_first(filed, as_):
    form = as_("inspector").get(act_url(filed, "approve")).context["form"]
    last = form.submittal.current[2].on.key
    submit(as_("inspector"), act_url(filed, "approve"), leave_out=[last])
    assert stamped(as_("applicant"), fresh(filed)) == ["C-101 issue A", "C-301 issue A"]
    first = current_set(filed.application)
    assert "This is the current approved set" in text_of(Client().get(first.link))
    choose_sheets(filed.application, filed.inspector, put_in=[last])
    assert len(stamped(as_("applicant"), filed.application)) == 3
    says = text_of(Client().get(first.link))
    assert "This set has been replaced" in says
    assert "Work may go on" not in says
    assert mail_to("applicant", "Your approved set was corrected")


def test_a_wrong_role_is_corrected_without_a_new_version(filed, as_):
    new = paper("B", "C-301").document
    application = grant(revise(filed, Paper(new, "other")))
    assert "has a later C-301" in text_of(as_("inspector").get(act_url(filed, "choose_sheets")))
    url = act_url(filed, "correct_files")
    answers = answers_on(as_("clerk").get(url)) | {f"role_{new.pk}": "drawings", "reason": "A slip."}
    asked = as_("clerk").post(url, answers)
    assert "a new set will be stamped" in text_of(asked)
    as_("clerk").post(url, answers_on(asked) | {"confirmed": "on"})
    assert stamped(as_("applicant"), application) == ["C-101 issue A", "C-301 issue B", "C-501 issue A"]
    assert filed.version == 2


def test_a_refused_modification_is_no_part_of_the_next(filed, as_):
    application = grant(filed)
    for issue, name, outcome in (("B", "C-301", "refused"), ("C", "C-501", "accepted")):
        record_paper_modification(application, filed.clerk, received_on=today(), papers=[paper(issue, name)])
        rule_on_modification(
            application, filed.inspector, version=filed.version, outcome=outcome, reasons="So."
        )
    assert stamped(as_("applicant"), application) == ["C-101 issue A", "C-301 issue A", "C-501 issue C"]


def test_a_renewal_starts_from_the_sheets_that_were_stamped(filed, at):
    revise(filed, paper("B", "C-301"))
    submittal_of(filed.application.plan).reading()
    application = grant(filed, leave_out=[submittal_of(filed.application.plan).current[0].on.key])
    at("2027-09-15")
    sweep()
    sheets = working_submittal(renew_permit(application, filed.applicant)).current
    assert [(sheet.name, sheet.on.document.name) for sheet in sheets] == [
        *(("C-301", "Issue B.pdf"), ("C-501", "Issue A.pdf"))
    ]


def test_changes_name_files_by_their_versions(filed, as_):
    old = submittal_of(filed.application.plan).drawings[0]
    revise(filed, paper("A", "C-301", replaces=old))
    says = text_of(as_("applicant").get(f"/cases/{filed.application.case_id}/plans/2/"))
    assert "Issue A.pdf (came with version 1)" in says
    assert "Issue A.pdf (came with version 2)" in says
