"""The inventory, the agreement and its recording, and off-site treatment."""

from datetime import date
from decimal import Decimal

import numpy
import pypdfium2
import pytest
from django.urls import reverse

from casework.cases.models import Parcel
from casework.exceptions import Refused
from permits.applications.acts.filing import withdraw
from permits.applications.task_list import unfinished_tasks
from permits.inspections.acts.scheduling import schedule_inspection
from permits.inspections.models import awaited_inspections
from permits.maintenance.acts import recording
from permits.maintenance.acts.drafting import draft_agreement
from permits.maintenance.agreements import PROVISIONS
from permits.off_site.acts import charges
from permits.off_site.acts.treatment import approve_off_site, prescribe_submittals
from permits.off_site.models import Facility, owed
from permits.review.findings import barring_points
from somerset.demo.site_story import TERMS
from tests.support import (
    act_url,
    answers_on,
    case_text,
    duties,
    pdf_text,
    text_in_pdf,
)

TODAY = date(2027, 3, 1)


def test_the_inventory_starts_from_the_plan_with_all_that_drains_to_each_practice(permitted):
    assert [
        (practice.name, practice.drainage_acres) for practice in permitted.application.practices.all()
    ] == [
        ("Wet pond", Decimal("3.8")),
        ("Infiltration basin", Decimal("4.9")),
    ]


def test_the_agreement_is_in_recordable_form_even_with_long_names_and_many_parcels(ready):
    site = ready.application.case.site
    site.parcels.add(*(Parcel.objects.create(number=f"181-0000-00-{lot:03}") for lot in range(30)))
    content = ready.draft_agreement(owner="W" * 200).application.agreements.get().document.file.read()
    pdf, dpi = pypdfium2.PdfDocument(content), 50
    images = [page.render(scale=dpi / 72).to_pil().convert("RGB") for page in pdf]

    def blank(image, *inches):
        return image.crop([round(edge * dpi) for edge in inches]).convert("L").getextrema()[0] == 255

    def words(left, top, right, bottom):
        return (
            pdf[0].get_textpage().get_text_bounded(left * 72, (11 - bottom) * 72, right * 72, (11 - top) * 72)
        )

    assert {page.get_size() for page in pdf} == {(612, 792)}
    assert (
        blank(images[0], 5.5, 0, 8.5, 3),
        blank(images[0], 0, 0, 2, 0.5),
        blank(images[0], 0, 0, 5.5, 3),
    ) == (True, True, False)
    for image in images:
        assert all(
            blank(image, *margin)
            for margin in ((0, 0, 8.5, 0.98), (0, 0, 0.25, 11), (8.25, 0, 8.5, 11), (0, 10.75, 8.5, 11))
        )
        assert image.convert("HSV").getextrema()[1] == (0, 0)  # black ink
    fine = numpy.asarray(pdf[0].render(scale=200 / 72, grayscale=True).to_pil())[600:840, 1030:] < 200
    rules = numpy.flatnonzero(fine.sum(axis=1) >= 3 * 200)  # each 3 inches long
    assert rules[-1] - rules[0] >= 200  # and an inch apart
    assert "Storm Water Maintenance" in words(0, 0.5, 5.5, 3)
    assert ("Return to" in words(5.5, 3, 8.5, 4), "181-0000-00-000" in words(5.5, 4, 8.5, 4.6)) == (
        True,
        True,
    )
    text = text_in_pdf(content)
    for needed in (
        "drafted by Village of Somerset",
        site.legal_description,
        "acknowledged before me",
        "181-0000-00-029",
        "8. If corrective actions are not taken",
    ):
        assert needed in text


def test_the_portal_s_draft_is_filed_as_the_agreement_and_needs_no_check(new_draft):
    story = new_draft().meet().fill_in(agreement=False).draft_agreement().file().pay()
    story.permit(before_issue=["agreement_signed", "agreement_recorded"]).record_agreement()
    assert not story.application.prerequisites.filter(met_on=None).exists()


def test_an_applicant_s_own_draft_must_have_all_eight_provisions_before_it_is_signed(story):
    def check(has):
        recording.check_agreement(
            story.application, story.engineer, has=has, report_months=6, inspection_months=24
        )

    check(list(PROVISIONS)[:7])
    assert [point["citation"] for point in barring_points(story.application)] == ["15-8-10(c)(8)"]
    with pytest.raises(Refused, match="all eight"):
        story.record_agreement()
    check(list(PROVISIONS))
    assert story.record_agreement().application.recordings.get().document_number == "SAMPLE-1001"


def test_each_easement_is_on_a_clock_until_it_is_recorded(recorded):
    recording.add_easement(recorded.application, recorded.engineer, easement="Pond access")
    assert duties(recorded) == {"recording": "2027-04-30"}
    recording.record_recording(
        recorded.application,
        recorded.clerk,
        recording=recorded.application.recordings.last(),
        document_number="7",
        recorded_on=TODAY,
    )
    assert duties(recorded) == {}


READY = {
    "system_plan": "North plan",
    "in_place_on": TODAY,
    "capacity_acres": 6,
    "maintainer": "Village",
    "easements": "1",
}


def treat(story, by, facility, acres=6, **more):
    approve_off_site(
        story.application,
        by,
        facility=facility,
        acres=Decimal(acres),
        standards=["tss_reduction"],
        fee=Decimal(900),
        basis="A share",
        **more,
    )


@pytest.mark.parametrize(
    "lacking",
    [
        {"system_plan": ""},
        {"in_place_on": None},
        {"capacity_acres": Decimal("5.99")},
        {"maintainer": ""},
        {"easements": ""},
    ],
)
def test_a_facility_must_meet_every_condition(story, lacking):
    with pytest.raises(Refused, match="does not allow it"):
        treat(story, story.inspector, Facility.objects.create(name="North", **READY | lacking))


def test_a_facility_meets_the_chosen_standards_for_a_fee_and_shares_are_by_the_acre(ready):
    facility = Facility.objects.create(name="North", **READY)
    application = ready.upload({"water_quality.areas.0.discharged_lb": 900}).file().application
    assert len(barring_points(application)) == 1
    treat(ready, ready.inspector, facility)
    assert (barring_points(application), facility.acres_left) == ([], 0)
    charges.charge_share(
        application,
        ready.inspector,
        kind="oversizing",
        work="Pipe",
        cost=Decimal(1000),
        acres=Decimal(6),
        of_acres=Decimal(9),
    )
    assert "$666.67" in pdf_text(ready, "share")
    charges.record_charge_payment(
        application, ready.clerk, amount=Decimal("1566.67"), on=TODAY, reference="Check 1"
    )
    assert (owed(application), duties(ready), application.state) == (0, {}, "incomplete")


def test_only_the_engineer_eases_a_standard_and_the_permit_waits_for_the_facility(story):
    facility = Facility.objects.create(name="North", **READY | {"in_place_on": None})
    with pytest.raises(Refused, match="Only the Village Engineer"):
        treat(story, story.inspector, facility, eased=True)
    treat(story, story.engineer, facility, eased=True)
    assert story.permit().application.state == "approved"


def test_alternative_submittals_change_the_task_list(new_draft):
    draft = new_draft().meet()
    before = len(unfinished_tasks(draft.application))
    prescribe_submittals(
        draft.application, draft.inspector, waived=["soils", "drawings"], instead="A capacity letter"
    )
    assert len(unfinished_tasks(draft.application)) == before - 2


def test_a_later_draft_changes_no_terms_until_it_is_signed(recorded, as_):
    application = recorded.application
    draft_agreement(application, recorded.inspector, **TERMS | {"report_months": 6, "party": "Nobody yet"})
    recorded.begin_work().complete().sign_off()
    assert (application.responsibilities.get().name, duties(recorded)["owners_report"]) == (
        TERMS["party"],
        "2028-03-01",
    )
    assert answers_on(as_("engineer").get(act_url(recorded, "check_agreement")))["report_months"] == "6"
    recording.record_signing(application, recorded.clerk, signed_on=TODAY)
    assert duties(recorded)["owners_report"] == "2027-09-01"


def share(story, acres=6):
    charges.charge_share(
        story.application,
        story.inspector,
        kind="oversizing",
        work="Pipe",
        cost=Decimal(1000),
        acres=Decimal(acres),
        of_acres=Decimal(10),
    )
    return story.application.charges.last()


def test_no_more_acres_are_served_than_the_site_has(story):
    facility = Facility.objects.create(name="North", **READY | {"capacity_acres": 50})
    for attempt in (lambda: share(story, 7), lambda: treat(story, story.inspector, facility, acres=7)):
        with pytest.raises(Refused, match="site has only 6 acres"):
            attempt()


def test_a_paid_charge_that_is_reversed_shows_as_a_refund(story, as_):
    entry = share(story)
    charges.record_charge_payment(
        story.application, story.clerk, amount=entry.amount, on=TODAY, reference="1"
    )
    charges.reverse_charge(story.application, story.clerk, entry=entry, reason="Not built")
    assert "A refund of $600.00 is due" in case_text(as_("applicant"), story)


def test_withdrawal_stops_the_duties_of_a_project_that_will_not_be_built(story):
    share(story)
    schedule_inspection(story.application, story.inspector, kind="before_permit", on=TODAY)
    withdraw(story.application, story.applicant)
    assert (duties(story), awaited_inspections(story.application).count()) == ({}, 0)
    charges.record_charge_payment(story.application, story.clerk, amount=Decimal(1), on=TODAY, reference="1")
    assert duties(story) == {}


def test_the_drafted_agreement_says_all_that_the_chapter_requires(ready):
    with ready.draft_agreement().application.agreements.get().document.file.open("rb") as file:
        text = text_in_pdf(file.read())
    needed = (
        "binds every later owner",
        "Keep temporary drainage and erosion controls working",
        "long-term duties have no end date",
        "shall monitor whether each practice is working as designed",
        "Drainage area: 3.8 acres",
        "Twice a year",
        "is responsible for long-term maintenance",
        "shall maintain each practice on that schedule",
        "may enter the land to inspect and monitor",
        "shall keep public records of its inspections",
        "within the reasonable time that the Village sets",
        "enter the cost on the tax roll",
    )
    assert [words for words in needed if words not in text] == []


def test_an_amended_agreement_is_due_to_be_recorded_and_each_text_is_shown(permitted, at, as_):
    application = permitted.draft_agreement().record_agreement().application
    assert "recording" not in duties(permitted)
    at("2027-04-01")
    draft_agreement(application, permitted.inspector, **TERMS | {"report_months": 6})
    assert duties(permitted)["recording"] == "2027-05-31"
    assert "The amended text is not yet recorded" in case_text(as_("applicant"), permitted)
    permitted.record_agreement()
    recordings = application.recordings.filter(easement="")
    assert [(recording.agreement.report_months, recording.recorded_on.month) for recording in recordings] == [
        (12, 3),
        (6, 4),
    ]
    page = as_("applicant").get(reverse("agreement", args=[application.case_id])).content.decode()
    assert all(recording.agreement.document.get_absolute_url() in page for recording in recordings)
