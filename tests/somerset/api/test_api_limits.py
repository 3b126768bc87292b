"""What anyone may ask of the API is bounded, and never goes ahead of an applicant's work."""

import json

import pytest
from django.test import Client

from casework.jobs.queue import run_long_jobs
from permits.plans.hydrology import runs
from permits.plans.models import Recomputation
from somerset.api import description
from somerset.api.checking import MOST_NODES, MOST_PONDS
from standards.importers.plan_file import MOST_BYTES
from standards.validation import validate_plan
from tests.support import ROOT

SAMPLE = json.loads((ROOT / "somerset/demo/commercial-site.json").read_text())


def check(plan, client=None):
    return (client or Client()).post("/api/v1/check-plan/", plan, "application/json")


def with_more(part, count):
    """Return the sample plan with this many more of its first pond or subcatchment."""
    return SAMPLE | {part: SAMPLE[part] + [SAMPLE[part][0] | {"name": f"More {at}"} for at in range(count)]}


@pytest.fixture
def all_queued(db, monkeypatch):
    monkeypatch.setattr(runs, "MOST_WORK_IN_A_REQUEST", 0)


def test_the_limit_on_size_is_the_stated_one(db):
    assert check(json.dumps(SAMPLE).ljust(MOST_BYTES)).status_code == 200
    for size in (MOST_BYTES + 1, 2 * MOST_BYTES):
        assert "larger than 5 MB" in check(json.dumps(SAMPLE).ljust(size)).json()["message"]


@pytest.mark.parametrize(
    ("part", "room"),
    [
        ("ponds", MOST_PONDS - len(SAMPLE["ponds"])),
        ("subcatchments", MOST_NODES - len(SAMPLE["ponds"]) - len(SAMPLE["subcatchments"])),
    ],
)
def test_a_large_plan_needs_a_token(all_queued, api, part, room):
    refused = check(with_more(part, room + 1))
    assert refused.status_code == 400
    assert "With no token" in refused.json()["problems"][0]["message"]
    assert not Recomputation.objects.exists()
    assert check(with_more(part, room)).status_code == 200
    assert check(with_more(part, room + 1), api("applicant")).status_code == 200


def test_only_so_many_plans_with_no_case_can_wait(all_queued, monkeypatch):
    monkeypatch.setattr(runs, "MOST_WAITING_WITH_NO_CASE", 2)
    assert [check(with_more("subcatchments", more)).status_code for more in (0, 1, 2, 0)] == [
        200,
        200,
        429,
        200,
    ]
    assert runs.recomputation_of(validate_plan(with_more("subcatchments", 2)), keep=False).pk


def test_an_applicants_plan_goes_first_even_if_another_has_begun(all_queued, ready, monkeypatch):
    monkeypatch.setattr(runs, "REPORTS_EVERY_S", 0)
    recompute, began = runs.recompute, []

    def watched(plan, *arguments):
        is_anonymous = any(part.name.startswith("More") for part in plan.subcatchments)
        if not began:
            ready.file()
        began.append((is_anonymous, ready.application.plan.checks.filter(provisional=False).exists()))
        return recompute(plan, *arguments)

    monkeypatch.setattr(runs, "recompute", watched)
    Recomputation.objects.all().delete()
    assert check(anonymous := with_more("subcatchments", 1)).json()["hydrology"] is None
    run_long_jobs()
    assert began == [(True, False), (False, False), (True, True)]
    assert check(anonymous).json()["hydrology"]
    assert set(runs.recompute_plan.jobs.values_list("attempts", flat=True)) == {1}


def test_a_plan_that_an_applicant_asks_for_too_is_the_applicants(all_queued):
    check(SAMPLE)
    runs.recomputation_of(validate_plan(SAMPLE), keep=False)
    check(SAMPLE)
    assert not Recomputation.objects.get().job.gives_way


def test_the_description_is_written_once(db, monkeypatch):
    first = Client().get("/api/schema/?format=json")
    monkeypatch.setattr(description, "SchemaGenerator", None)
    assert Client().get("/api/schema/?format=json&version=2").content == first.content
    assert f"{MOST_PONDS} ponds" in first.json()["paths"]["/api/v1/check-plan/"]["post"]["description"]
