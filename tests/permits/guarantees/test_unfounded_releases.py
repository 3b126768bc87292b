"""A release rests on facts. Striking one names the release, and gives the Building Inspector a task."""

from decimal import Decimal

import pytest

from casework.localtime import today
from permits.applications.acts.paper import record_paper_withdrawal
from permits.construction.acts.extensions import renew_permit
from permits.guarantees.acts.posting import post_guarantee
from permits.guarantees.acts.releases import release_guarantee
from permits.inspections.acts.sign_off import submit_as_built
from permits.maintenance.acts.reports import pass_responsibility
from permits.maintenance.acts.transfers import change_owner
from somerset.demo.site_story import SiteStory
from somerset.demo.story import sample_file
from tests.support import act_url, entry_of, strike, text_of, work_text

TASK = "The record no longer supports the release"
BUYER = {"name": "Buyer", "address": "1 Road"}


def do(story, act, **inputs):
    act(story.application, story.inspector, confirmed=True, **inputs)


def release(story, portion, amount=None):
    do(story, release_guarantee, portion=portion, amount=amount, on=today(), reason="Not needed.")


def post(story, **amounts):
    do(story, post_guarantee, kind="cash", issuer="Bank", on=today(), **amounts)


def sale(story):
    do(story, change_owner, on=today(), takes_over="all", **BUYER)


def handover(story):
    do(story, pass_responsibility, kind="association", on=today(), evidence=sample_file("deed"), **BUYER)


def as_built(story):
    do(story, submit_as_built, document=sample_file("plans"), engineer_name="Another", license_number="E-9")


def replacement(story):
    post(story, maintenance=Decimal(2000))


@pytest.mark.parametrize(
    ("ground", "act", "portion", "amount"),
    [
        (sale, "change_owner", "maintenance", 2000),
        (handover, "pass_responsibility", "maintenance", 2000),
        (as_built, "submit_as_built", "construction", 8000),
        (replacement, "post_guarantee", "maintenance", 2000),
    ],
)
def test_striking_what_a_release_rested_on_names_it_and_gives_a_task(
    guaranteed, as_, ground, act, portion, amount
):
    ground(guaranteed)
    release(guaranteed, portion, Decimal(amount))
    named = f"{TASK} of ${amount:,}.00 for {portion} on March 1, 2027"
    assert TASK not in work_text(guaranteed.inspector)
    entry = entry_of(guaranteed.application.case, act)
    assert named in text_of(as_("inspector").get(act_url(guaranteed, "strike_entry", entry.pk)))
    strike(guaranteed.application, guaranteed.inspector, act)
    assert named in work_text(guaranteed.inspector)


def test_a_release_on_a_withdrawal_that_is_struck_gives_a_task(story):
    story.guarantee()
    do(story, record_paper_withdrawal, received_on=today(), evidence=sample_file("letter"))
    release(story, "construction")
    strike(story.application, story.inspector, "record_paper_withdrawal")
    assert f"{TASK} of $8,000.00" in work_text(story.inspector)


@pytest.mark.parametrize(
    "put_right",
    [sale, replacement, lambda story: strike(story.application, story.inspector, "release_guarantee")],
)
def test_the_task_ends_when_the_release_is_supported_made_good_or_struck(guaranteed, put_right):
    sale(guaranteed)
    release(guaranteed, "maintenance")
    strike(guaranteed.application, guaranteed.inspector, "change_owner")
    assert TASK in work_text(guaranteed.inspector)
    put_right(guaranteed)
    assert TASK not in work_text(guaranteed.inspector)


def test_a_release_for_a_stage_of_the_work_rests_on_no_as_built_plans(guaranteed):
    as_built(guaranteed)
    release(guaranteed, "construction", Decimal(1000))
    strike(guaranteed.application, guaranteed.inspector, "submit_as_built")
    assert TASK not in work_text(guaranteed.inspector)


def test_a_release_can_rest_on_the_as_built_plans_of_a_renewal(bonded, people, as_, at):
    at("2027-09-15")
    renewal = SiteStory(people, renew_permit(bonded.application, bonded.applicant)).file().pay().permit()
    as_built(renewal)
    release(bonded, "construction")
    entry = entry_of(renewal.application.case, "submit_as_built")
    assert f"{TASK} of $8,000.00" in text_of(as_("inspector").get(act_url(renewal, "strike_entry", entry.pk)))
    strike(renewal.application, renewal.inspector, "submit_as_built")
    assert TASK in work_text(renewal.inspector)
    as_built(renewal)
    assert TASK not in work_text(renewal.inspector)
