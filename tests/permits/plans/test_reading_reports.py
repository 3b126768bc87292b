"""The engineer's own report is found and read, for the applicant and for the Village."""

import pytest

from casework.cases.acts.messages import send_message
from casework.documents.uploads import store
from casework.jobs.queue import run_jobs
from casework.localtime import today
from permits.applications.models import plan_to_rule_on
from permits.construction.acts.modifications import record_paper_modification
from permits.plans import model_detection
from permits.plans.acts.documents import add_document
from permits.plans.acts.imports import enter_plan_data
from permits.plans.papers import Paper
from permits.review.acts.paper import record_paper_revision
from somerset.demo.papers import report_pages, sample_report
from somerset.demo.story import sample_plan
from tests.plan_files import scanned, typed, upload
from tests.support import act_url, answers_on, fresh, strike, submit, text_of

OFFER = "This report has a HydroCAD model on pages 5 to 7 and 9 to 17."


def arrives(story, document, role="report"):
    record_paper_revision(story.application, story.clerk, received_on=today(), papers=[Paper(document, role)])
    return document


def page(client, story, name):
    client.get(url := f"/cases/{story.application.case_id}/{name}")
    run_jobs()
    return client.get(url)


def import_it(client, url, **answers):
    review = client.post(url, answers_on(client.get(url)) | answers)
    return review, client.post(url, answers_on(review), follow=True)


def test_the_engineer_checks_a_report_and_each_figure_links_to_its_page(story, as_):
    report, engineer = arrives(story, sample_report()), as_("engineer")
    says = text_of(page(engineer, story, "review/"))
    assert f"{OFFER} Check it" in says
    assert "These findings are on the earlier figures" in says
    assert "Nobody has checked them against Sample storm" in text_of(
        as_("inspector").get(act_url(story, "approve"))
    )
    review, saved = import_it(engineer, act_url(story, "import_report", report.pk))
    assert f'href="/documents/{report.pk}/sheets/10/"' in review.text
    assert "The review does not use the plan data that staff have entered" in text_of(saved)
    assert fresh(story).working_data == story.application.plan.data
    asked = submit(engineer, url := act_url(story, "enter_plan_data"))
    assert "were not read from Sample storm water report.pdf: suspended solids and infiltration" in text_of(
        asked
    )
    says = text_of(engineer.post(url, answers_on(asked) | {"confirmed": "on"}, follow=True))
    assert "0.45 cfs Page 11 of Sample storm water report.pdf" in says
    assert "Its figures have been read" in says
    assert "earlier figures" not in says
    assert not fresh(story).has_changes_to_send
    assert f'href="/documents/{report.pk}/sheets/17/"' in page(as_("applicant"), story, "plans/3/").text
    strike(story.application, story.engineer, "enter_plan_data")
    assert (story.version, fresh(story).has_changes_to_send) == (2, False)


def test_the_applicant_is_offered_their_own_report_and_staff_do_not_see_it(story, as_):
    seal = {"engineer_name": "Sample engineer", "license_number": "E-99999"}
    add_document(
        story.application, story.applicant, document=(report := sample_report()), items=["soils"], **seal
    )
    assert OFFER in text_of(page(as_("applicant"), story, "revise/"))
    assert OFFER not in text_of(page(as_("engineer"), story, "review/"))
    assert as_("engineer").get(act_url(story, "import_report", report.pk)).status_code == 302


def test_a_report_that_came_with_a_message_is_found_too(story, as_):
    send_message(story.application, story.applicant, text="The report.", document=sample_report())
    assert OFFER in text_of(page(as_("engineer"), story, "review/"))


def test_a_scan_says_that_it_has_no_text(story, as_):
    arrives(story, store(upload("Report.pdf", scanned(typed("A report")))))
    assert "This is a scan with no text" in text_of(page(as_("engineer"), story, "review/"))


def test_a_large_report_is_read_as_a_job_and_is_not_sent_twice(ready, as_, monkeypatch):
    monkeypatch.setattr(model_detection, "SMALL_BYTES", 0)
    url, applicant = act_url(ready, "import_report"), as_("applicant")
    waiting = applicant.post(url, {"report": upload("Report.pdf", typed(*report_pages(1)))})
    assert "<progress" in waiting.text
    run_jobs()
    assert "HydroCAD's output is on pages 4 to 6 and 8 to 16." in text_of(
        applicant.post(url, answers_on(waiting))
    )


def test_staff_use_the_forms_on_a_copy_of_their_own(story, as_):
    story.upload({"site.name": "The applicant's secret"})
    url, engineer = act_url(story, "save_plan_page", "site"), as_("engineer")
    form = engineer.get(url)
    assert "secret" not in form.text
    engineer.post(url, answers_on(form) | {"site_disturbed_acres": "5.5"})
    assert fresh(story).working_data["site"]["disturbed_acres"] != 5.5
    submit(engineer, act_url(story, "enter_plan_data"))
    assert story.application.plan.data["site"]["disturbed_acres"] == 5.5
    assert fresh(story).working_data["site"]["name"] == "The applicant's secret"


@pytest.mark.parametrize("fixture", ["ready", "permitted"])
def test_staff_enter_no_figures_while_nothing_is_under_review(fixture, request, as_):
    story = request.getfixturevalue(fixture)
    assert as_("engineer").get(act_url(story, "save_plan_page", "site")).status_code == 302
    assert as_("engineer").get(f"/cases/{story.application.case_id}/plan-data/site/").status_code in (
        302,
        404,
    )


def test_the_figures_of_a_modification_on_paper_can_be_checked(permitted):
    application = permitted.application
    papers = [Paper(sample_report(), "report")]
    record_paper_modification(application, permitted.clerk, received_on=today(), papers=papers)
    enter_plan_data(
        application, permitted.engineer, plan=sample_plan({"site.name": "Modified"}), confirmed=True
    )
    assert plan_to_rule_on(application).data["site"]["name"] == "Modified"
    assert application.approved_plan.number == 1
    strike(application, permitted.engineer, "enter_plan_data")
    assert plan_to_rule_on(application).number == 2


def test_headline_figures_are_proposed_and_saved_only_once_confirmed(new_draft, as_):
    draft, applicant = new_draft(), as_("applicant")
    add_document(draft.application, draft.applicant, document=(report := sample_report()), items=["other"])
    url = act_url(draft, "enter_headlines", report.pk)
    form = applicant.get(url)
    assert f"/documents/{report.pk}/sheets/18/picture/" in form.text
    assert "Proposed from page 18" in text_of(form)
    peaks = {"peak_0_pre_2": "1.69 cfs", "peak_0_post_2": "2"}
    assert "Name the place" in text_of(applicant.post(url, answers_on(form) | peaks))
    review = applicant.post(url, answers_on(form) | peaks | {"point": "North ditch"})
    assert fresh(draft).working_data is None
    findings = applicant.post(url, answers_on(review), follow=True)
    assert fresh(draft).working_data == {
        "format": "somerset-plan/1",
        "discharge_points": [
            {"name": "North ditch", "pre": {"2": {"peak_cfs": 1.69}}, "post": {"2": {"peak_cfs": 2}}}
        ],
        "water_quality": {
            "model": "winslamm",
            "areas": [{"name": "Site", "load_lb": 2500, "discharged_lb": 340}],
        },
    }
    assert "2,160 of 2,500 lb (86.4%) Page 18" in text_of(findings)
