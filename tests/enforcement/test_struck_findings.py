"""Whether the responsible party can still open a violation, once the entry that let them in is struck."""

from casework.localtime import today
from enforcement.acts.compliance import record_reinspection
from enforcement.acts.costs import record_work
from enforcement.acts.orders import issue_notice
from tests.support import strike


def test_a_struck_finding_of_compliance_shuts_out_the_party_whom_it_let_in(violated):
    violation = violated.violation
    record_reinspection(violation, violated.inspector, on=today(), found="corrected", notes="Swept.")
    assert violation.case.parties.exists()
    strike(violation, violated.inspector, "record_reinspection")
    assert (violation.state, violation.case.parties.count()) == ("violation_open", 0)


def test_the_party_stays_if_the_village_has_since_done_work(violated):
    violation = violated.violation
    record_reinspection(violation, violated.inspector, on=today(), found="corrected", notes="Swept.")
    violated.village_work()
    strike(violation, violated.inspector, "record_reinspection")
    assert violation.case.parties.exists()


def test_the_party_stays_if_a_later_order_stands(violated):
    violation = violated.violation
    record_work(violation, violated.inspector, why="emergency", on=today(), description="Swept.")
    violated.stop()
    strike(violation, violated.inspector, "record_work")
    assert violation.case.parties.exists()


def test_the_party_stays_if_only_the_first_of_two_orders_is_struck(violated):
    violation = violated.violation
    violated.stop()
    issue_notice(violation, violated.inspector, remedy="Sweep the road.", comply_by=today())
    strike(violation, violated.inspector, "stop_work")
    assert violation.case.parties.exists()
