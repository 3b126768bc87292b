"""Replacing an inspection's report that was recorded wrongly."""

from datetime import date

import pytest
from django.test import Client

from permits.inspections.acts.corrective_actions import close_correction
from permits.inspections.acts.sign_off import give_final_notice, submit_as_built
from permits.inspections.models import open_actions
from permits.maintenance.reply_links import reply_link
from somerset.demo.story import sample_file
from tests.support import (
    act_url,
    answers_on,
    duties,
    text_of,
)

day = date.fromisoformat


def test_a_corrected_report_voids_the_old_one_and_its_corrective_actions(permitted):
    wrong = permitted.inspect("construction", "Wrong site")
    permitted.inspect("construction", corrects=wrong)
    wrong.report.refresh_from_db()
    assert (wrong.report.voided_on, "corrective_action" in duties(permitted)) == (day("2027-03-01"), False)


def resave(story, client, wrong, **changes):
    url = act_url(story, "record_inspection", f"correct-{wrong.pk}")
    response = client.post(url, answers_on(client.get(url)) | changes)
    assert response.status_code == 302, response.context["form"].errors
    return story.application.inspections.get(corrects=wrong)


@pytest.mark.parametrize(
    "findings",
    [{"others": ["Sweep the road"], "publishes_photographs": True}, {"refused": True}, {"fault": "Torn"}],
)
def test_a_report_that_is_saved_again_untouched_says_the_same(permitted, as_, at, findings):
    def said(report):
        report.refresh_from_db()
        actions = list(report.corrective_actions.values_list("text", "due_on"))
        return report.result, report.publishes_photographs, report.checklist, actions, duties(permitted)

    wrong = permitted.inspect("construction", correct_by=day("2027-03-05"), **findings)
    before = said(wrong)
    permitted.application.practices.update(name="Renamed")
    at("2027-03-10")
    assert said(resave(permitted, as_("inspector"), wrong)) == before


def test_a_corrected_report_keeps_each_corrective_action_s_own_date_and_progress(permitted, as_):
    wrong = permitted.inspect("construction", others=["Sweep", "Seed", "Mulch"])
    _, seed, mulch = wrong.corrective_actions.all()
    for action, outcome in ((seed, "open"), (mulch, "closed")):
        close_correction(
            permitted.application,
            permitted.inspector,
            action=action,
            outcome=outcome,
            note="Seen",
            due_on=day("2027-05-01"),
        )
    right = resave(permitted, as_("inspector"), wrong)
    assert list(open_actions(permitted.application).values_list("text", "due_on")) == [
        ("Sweep", day("2027-03-15")),
        ("Seed", day("2027-05-01")),
    ]
    resave(permitted, as_("inspector"), right, correct_by="2027-03-20")
    assert duties(permitted)["corrective_action"] == "2027-03-20"


@pytest.mark.parametrize("noticed", [False, True])
def test_voiding_a_final_pass_undoes_the_completion_that_only_it_showed(begun, noticed):
    wrong = begun.inspect("final")
    if noticed:
        begun.complete()
    begun.inspect("construction", corrects=wrong)
    assert (bool(begun.application.permit.completed_on), "erosion_log" in duties(begun)) == (
        noticed,
        not noticed,
    )


def test_a_report_keeps_its_kind_and_day_when_it_is_corrected_at_a_later_stage(begun, as_, at):
    wrong = begun.inspect("final")
    at("2027-03-05")
    submit_as_built(
        begun.application,
        begun.applicant,
        document=sample_file("plans"),
        engineer_name="Anyone",
        license_number="7",
    )
    give_final_notice(begun.application, begun.engineer)
    right = resave(begun, as_("inspector"), wrong, notes="Misspelled")
    assert (right.kind, right.done_on, right.result) == ("final", day("2027-03-01"), "pass")


def test_a_reworded_item_shows_as_replaced(permitted, as_):
    wrong = permitted.inspect("construction", "Reset the fense.")
    permitted.inspect("construction", "Reset the fence.", corrects=wrong)
    assert wrong.corrective_actions.get().replaced
    old_link = reply_link(permitted.application, "inspection", wrong.pk)
    text = text_of(Client().get(old_link))
    assert "Replaced" in text
    assert "Closed" not in text
