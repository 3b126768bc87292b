"""The design review's page, ticks, comments, limits and memorandum."""

from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from casework.exceptions import Refused
from casework.village.models import Wording
from permits.decisions.acts.decisions import approve
from permits.plans.acts.imports import enter_plan_data, upload_plan_data
from permits.plans.submittal import submittal_of
from permits.review.acts.comments import close_comment
from permits.review.acts.design import comment_on_design
from permits.review.acts.findings import answer_checklist
from permits.review.acts.memorandum import write_memorandum
from permits.review.acts.requests import answer_request, request_information, send_revision
from permits.review.checklist import clauses_of
from permits.review.design import design_review, lines_of
from permits.review.findings import barring_points
from permits.review.limits import design_limits
from somerset.demo.story import sample_plan
from somerset.office.setup import setup_tasks
from standards.design.checks import COMMENTS
from standards.design.limits import LIMITS
from tests.permits.applications.test_paper import enter, the_story
from tests.snapshots import go_on
from tests.support import act_url, case_text, fresh, hidden_fields, letter_text, strike, submit, text_of

KINDS = {"ponds.0.kind": "wet_pond", "ponds.1.kind": "infiltration_basin"}
DEEP = KINDS | {"ponds.0.permanent_pool_cf": 40_000}
POOL, SHELF, RATE = (
    "Pool depth: Wet pond",
    "Safety shelf: Wet pond",
    "Design infiltration rate: Infiltration basin",
)
LIMITS_PAGE = "/office/design-limits/ponds/"


@pytest.fixture
def drawn(ready):
    return go_on(ready, "designed", lambda: ready.upload(KINDS).draw().file().pay())


def line(story, title):
    return next(line for line in lines_of(design_review(fresh(story))) if line.title == title)


def page_url(story, name="design_review"):
    return reverse(name, args=[story.application.case_id])


def form_url(story, practice=0):
    return act_url(story, "answer_design", design_review(fresh(story))[practice].key)


def sheet_key(client, story, number):
    return client.get(form_url(story)).context["form"].fields["sheet"].choices[number][0]


def revise(story, changes):
    send_revision(story.upload(changes).application, story.applicant)


def test_a_shortfall_becomes_one_comment_with_one_click_and_again_once_struck(drawn, as_):
    client, url = as_("engineer"), act_url(drawn, "comment_on_design", line(drawn, POOL).item)
    assert url in client.get(page_url(drawn)).content.decode()
    assert client.post(url).url.startswith(page_url(drawn))
    assert "Comment 1 already says this" in text_of(client.post(url))
    comment = drawn.application.comments.get()
    assert (comment.about, comment.citation, comment.sent_on) == (POOL, "15-8-6(a)", None)
    assert "a mean depth of at least 3 ft. Found: 2.98 ft" in comment.text
    assert url not in client.get(page_url(drawn)).content.decode()
    strike(drawn.application, drawn.engineer, "comment_on_design")
    assert line(drawn, POOL).awaits_a_comment


def test_a_comment_follows_its_check_through_revisions(drawn, as_):
    old = line(drawn, POOL).item
    comment_on_design(drawn.application, drawn.engineer, item=old)
    request_information(drawn.application, drawn.inspector, version=1)
    assert COMMENTS["pool_depth"] in letter_text(drawn.application.case, "information_request")
    answer_request(drawn.upload(DEEP).application, drawn.applicant, note="Deepened.")
    assert "made on earlier figures. Close comment 1" in text_of(as_("engineer").get(page_url(drawn)))
    with pytest.raises(Refused, match="changed while"):
        comment_on_design(drawn.application, drawn.engineer, item=old)
    close_comment(drawn.application, drawn.engineer, comment=drawn.application.comments.get())
    revise(drawn, KINDS)
    assert not line(drawn, POOL).awaits_a_comment
    revise(drawn, KINDS | {"ponds.0.permanent_pool_cf": 9000})
    assert line(drawn, POOL).awaits_a_comment


def test_a_tick_needs_its_sheet_and_accepting_a_shortfall_a_reason(drawn, as_):
    client, url = as_("engineer"), form_url(drawn)
    refused = text_of(submit(client, url, shelf="met", pool_depth="met", forebay_note="Small."))
    for words in ("Choose the sheet that shows it", "Say why you accept it", "Choose an answer"):
        assert words in refused
    answers = {
        "sheet": sheet_key(client, drawn, 2),
        "shelf": "met",
        "forebay": "short",
        "forebay_note": "<b>None</b>.",
    }
    submit(client, url, **answers)
    assert "nothing new to save" in text_of(submit(client, url, **answers))
    assert line(drawn, SHELF).sheet.sheet.number == 2
    assert "<b>None</b>." in text_of(client.get(page_url(drawn)))
    comment_on_design(drawn.application, drawn.engineer, item=line(drawn, "Forebay: Wet pond").item)
    assert drawn.application.comments.get().sheet == 2
    assert barring_points(drawn.application) == []
    strike(drawn.application, drawn.engineer, "answer_design")
    assert line(drawn, SHELF).is_unsettled


def test_a_tick_carries_only_while_its_practice_is_unchanged(drawn, as_):
    client = as_("engineer")
    sheet = sheet_key(client, drawn, 1)
    submit(client, form_url(drawn), shelf="met", sheet=sheet)
    submit(client, form_url(drawn, 1), design_rate="met", sheet=sheet)
    opened = hidden_fields(client.get(form_url(drawn)))
    revise(drawn, DEEP)
    assert [line(drawn, title).verdict.label for title in (SHELF, RATE)] == [
        "Look again",
        "Accepted by the engineer",
    ]
    assert client.get(form_url(drawn)).context["form"]["shelf"].value() is None
    late = client.post(form_url(drawn), opened | {"shelf": "met", "sheet": sheet})
    assert "changed while you were working" in text_of(late)
    client.post(form_url(drawn), hidden_fields(late) | {"shelf": "met", "sheet": sheet})
    assert line(drawn, SHELF).answer.version.number == 2


def test_a_tick_lapses_with_its_sheet_and_one_with_no_sheet_with_any_file(drawn, as_):
    client = as_("engineer")
    keys = [key for key, _ in client.get(form_url(drawn)).context["form"].fields["sheet"].choices[1:]]
    names = ["shelf", "forebay", "sediment", "flow_path"][: len(keys)]
    ticks = {f"{name}_sheet": key for name, key in zip(names, keys, strict=False)} | dict.fromkeys(
        names, "met"
    )
    submit(client, form_url(drawn), **ticks, spillway="met", spillway_note="In the report.")
    send_revision(drawn.upload(KINDS | {"site.name": "Reissued"}).draw(1).application, drawn.applicant)
    client.get(page_url(drawn))
    assert line(drawn, SHELF).sheet.document == submittal_of(fresh(drawn).plan).drawings[0]
    assert line(drawn, SHELF).answer.drawing != line(drawn, SHELF).sheet.document
    send_revision(drawn.draw(2).application, drawn.applicant)
    client.get(page_url(drawn))
    lines = {line.check.criterion.name: line for line in design_review(fresh(drawn))[0].lines}
    reissued = {sheet.on.sheet.digest for sheet in submittal_of(fresh(drawn).plan).current}
    stands = [(lines[name].answer or lines[name].outdated).sheet_digest in reissued for name in names]
    assert [bool(lines[name].answer) for name in names] == stands
    assert False in stands
    assert lines["spillway"].verdict.label == "Look again"


def test_the_applicant_sees_the_computed_checks_early_and_never_the_ticks(ready, as_):
    client = as_("applicant")
    ready.upload(KINDS)
    assert (
        page_url(ready, "working_design") in client.get(page_url(ready, "working_findings")).content.decode()
    )
    early = text_of(client.get(page_url(ready), follow=True))
    assert "2.98 ft" in early
    assert "Unconfirmed limit" in early
    assert "up to 90% if less of that is connected" in early
    assert as_("engineer").get(page_url(ready, "working_design")).status_code == 404
    submit(as_("engineer"), form_url(ready.file().pay()), shelf="short", shelf_note="A private note.")
    assert "Design checks on each practice" in case_text(client, ready)
    filed = text_of(client.get(page_url(ready)))
    assert ("2.98 ft" in filed, "A private note." in filed, "Make it a comment" in filed) == (
        True,
        False,
        False,
    )
    assert as_("applicant2").get(page_url(ready)).status_code in (403, 404)


def test_a_practice_of_no_stated_kind_is_checked_by_its_shape(story, as_):
    assert "does not say what kind" in text_of(as_("engineer").get(page_url(story)))
    assert line(story, "Its technical standard: Infiltration basin").is_unsettled
    assert line(story, POOL).is_short


def test_the_one_line_gives_way_to_the_design_review_unless_it_was_answered(story):
    assert "technical_standards" not in clauses_of(story.application)
    answer_checklist(
        story.application, story.engineer, version=1, answers={"technical_standards": ("short", "No.")}
    )
    assert clauses_of(story.application)["technical_standards"][1].note == "No."


def test_a_paper_plan_has_the_one_line_until_its_figures_are_in_a_version(as_, at, people):
    at("2027-03-01")
    enter(as_)
    paper, client = the_story(people), as_("engineer")
    assert "no practice has been checked" in text_of(client.get(page_url(paper)))
    assert "designed to the listed technical standards" in text_of(
        client.get(act_url(paper, "answer_checklist"))
    )
    upload_plan_data(paper.application, paper.engineer, plan=sample_plan(KINDS))
    assert "this review does not use yet" in text_of(client.get(page_url(paper)))
    entered = text_of(client.get(page_url(paper, "working_design")))
    assert ("2.98 ft" in entered, "Answer these checks" in entered) == (True, False)
    enter_plan_data(fresh(paper), paper.engineer, plan=sample_plan(KINDS))
    submit(client, form_url(paper), shelf="met")
    assert line(paper, SHELF).answer
    assert "technical_standards" not in clauses_of(fresh(paper))
    with pytest.raises(Refused):
        strike(fresh(paper), paper.engineer, "enter_plan_data")
    for act in ("answer_design", "enter_plan_data"):
        strike(fresh(paper), paper.engineer, act)
    assert design_review(fresh(paper)) == []


def test_a_changed_limit_reaches_a_review_but_no_finding_and_no_decided_plan(drawn, as_, at):
    client, findings = as_("engineer"), drawn.application.plan.findings
    submit(client, form_url(drawn), shelf="met", shelf_note="Seen.")
    submit(client, LIMITS_PAGE, pool_depth="2.5 ft", confirm_shelf_width="on")
    assert (line(drawn, POOL).verdict.label, line(drawn, POOL).check.is_unconfirmed) == (
        "Within the limit",
        False,
    )
    assert line(drawn, SHELF).answer
    submit(client, LIMITS_PAGE, shelf_width="10")
    assert line(drawn, SHELF).verdict.label == "Look again"
    assert "yet to answer" in text_of(as_("inspector").get(act_url(drawn, "approve")))
    approve(drawn.application, drawn.inspector, version=1)
    at("2027-04-01")
    submit(as_("engineer"), LIMITS_PAGE, pool_depth="6")
    assert line(drawn, POOL).check.required == "a mean depth of at least 2.5 ft"
    assert fresh(drawn).plan.findings == findings


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ({"forebay_least": "20"}, "cannot be more than"),
        ({"settling_new": "0"}, "Settling speed"),
        ({"freeboard": "12 in"}, "in the unit asked for"),
        ({}, "Nothing is new"),
    ],
)
def test_a_limit_that_cannot_be_right_is_refused(as_, typed, error):
    response = submit(as_("engineer"), LIMITS_PAGE, **typed)
    assert error in text_of(response)
    assert response.context["form"].errors
    assert design_limits() == LIMITS


def test_only_the_engineer_confirms_limits_and_that_finishes_the_set_up(as_, api):
    def is_done():
        return next(task.done for task in setup_tasks() if task.url == reverse("design_limits"))

    page = text_of(as_("clerk").get(reverse("design_limits")))
    assert "Recalled from DNR Technical Standard 1001, not read. Unconfirmed" in page
    assert "Read in SPS 382.365." in page
    url, everything = "/api/v1/office/design-limits/", {f"confirm_{name}": True for name in LIMITS}
    assert api("clerk").post(url, everything, format="json").status_code == 403
    assert not is_done()
    assert api("engineer").post(url, everything | {"freeboard": 1.5}, format="json").status_code == 200
    assert is_done()
    assert design_limits()["freeboard"].provenance.startswith("The Village's figure, in place of 1 ft.")


def test_the_wording_starts_with_the_comments_and_staffs_edits_are_used(drawn, as_):
    add_wording = import_module("permits.migrations.0039_design_wording").add_wording
    add_wording(apps, None)
    assert set(Wording.objects.values_list("text", flat=True)) == set(COMMENTS.values())
    saved = Wording.objects.get(design_check="pool_depth")
    submit(as_("engineer"), reverse("wording", args=[saved.pk]), use="design", text="Dig it deeper.")
    add_wording(apps, None)
    assert "Dig it deeper." in text_of(as_("engineer").get(act_url(drawn, "add_comment")))
    comment_on_design(drawn.application, drawn.engineer, item=line(drawn, POOL).item)
    assert drawn.application.comments.get().text.endswith("\nDig it deeper.")


def test_the_memorandum_has_the_design_checks_and_nr_151(drawn, as_):
    submit(as_("engineer"), form_url(drawn), shelf="met", shelf_note="Ten feet wide.")
    write_memorandum(drawn.application, drawn.engineer, version=1)
    text = letter_text(drawn.application.case, "memorandum")
    for words in ("2.98 ft", "(unconfirmed limit)", "Ten feet wide.", "NR 151 beside the Chapter"):
        assert words in text
    assert "Make it a comment" not in text
