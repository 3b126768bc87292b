"""Paragraphs in docs/chapter.md that no other test shows."""

from datetime import date
from decimal import Decimal
from uuid import uuid4

import pytest
from django.test import Client
from django.urls import reverse

from casework.deadlines.sweep import sweep
from casework.localtime import today
from casework.pages import Refused
from enforcement.acts import compliance, costs, court, orders
from enforcement.acts.bills import bill_costs
from permits.applications.acts.drafts import open_with, start_application
from permits.applications.acts.filing import withdraw
from permits.applications.forms import SiteForm
from permits.applications.task_list import unfinished
from permits.construction.acts.extensions import decide_extension, request_extension
from permits.decisions.conditions import STANDARD_CONDITIONS
from permits.fees import ledger
from permits.off_site.acts.charges import charge_share
from permits.plans.acts.documents import add_document
from permits.review.acts.findings import answer_checklist
from permits.review.checklist import CLAUSES
from permits.review.findings import barring_points
from permits.screening.acts import determine, request_determination
from somerset.demo.dispute_story import ViolationStory
from somerset.demo.story import Story, sample_file, sample_plan
from standards.findings import worst
from tests.support import act_url, findings_on, fresh, letter_text, mail_to, owed, text_in_pdf, text_of

D, A = "infiltration_devices.0.", "protective_areas.0."
FUELING = {"site.fueling_or_vehicle_maintenance": True}
NO_FACILITY = {"measures.water_quality_facility": False}
DISTURBED = {A + "disturbed": True, A + "vegetated": True}
SHORT = {"annual": {"pre_cf": 1000, "post_cf": 1}, "two_year": {"runoff_cf": 1000, "infiltrated_cf": 1}}


@pytest.mark.parametrize(
    ("rule", "changes", "status"),
    [
        ("water_quality_facility", NO_FACILITY | {"site.regional_pond_drainage_area": True}, "review"),
        ("tss_model", {"water_quality.particle_distribution": "other"}, "fail"),
        ("infiltration_volume", {"infiltration": SHORT | {"explanation": "Bedrock."}}, "review"),
        ("infiltration_source", {D + "sources": ["tier2_storage_loading"]}, "fail"),
        (
            "infiltration_source",
            {D + "sources": ["fueling_or_maintenance"], D + "no_exposure_certified": True},
            "fail",
        ),
        ("soil_filter", {D + "soil_layers": [], D + "engineered_media": True}, "review"),
        ("protective_width", {"protective_areas": []}, "not_applicable"),
        (
            "protective_width",
            {A + "kinds": ["highly_susceptible_wetland"], A + "filled": True},
            "not_applicable",
        ),
        ("protective_cover", DISTURBED, "fail"),
        ("protective_cover", DISTURBED | {A + "explanation": "A swale crosses it."}, "pass"),
        ("petroleum_sheen", FUELING | {"measures.petroleum_controls": True}, "pass"),
        ("off_site", {"off_site_facilities": [{"name": "North", "in_place": False}]}, "fail"),
    ],
)
def test_the_exceptions_and_provisos_of_the_standards(rule, changes, status):
    assert worst(each.status for each in findings_on(sample_plan(changes)) if each.rule == rule) == status


def test_likely_harm_needs_a_permit_whatever_the_questionnaire_said(people):
    asked = request_determination(
        None,
        once=uuid4(),
        site_address="1 Elm",
        parcels=[],
        sketch=None,
        screening="in_village=yes&work=utility&aboveground=no",
        name="Owner",
        address="1 Elm",
        work="A trench",
    ).applicability_request
    determine(asked, people["inspector"], finding="likely_harm", reasons="The bank is steep.")
    assert "A permit is needed: the runoff is likely to do harm" in letter_text(asked.case, "determination")


def test_every_checklist_clause_is_asked_and_a_shortfall_bars_approval(story, as_):
    page = text_of(as_("engineer").get(act_url(story, "answer_checklist")))
    assert [name for name, clause in CLAUSES.items() if clause.asks not in page] == []
    answer_checklist(
        story.application, story.engineer, version=1, answers=dict.fromkeys(CLAUSES, ("short", "Not shown."))
    )
    assert [point["title"] for point in barring_points(story.application)] == [
        each.title for each in CLAUSES.values()
    ]


@pytest.mark.parametrize("letter", ["permit", "deemed_approval"])
def test_every_standard_condition_is_printed_whole(story, at, letter):
    if letter == "permit":
        story.permit()
    else:
        at("2027-07-08")
        sweep()
    text = letter_text(story.application.case, letter)
    assert [number for number in range(1, 18) if STANDARD_CONDITIONS[number] not in text] == []


def test_the_public_page_allows_work_only_once_there_is_a_permit(story):
    url = reverse("permit_status", args=[story.application.case.number])
    assert "no land may be disturbed" in text_of(Client().get(url))
    story.permit()
    assert "Work may go on under this permit" in text_of(Client().get(url))


def test_filing_online_needs_every_part_of_the_plan(people):
    draft = Story(people, open_with(start_application, people["applicant"], title="Shop")).meet()
    assert SiteForm.base_fields["legal_description"].required
    assert {task.title for task in unfinished(draft.application)} == {
        "The applicant",
        "Site, parcels and legal description",
        "Landowner",
        "Developer",
        "Project engineer",
        "Responsible for installation",
        "Responsible for maintenance",
        "Plan data",
        "Site maps before development",
        "Computations before development",
        "How natural features are kept",
        "Wellhead protection restrictions",
        "Site maps after development",
        "Computations after development",
        "Soil and groundwater investigations",
        "Detailed drawings",
        "Practices and installation schedule",
        "Maintenance plan",
        "Cost estimates",
    }
    with pytest.raises(Refused, match="Finish these before you file"):
        draft.file()


@pytest.mark.parametrize(
    ("seal", "lacks"), [({}, "name"), ({"engineer_name": "An engineer"}, "license number")]
)
def test_a_plan_document_needs_its_engineer_s_name_and_license(ready, seal, lacks):
    with pytest.raises(Refused, match=f"Enter the {lacks} of the engineer"):
        add_document(
            ready.application, ready.applicant, document=sample_file("maps"), items=["pre_maps"], **seal
        )


def test_withdrawal_refunds_no_fee(story):
    withdraw(story.application, story.applicant)
    assert (ledger.fee(story.application), ledger.balance(story.application)) == (300, 0)
    assert "The fee is not refunded" in mail_to("applicant", "withdrawn")[0].body


def test_a_site_bears_its_share_of_off_site_improvements(permitted):
    charge_share(
        permitted.application,
        permitted.inspector,
        kind="off_site",
        work="Culvert",
        cost=Decimal(1000),
        acres=Decimal(6),
        of_acres=Decimal(24),
    )
    assert "share is $250.00 (15-8-8(d)(12))" in letter_text(permitted.application.case, "share")


def test_no_extension_without_continuous_progress(permitted):
    until = date(2027, 10, 1)
    request_extension(permitted.application, permitted.applicant, until=until, progress="None yet")
    decide_extension(permitted.application, permitted.inspector, progress="no", until=until, reasons="Idle")
    assert fresh(permitted).permit.valid_through == date(2027, 8, 28)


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


def test_an_inspection_s_result_is_public_and_its_corrections_are_sent_in_writing(permitted):
    case = permitted.application.case
    permitted.begin_work().inspect("final", "Clear the outlet")
    public = text_of(Client().get(reverse("permit_status", args=[case.number])))
    assert "Corrections needed Wet pond: Clear the outlet" in public
    assert "Clear the outlet. Due by March 15, 2027" in letter_text(case, "inspection_report")


def test_the_engineer_s_notice_ends_a_permit_early(begun):
    begun.complete().sign_off()
    assert fresh(begun).permit.ended_on == date(2027, 3, 1)
    assert "have passed final inspection" in letter_text(begun.application.case, "final_notice")


@pytest.fixture
def found(permitted, people):
    return ViolationStory(people, "No pond.", permit_number=permitted.application.case.number)


def test_no_violation_dates_from_before_the_chapter(people):
    site = {"location": "Pit Road", "name": "Digger", "address": "PO Box 1"}
    with pytest.raises(Refused, match="took effect on July 20, 2005"):
        ViolationStory(people, "Grading.", began_on=date(2005, 7, 19), **site)
    violation = ViolationStory(
        people, "Grading.", began_on=date(2005, 7, 20), confirmed=True, **site
    ).violation
    assert violation.basis == "no_permit"


def test_a_directive_to_repair_damage_binds_once_served(found):
    found.serve(
        orders.direct_repair(
            found.violation, found.inspector, damage="The ditch.", comply_by=date(2027, 4, 1)
        )
    )
    assert "at your own expense by April 1, 2027" in letter_text(found.violation.case, "directive")
    assert owed(found.violation.case) == {"comply": "2027-04-01"}


def test_a_correction_is_owed_until_a_reinspection_finds_it_made(found, people):
    violation = found.violation
    found.notice()
    compliance.report_compliance(violation, people["applicant"], report="It is built.")
    assert set(owed(violation.case)) == {"comply", "reinspect"}
    compliance.record_reinspection(violation, found.inspector, on=today(), found="corrected", notes="Seen.")
    assert owed(violation.case) == {}


def test_emergency_work_needs_no_notice_and_is_billed_with_interest_and_legal_costs(found):
    violation = found.village_work("100").violation
    for kind, amount in (("interest", 2), ("legal", 30)):
        costs.add_cost(
            violation, found.inspector, kind=kind, description="Added", amount=Decimal(amount), on=today()
        )
    bill_costs(violation, found.inspector)
    bill = letter_text(violation.case, "bill")
    for words in ("You owe the Village $132.00", "Interest: Added. $2.00", "Legal costs: Added. $30.00"):
        assert words in bill


def test_other_work_by_the_village_follows_a_served_notice(found):
    work = {"why": "default", "on": today(), "description": "Dug the pond."}
    with pytest.raises(Refused, match="must have been served"):
        costs.record_work(found.violation, found.inspector, **work)
    found.notice()
    with pytest.raises(Refused, match="had until March 8, 2027 to comply"):
        costs.record_work(found.violation, found.inspector, **work)
    costs.record_work(found.violation, found.inspector, confirmed=True, **work)
    assert "You owe the cost" in letter_text(found.violation.case, "village_work")


def test_a_revocation_gives_its_grounds_and_outlasts_the_violation(found, permitted):
    found.notice()
    orders.revoke_permit(
        found.violation, found.inspector, grounds=["misrepresentation"], reasons="No borings."
    )
    letter = letter_text(found.violation.case, "revocation")
    assert ("A material fact was misrepresented" in letter, "Wis. Stat. ch. 68" in letter) == (True, True)
    compliance.close_violation(found.violation, found.inspector, reason="Revoked.")
    assert fresh(permitted).permit.status == "Permit revoked"


def test_an_injunction_goes_on_the_record(found):
    court.record_judgment(
        found.violation,
        found.inspector,
        on=today(),
        court="Circuit court",
        outcome="A nuisance.",
        injunction="Build the pond.",
    )
    assert "Injunction: Build the pond." in found.violation.case.events.last().text
