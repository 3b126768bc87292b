"""Which sheets are current, where names mislead or the plan's files change under them."""

from datetime import date

import pytest

from casework.deadlines.sweep import sweep
from casework.documents.acts import lift_seal, seal_file
from casework.documents.uploads import UploadBatch, store
from casework.exceptions import Refused
from casework.localtime import today
from drawings.names import from_title
from permits.applications.acts.paper import record_arrival
from permits.construction.acts.extensions import renew_permit
from permits.construction.acts.modifications import (
    record_paper_modification,
    rule_on_modification,
    send_modification,
)
from permits.decisions.acts.decisions import approve
from permits.decisions.acts.paper import record_paper_decision
from permits.maintenance.acts.transfers import change_permittee
from permits.plans.acts.documents import add_document, upload_files
from permits.plans.acts.file_corrections import correct_files
from permits.plans.papers import Paper
from permits.plans.submittal import submittal_of, working_submittal
from permits.review.acts.paper import record_paper_answer
from permits.review.acts.requests import answer_request, send_revision
from somerset.demo.drafting import as_one_file
from somerset.demo.papers import typed_page
from somerset.demo.story import sample_file
from tests.permits.plans.test_submittals import FORM, SEAL, SET, add_online, ask, enter, grant, revise
from tests.plan_files import current, drawings, drawn_sheet, paper, send_papers, stamped, upload
from tests.support import DATA, act_url, answers_on, fresh, strike, text_of, work_text


@pytest.fixture
def filed(_replayed):
    return _replayed("issue A", lambda draft: add_online(draft, "A", *SET).file().pay())


def add_as(story, item, issue, *names, **how):
    add_document(
        story.application,
        story.applicant,
        document=paper(issue, *names).document,
        items=[item],
        **SEAL,
        **how,
    )
    return story


@pytest.mark.parametrize("replaces", [False, True])
def test_a_new_map_replaces_only_the_one_of_its_own_part(ready, replaces):
    add_as(add_as(ready, "pre_maps", "A", "C-301"), "post_maps", "B", "C-301").file()
    send_revision(add_as(ready, "post_maps", "C", "C-301", replaces=replaces).application, ready.applicant)
    assert current(ready.application.plan) == ["C-301 issue a", "C-301 issue c"]


def test_a_job_number_on_every_sheet_is_no_name(filed):
    revise(filed, *(paper(issue, "SE-24") for issue in "BCD"))
    assert current(filed.application.plan)[3:] == [" issue b", " issue c", " issue d"]


def test_of_two_issues_that_come_together_staff_say_which_is_later(filed, as_):
    files = [upload(f"Issue {issue}.pdf", drawings(issue, "C-301")) for issue in "CB"]

    def the_first(asked):
        first, second = asked.context["form"].files_asked
        return {second.order.name: first.document.pk}

    asked, _ = send_papers(
        as_("clerk"), act_url(filed, "record_paper_revision"), *files, confirming=the_first
    )
    assert "Issue C.pdf also has C-301. Which has the later issue?" in text_of(asked)
    assert current(filed.application.plan)[1] == "C-301 issue c"


def test_a_renewal_does_not_bring_back_replaced_sheets(ready, at):
    story = add_as(ready, "post_maps", "A", "C-301").file().pay()
    application = grant(revise(revise(story, paper("B", "C-301")), paper("C", "C-301")))
    at("2027-09-15")
    sweep()
    sheets = working_submittal(renew_permit(application, story.applicant)).current
    assert [(sheet.name, sheet.on.document.name) for sheet in sheets] == [("C-301", "Issue C.pdf")]


def test_sealing_a_drawing_does_not_bring_back_the_one_that_it_replaced(filed):
    revise(filed, new := paper("B", "C-301", "C-302"))
    seal_file(filed.application, filed.clerk, document=new.document, reason="Private.", confirmed=True)
    assert current(filed.application.plan) == [
        "C-101 issue a",
        "C-301 sealed",
        "C-501 issue a",
        "C-302 sealed",
    ]


def test_a_refused_modification_leaves_the_working_copy(filed):
    application, old = grant(filed), submittal_of(filed.application.plan).drawings[0]
    papers = [paper("B", "C-301", replaces=old)]
    record_paper_modification(application, filed.clerk, received_on=today(), papers=papers)
    rule_on_modification(application, filed.inspector, version=2, outcome="refused", reasons="No.")
    assert not fresh(filed).has_changes_to_send
    send_modification(add_online(filed, "C", "C-501").application, filed.applicant)
    assert current(application.plan) == ["C-101 issue a", "C-301 issue a", "C-501 issue c"]


def test_new_drawings_cannot_ride_in_with_a_late_agreement(as_, at, people):
    at("2027-03-05")
    _, story = enter(as_, people, upload("Form.pdf", FORM), agreement_received_on="")
    with pytest.raises(Refused, match="Record all these files as a revision"):
        record_arrival(
            story.application, story.clerk, part="agreement", received_on=today(), papers=[paper("A", *SET)]
        )


def test_approval_stamps_no_sheet_that_it_did_not_show(filed, as_):
    inspector, url = as_("inspector"), act_url(filed, "approve")
    shown = answers_on(inspector.get(url))
    version = filed.application.plan
    correct_files(
        filed.application, filed.clerk, version=version, reason="Left out.", papers=[paper("B", "C-302")]
    )
    again = inspector.post(url, shown)
    assert "drawings changed while you were working" in text_of(again)
    inspector.post(url, answers_on(again))
    assert fresh(filed).permit


def test_an_answer_can_be_struck_after_its_files_were_relabeled(filed):
    application, new = ask(filed).application, paper("B", "C-301").document
    record_paper_answer(application, filed.clerk, received_on=today(), papers=[Paper(new, "other")])
    correct_files(
        application, filed.clerk, version=application.plan, reason="A slip.", relabeled={new.pk: "drawings"}
    )
    add_document(application, filed.applicant, document=new, items=["post_maps"], relabel=True, **SEAL)
    strike(application, filed.clerk, "record_paper_answer")
    assert (filed.version, fresh(filed).has_changes_to_send) == (1, False)


def test_the_approved_plan_can_be_corrected_while_a_modification_waits(filed, as_):
    record_paper_modification(grant(filed), filed.clerk, received_on=today(), papers=[paper("B", "C-301")])
    assert act_url(filed, "correct_files", 1) in as_("inspector").get(act_url(filed, "choose_sheets")).text
    pages = (as_("clerk").get(act_url(filed, "correct_files", *item)) for item in ([1], []))
    assert [page.context["form"].builds_on().number for page in pages] == [1, 2]


def bound_in():
    return as_one_file([*map(typed_page, ["Storm water report", "Two", "Three"]), drawn_sheet("C-301", "B")])


def test_a_new_sheet_that_is_bound_into_a_report_is_found(filed, as_):
    asked, _ = send_papers(
        as_("clerk"),
        act_url(filed, "record_paper_revision"),
        upload("Report B.pdf", bound_in()),
        confirming=adding,
    )
    assert "It has a new issue of C-301." in text_of(asked)
    assert current(filed.application.plan) == ["C-101 issue a", "C-301 report b", "C-501 issue a"]


def adding(asked):
    return {asked.context["form"].files_asked[0].replaces.name: "nothing"}


@pytest.mark.parametrize(
    ("content", "role", "says"),
    [
        (bound_in, "report", "has a later C-301, but is not listed as drawings"),
        ((DATA / "encrypted.pdf").read_bytes, "other", "cannot be opened"),
        (lambda: drawings("B", "C-302"), "other", "looks like drawings"),
    ],
)
def test_approval_asks_when_a_later_file_may_hold_new_sheets(filed, content, role, says):
    submittal_of(filed.application.plan).reading()
    revise(filed, Paper(store(upload("Later.pdf", content())), role))
    with pytest.raises(Refused, match=says):
        approve(filed.application, filed.inspector, version=2)


def test_unlabeled_drawings_are_questioned_and_a_deemed_approval_of_them_becomes_a_task(filed, at):
    application, new = ask(filed).application, paper("B", "C-301").document
    upload_files(application, filed.applicant, files_chosen=UploadBatch([new], []))
    with pytest.raises(Refused, match="looks like drawings"):
        answer_request(application, filed.applicant)
    answer_request(application, filed.applicant, confirmed=True)
    at("2027-08-01")
    sweep()
    assert "Check the approved set" in work_text(filed.inspector)


def test_a_revision_in_a_bookmark_is_not_the_sheets_name():
    assert from_title("Store R2 C-301 Grading").number == "C-301"


def test_a_sealed_sheet_is_not_stamped_until_its_seal_is_lifted(filed, as_):
    revise(filed, new := paper("B", "C-301"))
    seal_file(filed.application, filed.clerk, document=new.document, reason="Private.", confirmed=True)
    with pytest.raises(Refused, match="It is sealed"):
        approve(filed.application, filed.inspector, version=2)
    application = grant(filed)
    assert stamped(as_("clerk"), application) == ["C-101 issue A", "C-501 issue A"]
    lift_seal(application, filed.clerk, seal=application.case.seals.get(), reason="A slip.", confirmed=True)
    assert stamped(as_("clerk"), application) == ["C-101 issue A", "C-301 issue B", "C-501 issue A"]


def test_a_revision_that_came_after_a_paper_permit_is_no_part_of_a_modification(filed, at):
    at("2027-03-20")
    application = revise(filed, paper("B", "C-301")).application
    given = {"given": "issue_permit", "given_on": date(2027, 3, 15), "text": "As written."}
    record_paper_decision(
        application, filed.inspector, evidence=sample_file("permit"), confirmed=True, **given
    )
    record_paper_modification(application, filed.clerk, received_on=today(), papers=[paper("C", "C-501")])
    assert current(application.plan) == ["C-101 issue a", "C-301 issue a", "C-501 issue c"]


def test_a_sellers_unsent_drawings_do_not_pass_to_the_buyer(filed):
    application = grant(filed)
    add_online(filed, "B", "C-301")
    buyer = {"name": "Sample buyer", "address": "1 Road", "on": today(), "evidence": sample_file("deed")}
    change_permittee(application, filed.inspector, confirmed=True, **buyer)
    assert not application.case.documents.filter(name="Issue B.pdf").exists()
    assert not fresh(filed).has_changes_to_send


def test_a_renewal_of_a_sealed_drawing_does_not_bring_back_the_one_that_it_replaced(filed, at):
    application = grant(revise(filed, new := paper("B", "C-302", "C-301")))
    seal_file(application, filed.clerk, document=new.document, reason="Private.", confirmed=True)
    at("2027-09-15")
    sweep()
    sheets = working_submittal(renew_permit(application, filed.applicant)).current
    assert [(sheet.name, sheet.on.document.name) for sheet in sheets] == [
        ("C-101", "Issue A.pdf"),
        ("C-301", "Sealed.pdf"),
        ("C-501", "Issue A.pdf"),
        ("C-302", "Sealed.pdf"),
    ]
