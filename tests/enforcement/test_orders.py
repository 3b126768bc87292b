"""Directives, revocation, work by the Village, and the court."""

from datetime import date
from decimal import Decimal

import pytest

from casework.exceptions import Refused
from casework.localtime import today
from enforcement.acts import compliance, costs, court, orders
from enforcement.acts.bills import bill_costs
from somerset.demo.dispute_story import ViolationStory
from tests.support import fresh, letter_text, owed


@pytest.fixture
def cited(permitted, people):
    return ViolationStory(people, "No pond.", permit_number=permitted.application.case.number)


def test_no_violation_dates_from_before_the_chapter(people):
    site = {"location": "Pit Road", "name": "Digger", "address": "PO Box 1"}
    with pytest.raises(Refused, match="took effect on July 20, 2005"):
        ViolationStory(people, "Grading.", began_on=date(2005, 7, 19), **site)
    violation = ViolationStory(
        people, "Grading.", began_on=date(2005, 7, 20), confirmed=True, **site
    ).violation
    assert violation.basis == "no_permit"


def test_a_directive_to_repair_damage_binds_once_served(cited):
    cited.serve(
        orders.direct_repair(
            cited.violation, cited.inspector, damage="The ditch.", comply_by=date(2027, 4, 1)
        )
    )
    assert "at your own expense by April 1, 2027" in letter_text(cited.violation.case, "directive")
    assert owed(cited.violation.case) == {"comply": "2027-04-01"}


def test_a_corrective_action_is_owed_until_a_reinspection_finds_it_done(cited, people):
    violation = cited.violation
    cited.notice()
    compliance.report_compliance(violation, people["applicant"], report="It is built.")
    assert set(owed(violation.case)) == {"comply", "reinspect"}
    compliance.record_reinspection(violation, cited.inspector, on=today(), found="corrected", notes="Seen.")
    assert owed(violation.case) == {}


def test_emergency_work_needs_no_notice_and_is_billed_with_interest_and_legal_costs(cited):
    violation = cited.village_work("100").violation
    for kind, amount in (("interest", 2), ("legal", 30)):
        costs.add_cost(
            violation, cited.inspector, kind=kind, description="Added", amount=Decimal(amount), on=today()
        )
    bill_costs(violation, cited.inspector)
    bill = letter_text(violation.case, "bill")
    for words in ("You owe the Village $132.00", "Interest: Added. $2.00", "Legal costs: Added. $30.00"):
        assert words in bill


def test_other_work_by_the_village_follows_a_served_notice(cited):
    work = {"why": "default", "on": today(), "description": "Dug the pond."}
    with pytest.raises(Refused, match="must have been served"):
        costs.record_work(cited.violation, cited.inspector, **work)
    cited.notice()
    with pytest.raises(Refused, match="had until March 8, 2027 to comply"):
        costs.record_work(cited.violation, cited.inspector, **work)
    costs.record_work(cited.violation, cited.inspector, confirmed=True, **work)
    assert "You owe the cost" in letter_text(cited.violation.case, "village_work")


def test_a_revocation_gives_its_grounds_and_outlasts_the_violation(cited, permitted):
    cited.notice()
    orders.revoke_permit(
        cited.violation, cited.inspector, grounds=["misrepresentation"], reasons="No borings."
    )
    letter = letter_text(cited.violation.case, "revocation")
    assert ("A material fact was misrepresented" in letter, "Wis. Stat. ch. 68" in letter) == (True, True)
    compliance.close_violation(cited.violation, cited.inspector, reason="Revoked.")
    assert fresh(permitted).permit.status == "Permit revoked"


def test_an_injunction_goes_on_the_record(cited):
    court.record_judgment(
        cited.violation,
        cited.inspector,
        on=today(),
        court="Circuit court",
        outcome="A nuisance.",
        injunction="Build the pond.",
    )
    assert "Injunction: Build the pond." in cited.violation.case.events.last().text
