"""The engineer's review, and the letters that are built from it."""

import json
from decimal import Decimal

import pytest
from django.urls import reverse

from casework.exceptions import Refused
from ordinance.edition import FIRST_EDITION
from ordinance.phrases import fill
from permits.applications.acts.drafts import save_applicant
from permits.applications.acts.filing import withdraw
from permits.decisions.acts.decisions import approve, disapprove
from permits.decisions.conditions import standard_conditions
from permits.review.acts import comments, findings
from permits.review.acts.findings import answer_checklist, overrule_finding
from permits.review.acts.requests import answer_request, request_information, send_revision
from permits.review.checklist import CLAUSES
from permits.review.findings import barring_points, open_points, reviewed_findings
from somerset.demo.story import sample_file
from tests.snapshots import go_on
from tests.support import (
    act_url,
    case_text,
    fresh,
    letter_text,
    pdf_text,
    squeeze,
    submit,
    text_of,
)

FAULTS = {"infiltration_devices.0.separation_ft": 4, "water_quality.model": "winslamm"}


@pytest.fixture
def failing(ready):
    return go_on(ready, "failing", lambda: ready.upload(FAULTS).file().pay())


def finding(story, rule):
    return next(
        reviewed for reviewed in reviewed_findings(story.application) if reviewed.finding.rule == rule
    )


def test_the_engineer_sees_what_needs_attention_first_and_accepts_the_passes_together(failing, as_):
    client, url = as_("engineer"), reverse("review", args=[failing.application.case_id])
    page = client.get(url)
    assert [reviewed.finding.rule for reviewed in page.context["attention"]] == [
        "groundwater_separation",
        "tss_model",
    ]
    client.post(
        act_url(failing, "accept_findings"),
        {"keys": [reviewed.key for reviewed in page.context["unaccepted"]]},
    )
    assert [bool(reviewed.disposition) for reviewed in reviewed_findings(failing.application)][:3] == [
        False,
        False,
        True,
    ]
    assert "All are reviewed" in text_of(client.get(url))


def test_an_unchanged_finding_keeps_its_disposition_and_a_changed_one_does_not(failing, as_):
    url = act_url(failing, "overrule_finding", finding(failing, "groundwater_separation").key)
    assert "Reason: Fill this in" in text_of(submit(as_("engineer"), url, status="pass"))
    submit(as_("engineer"), url, status="pass", reason="The parking drains elsewhere.")
    send_revision(failing.upload(FAULTS | {"site.disturbed_acres": 5}).application, failing.applicant)
    assert finding(failing, "groundwater_separation").status == "pass"
    send_revision(failing.upload({"infiltration_devices.0.separation_ft": 3}).application, failing.applicant)
    assert finding(failing, "groundwater_separation").status == "fail"


def test_a_determination_changes_the_finding_and_names_who_made_it(failing, as_):
    url = act_url(failing, "record_determination", finding(failing, "tss_model").key)
    submit(as_("engineer"), url, kind="approved_method", reason="WinSLAMM is equivalent.")
    settled = finding(failing, "tss_model")
    assert settled.status == "pass"
    assert "Sample Engineer, March 1, 2027: WinSLAMM is equivalent." in settled.finding.determinations[0]
    findings.withdraw_determination(
        failing.application,
        failing.engineer,
        determination=failing.application.determinations.get(),
        reason="No",
    )
    assert (finding(failing, "tss_model").status, failing.application.plan.checks.count()) == ("review", 3)


@pytest.mark.parametrize(("limit", "status"), [("0.45", "pass"), ("0.449", "fail")])
def test_a_lower_limit_replaces_the_flow_before_development(story, limit, status):
    findings.record_determination(
        story.application,
        story.engineer,
        key=finding(story, "peak_flow").key,
        kind="lower_limit",
        limit=Decimal(limit),
        reason="Small culvert",
    )
    assert finding(story, "peak_flow").status == status


def test_staff_cannot_grant_a_variance(failing):
    with pytest.raises(Refused, match="does not fit"):
        findings.record_determination(
            failing.application,
            failing.engineer,
            key=finding(failing, "groundwater_separation").key,
            kind="variance",
            reason="Hardship",
        )


def test_new_rainfall_depths_reach_only_later_versions(story, as_):
    submit(as_("engineer"), "/office/rainfall/", two_year="3.2", ten_year="4.5", hundred_year="7.2")
    assert finding(story, "rainfall_depth").status == "pass"
    send_revision(story.application, story.applicant, note="Same plan")
    assert finding(story, "rainfall_depth").status == "review"


def test_comments_and_answers_are_seen_only_once_sent_and_carry_forward_until_closed(failing, as_):
    application, applicant, engineer = failing.application, as_("applicant"), as_("engineer")
    markup = sample_file("markup")
    comments.add_comment(application, failing.engineer, text="Raise the floor.", document=markup)
    comments.add_comment(application, failing.engineer, text="Label the weir.")
    assert "Raise the floor" not in case_text(applicant, failing)
    assert applicant.get(markup.get_absolute_url()).status_code == 404
    assert (
        applicant.get(act_url(failing, "answer_comment", application.comments.first().pk)).status_code == 302
    )

    request_information(application, failing.inspector, version=1, points=open_points(application))
    assert applicant.get(markup.get_absolute_url()).status_code == 200
    assert "Required: at least 5 ft. Provided: 4 ft." in pdf_text(failing, "information_request")
    first, second = application.comments.all()
    submit(applicant, act_url(failing, "answer_comment", first.pk), text="It is raised.")
    assert "It is raised" not in case_text(engineer, failing)
    assert "You have not answered comment 2" in text_of(applicant.get(act_url(failing, "answer_request")))

    answer_request(failing.upload().application, failing.applicant)
    assert "It is raised" in case_text(engineer, failing)
    comments.close_comment(application, failing.engineer, comment=first)
    comments.follow_up_comment(application, failing.engineer, comment=second, text="Still unlabeled.")
    assert "Still unlabeled" not in case_text(applicant, failing)
    request_information(application, failing.inspector, version=2)
    letter = pdf_text(failing, "information_request")
    assert (
        "Raise the floor" in letter,
        "Comment 2. Label the weir. Follow-up: Still unlabeled." in letter,
    ) == (False, True)


def test_a_new_version_is_shown_beside_the_last_which_stays_frozen(failing, as_):
    send_revision(failing.upload().application, failing.applicant)
    page = text_of(as_("inspector").get(reverse("plan_version", args=[failing.application.case_id, 2])))
    assert "Infiltration basin › Separation (ft) 4 7" in page
    assert failing.application.versions.first().data["infiltration_devices"][0]["separation_ft"] == 4


def test_what_falls_short_on_the_checklist_needs_a_note_and_is_offered_for_the_letter(story, as_):
    url = act_url(story, "answer_checklist")
    assert "Say what falls short" in text_of(submit(as_("engineer"), url, thermal="short"))
    submit(
        as_("engineer"), url, thermal="short", thermal_note="The creek is a trout stream.", floodplain="met"
    )
    assert "Found: The creek is a trout stream." in text_of(
        as_("inspector").get(act_url(story, "request_information"))
    )


def test_approving_over_a_failing_finding_needs_a_recorded_ground(failing):
    with pytest.raises(Refused, match="ground"):
        approve(failing.application, failing.inspector, version=1)
    assert failing.application.state == "under_review"
    approve(failing.application, failing.inspector, version=1, ground="A liner is a condition.")
    assert "Ground: A liner is a condition." in pdf_text(failing, "permit")


def test_a_decision_on_a_plan_that_has_since_changed_is_refused(story):
    send_revision(story.upload(FAULTS).application, story.applicant)
    with pytest.raises(Refused, match="version 2 arrived"):
        approve(story.application, story.inspector, version=1, ground="Fine")


def test_disapproval_needs_reasons_and_states_the_right_of_appeal(failing):
    with pytest.raises(Refused, match="reasons"):
        disapprove(failing.application, failing.inspector, version=1)
    disapprove(failing.application, failing.inspector, version=1, points=open_points(failing.application))
    letter = pdf_text(failing, "disapproval")
    assert "Depth to groundwater" in letter
    assert "appeal this to the Village Plan Commission" in letter


def test_a_long_name_and_symbols_print_whole_and_stay_text(ready, as_):
    name, condition = "Müller" + "W" * 114, "separation < 3 ft & TSS ≥ 80% <img src='file:///etc/hostname'>"
    save_applicant(ready.application, ready.applicant, applicant_name=name, applicant_address="<b>1 Road</b>")
    submit(
        as_("inspector"),
        act_url(ready.file().pay(), "approve"),
        special_conditions=f"{condition}\r\n\r\nSecond",
    )
    permit = pdf_text(ready, "permit")
    assert name in permit.replace(" ", "")
    assert condition in permit
    assert "<b>1 Road</b>" in permit
    assert condition in case_text(as_("applicant"), ready)
    assert fresh(ready).decision.special_conditions == [condition, "Second"]
    assert list(standard_conditions(FIRST_EDITION)) == list(range(1, 18))
    assert all(squeeze(text)[:30] in permit for text in standard_conditions(FIRST_EDITION).values())


def test_queues_put_the_most_urgent_first_and_can_be_searched_and_filtered(story, new_draft, as_, at):
    later = new_draft(title="Müller's barn").meet().fill_in()
    at("2027-06-30")
    later.file().pay()

    def titles(who, url, **query):
        return [
            application.title for application in as_(who).get(url, {"search": ""} | query).context["page"]
        ]

    cases = reverse("all_applications")
    assert titles("inspector", cases) == ["Müller's barn", "Hardware store"]
    assert "4 business days left" in text_of(as_("inspector").get(reverse("work")))
    assert titles("inspector", cases, search="MÜLLER 181900100000") == ["Müller's barn"]
    assert titles("inspector", cases, due_within=5) == ["Hardware store"]
    story.review()
    assert titles("engineer", cases, waiting_on="engineer") == ["Müller's barn"]
    assert titles("inspector", cases, waiting_on="inspector") == ["Hardware store"]


def test_the_engineer_s_conditions_are_offered_for_the_permit(story, as_):
    story.review("approve_with_conditions", "Fence the basin")
    assert (
        as_("inspector").get(act_url(story, "approve")).context["form"]["special_conditions"].value()
        == "Fence the basin"
    )


def test_search_ignores_accents(new_draft, as_):
    new_draft(title="Müller farm").ask_to_meet()
    assert "Müller farm" in text_of(as_("inspector").get("/applications/?search=muller"))


def test_every_checklist_clause_is_asked_and_a_shortfall_bars_approval(story, as_):
    page = text_of(as_("engineer").get(act_url(story, "answer_checklist")))
    unasked = [name for name, clause in CLAUSES.items() if fill(clause.asks, FIRST_EDITION) not in page]
    assert unasked == ["technical_standards"]  # the design review takes its place
    answer_checklist(
        story.application, story.engineer, version=1, answers=dict.fromkeys(CLAUSES, ("short", "Not shown."))
    )
    assert [point["title"] for point in barring_points(story.application)] == [
        clause.title for clause in CLAUSES.values()
    ]


def test_an_amended_request_takes_the_unsent_one_off_the_stack(story):
    case = story.application.case
    for text in ("Borings.", "A soil map."):
        request_information(story.application, story.inspector, version=1, text=text)
    assert case.letters.uninformed().count() == 1
    assert "Borings. A soil map." in letter_text(case, "information_request")
    withdraw(story.application, story.applicant)
    assert not case.letters.uninformed()


def test_the_applicant_sees_the_engineers_ruling_but_not_the_note(story, as_, api):
    key = next(
        reviewed.key
        for reviewed in reviewed_findings(story.application)
        if reviewed.finding.rule == "tss_reduction"
    )
    overrule_finding(story.application, story.engineer, key=key, status="fail", reason="A private note.")
    for url in (
        reverse("case_tab", args=[story.application.case_id, "plan"]),
        reverse("plan_version", args=[story.application.case_id, 1]),
    ):
        text = text_of(as_("applicant").get(url))
        assert "Overruled from" in text
        assert "A private note." not in text
    rows = (
        api("applicant")
        .get(f"/api/v1/plan-versions/{story.application.plan.pk}/findings/?rule=tss_reduction")
        .json()
    )
    assert '"status": "fail"' in json.dumps(rows)


def test_a_marked_up_file_is_enclosed_with_the_letter(story, as_):
    comments.add_comment(
        story.application, story.engineer, text="See the sheet.", document=(sheet := sample_file("mark-up"))
    )
    request_information(story.application, story.inspector, version=1)
    assert list(story.application.case.letters.get(kind="information_request").enclosures.all()) == [sheet]
    assert "with Sample mark-up.txt enclosed" in text_of(as_("clerk").get(act_url(story, "record_delivery")))
