"""General requirements, 15-8-7(c)(1)."""

from collections.abc import Iterator
from decimal import Decimal

from ordinance.edition import Edition
from ordinance.names import section
from standards.choices import Distribution, Stage
from standards.findings import Finding, Status, figure, yes_no
from standards.plan import Plan
from standards.rules.base import rule
from standards.rules.unknowns import Fact, any_of, judge


@rule("Emergency overland flow", cites=section("7(c)(1)c"))
def emergency_overflow(plan: Plan) -> Iterator[Finding]:
    def clause(provided: bool) -> Finding:
        required = "an emergency overland flow route for every facility"
        if provided:
            return Finding(Status.PASS, "Every facility has an emergency overflow route.", required)
        return Finding(Status.FAIL, "Add an emergency overland flow route for every facility.", required)

    has_route = plan.measures.emergency_overland_flow
    yield judge(
        clause, Fact(has_route, "whether emergency overland flow is provided"), provided=yes_no(has_route)
    )


@rule("Easements for rate control", cites=section("7(c)(1)d"))
def easements(plan: Plan) -> Iterator[Finding]:
    def clause(has_pond: bool, in_easements: bool) -> Finding:
        required = "every rate control facility within an easement"
        if not has_pond:
            return Finding(Status.NOT_APPLICABLE, "The developed site has no pond.")
        if in_easements:
            return Finding(Status.PASS, "The ponds lie within easements, which must be recorded.", required)
        return Finding(Status.FAIL, "Place each pond in a drainage, utility or flowage easement.", required)

    has_pond = None
    if plan.ponds is not None:
        has_pond = any_of(None if pond.stage is None else pond.stage is Stage.POST for pond in plan.ponds)
    in_easement = plan.measures.rate_control_in_easements
    yield judge(
        clause,
        Fact(has_pond, "the ponds after development (or say that there are none)"),
        Fact(in_easement, "whether the ponds lie within easements"),
        provided=yes_no(in_easement),
    )


@rule("Water quality facility", cites=section("7(c)(1)e"))
def water_quality_facility(plan: Plan) -> Iterator[Finding]:
    def clause(provided: bool) -> Finding:
        required = "a water quality facility"
        if provided:
            return Finding(Status.PASS, "The plan has a water quality facility.", required)
        if plan.site.regional_pond_drainage_area:
            message = "The Village must confirm that the site drains to a regional pond that it has approved."
            return Finding(Status.REVIEW, message, required)
        return Finding(Status.FAIL, "Add a water quality facility, such as a wet pond.", required)

    has_facility = plan.measures.water_quality_facility
    yield judge(
        clause, Fact(has_facility, "whether there is a water quality facility"), provided=yes_no(has_facility)
    )


@rule("Hydrologic method", cites=f"{section('7(c)(1)f')}, g", needs=("edition",))
def hydrology_method(plan: Plan, edition: Edition) -> Iterator[Finding]:
    hours, moisture = edition.storm_hours, edition.in_words("moisture_condition")

    def clause(distribution: Distribution, duration_h: Decimal, amc: int) -> Finding:
        required = f"Type II, {edition.in_words('storm_hours')}, {moisture}"
        if duration_h != hours or amc != edition.moisture_condition:
            return Finding(
                Status.FAIL, f"Rerun the model with a {hours}-hour storm and {moisture}.", required
            )
        if distribution is not Distribution.TYPE_II:
            message = (
                f"Use the Type II storm, or ask the Village to approve this one under {section('6(b)')}."
            )
            return Finding(Status.REVIEW, message, required)
        return Finding(Status.PASS, "The model uses the storm that the Chapter names.", required)

    method = plan.method
    stated = [
        method.distribution and method.distribution.label,
        method.duration_h is not None and figure(method.duration_h, "hours"),
        method.amc and f"AMC {method.amc}",
    ]
    yield judge(
        clause,
        Fact(method.distribution, "the storm distribution", list(Distribution)),
        Fact(method.duration_h, "the storm's duration", (hours, 0)),
        Fact(method.amc, "the antecedent moisture condition", (1, 2, 3)),
        provided=", ".join(part for part in stated if part),
    )


@rule("Sediment controls", cites=section("7(c)(1)j"))
def sediment_controls(plan: Plan) -> Iterator[Finding]:
    def clause(included: bool) -> Finding:
        required = "controls for tracking, dewatering and inlets, where appropriate"
        if included:
            return Finding(Status.PASS, "The plan includes sediment controls.", required)
        message = "Add sediment controls, or the Village must agree that the site needs none."
        return Finding(Status.REVIEW, message, required)

    has_controls = plan.measures.sediment_controls
    yield judge(
        clause,
        Fact(has_controls, "whether the plan includes sediment controls"),
        provided=yes_no(has_controls),
    )
