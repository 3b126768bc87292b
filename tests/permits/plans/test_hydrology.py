"""Recomputed hydrology on the plan's page, in the background and in the memorandum."""

import sys
from dataclasses import replace
from datetime import timedelta

import pytest
from django.urls import reverse

from casework.exceptions import Refused
from casework.jobs.queue import JOBS, LEASE, MOST_ATTEMPTS, BackgroundJob, run_jobs, run_long_jobs
from permits.plans.hydrology import runs
from permits.plans.models import Recomputation
from permits.plans.versions import check_version
from permits.review.acts.findings import record_determination
from permits.review.acts.memorandum import write_memorandum
from permits.review.findings import reviewed_findings
from tests.standards.test_off_site_land import DITCH, with_neighbor
from tests.support import mail_to, pdf_text, text_of

SUSPECT = {"discharge_points.0.post.100.peak_cfs": 2}
SAYS = "2 cfs, is 1.70 cfs (46%) under the recomputed 3.70 cfs"


def plan_page(client, story):
    return client.get(reverse("plan_version", args=[story.application.case_id, 1]))


def statuses(story):
    return {
        reviewed.status
        for reviewed in reviewed_findings(story.application)
        if reviewed.finding.rule == "recomputed_hydrology"
    }


def test_both_sides_see_the_claim_beside_the_recomputed_figure_with_charts(ready, as_):
    ready.upload(SUSPECT)
    assert SAYS in text_of(
        as_("applicant").get(reverse("working_findings", args=[ready.application.case_id]))
    )
    ready.file()
    for handle in ("applicant", "engineer"):
        page = plan_page(as_(handle), ready)
        assert SAYS in text_of(page)
        assert (
            page.content.count(b"<svg") == 2 * 3 + 2 * 2 + 2 + 11
        )  # points, ponds, networks, the year's bars


def test_a_new_engine_does_not_change_a_past_review(story, as_, monkeypatch):
    before = story.application.plan.findings
    monkeypatch.setattr(runs, "ENGINE_VERSION", "later")
    monkeypatch.setattr(runs, "recompute", lambda plan: pytest.fail("recomputed"))
    check_version(story.application.plan)
    assert story.application.plan.findings == before
    assert "engine version 4" in text_of(plan_page(as_("engineer"), story))


def test_the_engineer_alone_can_sign_off_a_gap(ready):
    ready.upload({"ponds.0.outlets": None}).file()
    gap = next(reviewed for reviewed in reviewed_findings(ready.application) if reviewed.status == "missing")
    signed = {"key": gap.key, "kind": "gap_signed_off", "reason": "Checked in the applicant's model."}
    with pytest.raises(Refused, match="Only the Village Engineer"):
        record_determination(ready.application, ready.inspector, **signed)
    record_determination(ready.application, ready.engineer, **signed)
    assert statuses(ready) == {"pass"}


@pytest.fixture
def large(ready, monkeypatch):
    monkeypatch.setattr(runs, "MOST_WORK_IN_A_REQUEST", 10)
    return ready.file()


def test_a_large_plan_is_filed_at_once_and_recomputed_by_the_worker(large, as_):
    client, url = as_("engineer"), Recomputation.objects.get().job.get_absolute_url()
    assert (statuses(large), client.get(url).json()) == ({"missing"}, {"percent": 0, "done": False})
    assert f'data-progress="{url}"' in plan_page(client, large).text
    run_long_jobs()
    run_long_jobs()
    assert (statuses(large), client.get(url).json()) == ({"pass"}, {"percent": 100, "done": True})
    assert large.application.plan.checks.count() == 2
    assert Recomputation.objects.get().job.arguments == {}


def test_a_plan_that_keeps_killing_the_worker_ends_as_a_gap(large, monkeypatch, time_machine):
    monkeypatch.setattr(runs, "recompute", lambda *arguments: 1 / 0)
    for _ in range(MOST_ATTEMPTS):
        run_long_jobs()
        assert statuses(large) == {"missing"}
        time_machine.shift(LEASE + timedelta(seconds=1))
    run_long_jobs()
    assert statuses(large) == {"review"}


def test_a_dead_workers_plan_is_taken_over_once_its_lease_runs_out(large, monkeypatch, time_machine):
    with monkeypatch.context() as patch:
        patch.setattr(runs, "recompute", lambda *arguments: sys.exit())
        with pytest.raises(SystemExit):
            run_long_jobs()
    run_long_jobs()
    assert statuses(large) == {"missing"}
    time_machine.shift(LEASE + timedelta(seconds=1))
    run_long_jobs()
    assert statuses(large) == {"pass"}


def test_a_check_that_its_results_overtook_is_finished_at_the_next_sweep(large, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(JOBS, "recompute_plan", replace(runs.recompute_plan, follow_ups=[]))
        run_long_jobs()
    assert (Recomputation.objects.get().job.has_ended, statuses(large)) == (True, {"missing"})
    run_long_jobs()
    assert statuses(large) == {"pass"}


def test_short_jobs_and_a_recomputation_do_not_wait_for_each_other(large, monkeypatch):
    done, recompute = [], runs.recompute

    def short(progress, *, when):
        done.append(when)

    def interrupted(*arguments):
        JOBS["short"].start(2, when="during")
        run_jobs()
        done.append("recomputed")
        return recompute(*arguments)

    monkeypatch.setitem(JOBS, "short", BackgroundJob(short))
    monkeypatch.setattr(runs, "recompute", interrupted)
    JOBS["short"].start(1, when="before")
    run_jobs()
    assert done == ["before"]
    run_long_jobs()
    assert done == ["before", "during", "recomputed"]


@pytest.mark.parametrize("shared", [False, True])
def test_the_memorandum_holds_notes_findings_and_charts_and_is_the_office_s_unless_shared(ready, as_, shared):
    ready.upload(SUSPECT | {"ponds.0.name": "<b>Pond & 1", "subcatchments.2.drains_to": "<b>Pond & 1"}).file()
    write_memorandum(ready.application, ready.engineer, version=1, notes="Depth < 3 ft", shared=shared)
    text, letter = pdf_text(ready, "memorandum"), ready.application.case.letters.last()
    for words in ("Depth < 3 ft", SAYS, "Hours from the start of the storm", "Pond: <b>Pond & 1"):
        assert words in text
    for url in (letter.get_absolute_url(), letter.pdf.get_absolute_url()):
        assert (as_("applicant").get(url).status_code == 200) is shared
    assert bool(mail_to("applicant", "memorandum")) is shared


def test_reaches_and_off_site_land_are_on_the_page_and_in_the_memorandum(ready, as_):
    ready.upload(with_neighbor("Ditch") | {"junctions": [DITCH], "ponds.0.outlets": None})
    ready.file()
    write_memorandum(ready.application, ready.engineer, version=1, notes="", shared=False)
    for text in (text_of(plan_page(as_("engineer"), ready)), pdf_text(ready, "memorandum")):
        for words in ("Swale: Ditch (after development)", "Overflows", "Field (off-site land)"):
            assert words in text
        assert 'could not model "Wet pond"' in text
        assert "Removes what settles" in text
