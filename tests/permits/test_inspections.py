"""Inspections, corrective actions, sign-off and maintenance."""

from datetime import date
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from permits.decisions.acts import issue_permit
from permits.inspections.checklist import checklist_for
from permits.inspections.corrections import close_correction
from permits.inspections.scheduling import request_inspection, schedule_inspection
from permits.inspections.sign_off import give_final_notice, submit_as_built
from permits.maintenance.upkeep import pass_responsibility
from somerset.core.accounts.models import User
from somerset.core.clocks.sweep import sweep
from somerset.core.pages import Refused
from somerset.portal.demo.story import sample_file
from tests.support import (
    act_url,
    answers_on,
    deadlines,
    duties,
    fresh,
    link_in,
    mail_to,
    pdf_text,
    submit,
    text_of,
)

day = date.fromisoformat


def test_the_checklist_is_the_site_s_own(story):
    lines = checklist_for(story.permit(special_conditions=["Fence the pond."]).application)
    assert {"Wet pond: built as the plan shows", "Special condition: Fence the pond."} <= set(lines)


def test_a_request_is_on_a_clock_until_it_is_scheduled_and_then_made(story):
    request_inspection(story.application, story.applicant, kind="before_permit", note="Any day")
    assert duties(story) == {"schedule_inspection": "2027-03-04"}
    schedule_inspection(story.application, story.engineer, kind="before_permit", on=day("2027-03-10"))
    assert (duties(story), fresh(story).case.queued_for) == ({"inspection": "2027-03-10"}, "engineer")
    story.inspect("before_permit")
    assert (duties(story), story.application.inspections.count()) == ({}, 1)


def test_refused_entry_bars_the_permit_until_the_village_is_let_in(story):
    story.inspect("before_permit", refused=True)
    assert story.permit().application.state == "approved"
    story.inspect("before_permit")
    issue_permit(story.application, story.inspector)
    story.inspect("construction", refused=True)
    assert ("warrant" in duties(story), "66.0119" in pdf_text(story, "inspection_report")) == (True, True)


def located_photograph():
    exif = Image.Exif()
    exif[0x8825], exif[0x0112] = {1: "N", 2: (45.0, 7.0, 30.0)}, 6  # a place, and "turn it upright"
    Image.new("RGB", (80, 40)).save(saved := BytesIO(), "JPEG", exif=exif, comment=b"45.125 N")
    return SimpleUploadedFile("site.jpg", saved.getvalue())


def test_a_photograph_outlasts_an_error_and_is_published_upright_without_its_location(permitted, as_):
    client, url = as_("inspector"), act_url(permitted, "record_inspection")
    refused = client.post(
        url,
        answers_on(client.get(url))
        | {"photographs": [located_photograph(), SimpleUploadedFile("not.jpg", b"1")]},
    )
    assert "not.jpg is not a photograph" in text_of(refused)
    client.post(url, answers_on(refused) | {"others": "Sweep the road", "publishes_photographs": "on"})
    photograph = permitted.application.inspections.get().photographs.get()
    published = Client().get(f"/photographs/{photograph.pk}/").getvalue()
    assert (
        Image.open(BytesIO(published)).size,
        dict(Image.open(BytesIO(published)).getexif()),
        b"45.125" in published,
    ) == ((40, 80), {}, False)
    assert 0x8825 in Image.open(photograph.file).getexif()
    permitted.application.inspections.update(publishes_photographs=False)
    assert Client().get(f"/photographs/{photograph.pk}/").status_code == 404


def test_a_corrected_report_voids_the_old_one_and_its_corrections(permitted):
    wrong = permitted.inspect("construction", "Wrong site")
    permitted.inspect("construction", corrects=wrong)
    wrong.report.refresh_from_db()
    assert (wrong.report.voided_on, "corrective_action" in duties(permitted)) == (day("2027-03-01"), False)


@pytest.mark.parametrize(("name", "number"), [("Anyone", "E-4242"), ("Inspector, Sample P.E.", "7")])
def test_neither_official_may_certify_the_as_built_plans(permitted, name, number):
    User.objects.filter(pk=permitted.engineer.pk).update(license_number="4242-6")
    with pytest.raises(Refused, match="independent engineer"):
        submit_as_built(
            permitted.application,
            permitted.applicant,
            document=sample_file("plans"),
            engineer_name=name,
            license_number=number,
        )


def test_the_engineer_s_notice_waits_for_everything_and_ends_even_an_expired_permit(permitted, at):
    permitted.begin_work().complete().inspect("final", "Outlet is blocked")
    for _ in range(2):
        with pytest.raises(Refused):
            give_final_notice(permitted.application, permitted.engineer)
        permitted.close_corrections()
    at("2027-09-10")
    permitted.sign_off()
    assert (deadlines(permitted), fresh(permitted).case.status) == ({}, "Passed final inspection")
    assert duties(permitted) == {
        "recording": "2027-04-30",
        "owners_report": "2028-09-10",
        "maintenance_inspection": "2030-09-10",
    }


@pytest.fixture
def maintained(permitted):
    return permitted.draft_agreement().record_agreement().begin_work().complete().sign_off()


def test_a_far_off_inspection_enters_the_queue_by_itself(maintained, at):
    assert fresh(maintained).case.urgency is None
    at("2030-01-05")
    sweep()
    assert "inspector" in fresh(maintained).case.queued_for


def test_an_owner_with_no_account_reports_through_a_link_that_opens_nothing_else(maintained, at, inspect):
    at("2028-02-01")
    sweep()
    owner, link = Client(), link_in(mail_to("maintainer", "report due")[0])
    assert inspect(owner.get(link).content.decode()) == []
    page = submit(owner, link, reporter="Board", maintenance="Mowed", working="no")
    assert "The Village has your report" in text_of(page)
    assert duties(maintained) == {
        "reported_problem": "2028-03-02",
        "owners_report": "2029-02-01",
        "maintenance_inspection": "2030-03-01",
    }
    assert owner.get(link.replace("-report-", "-inspection-")).status_code == 404
    assert owner.get(maintained.application.case.get_absolute_url()).status_code == 302


def test_corrections_go_to_whoever_is_responsible_and_an_old_link_dies_with_the_transfer(
    maintained, at, inspect
):
    at("2030-03-01")
    action = maintained.inspect("maintenance", "Remove the willows").corrective_actions.get()
    link = link_in(mail_to("maintainer", "Report of maintenance")[0])
    assert (
        "tax roll" in pdf_text(maintained, "inspection_report"),
        mail_to("applicant", "Report of maintenance"),
    ) == (True, [])
    assert inspect(submit(Client(), f"{link}?action={action.pk}", report="Cut them").content.decode()) == []
    assert "verify_correction" in duties(maintained)
    close_correction(
        maintained.application,
        maintained.inspector,
        action=action,
        outcome="open",
        note="Stumps",
        due_on=day("2030-04-01"),
    )
    pass_responsibility(
        maintained.application,
        maintained.inspector,
        kind="association",
        name="Homes",
        address="1 Road",
        on=day("2030-03-01"),
        evidence=sample_file("deed"),
    )
    assert "no longer works" in text_of(Client().get(link))
    assert "Remove the willows" in pdf_text(maintained, "responsibility")
    assert [each.name for each in maintained.application.responsibilities.all()] == [
        "Sample maintainer company",
        "Homes",
    ]
