"""Fueling and vehicle maintenance areas, 15-8-7(c)(5)."""

from collections.abc import Iterator

from ordinance.names import section
from standards.findings import Finding, Status, yes_no
from standards.plan import Plan
from standards.rules.base import rule
from standards.rules.unknowns import Fact, judge


@rule("Petroleum controls", cites=section("7(c)(5)"))
def petroleum_sheen(plan: Plan) -> Iterator[Finding]:
    def clause(fueling: bool, controlled: bool) -> Finding:
        required = "controls that leave no visible sheen"
        if not fueling:
            return Finding(Status.NOT_APPLICABLE, "The site has no fueling or vehicle maintenance area.")
        if controlled:
            return Finding(Status.PASS, "The plan controls petroleum in runoff.", required)
        return Finding(Status.FAIL, "Add petroleum controls, such as an oil and water separator.", required)

    fueling, controls = plan.site.fueling_or_vehicle_maintenance, plan.measures.petroleum_controls
    yield judge(
        clause,
        Fact(fueling, "whether the site has fueling or vehicle maintenance"),
        Fact(controls, "whether it has petroleum controls"),
        provided=yes_no(controls) if fueling else "",
    )
