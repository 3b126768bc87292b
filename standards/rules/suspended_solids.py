"""Total suspended solids, 15-8-7(c)(2)."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from standards.choices import Development, ParticleDistribution, QualityModel, RainfallRecord
from standards.findings import Finding, Status, figure, percent
from standards.measures import measured
from standards.plan import Plan, QualityArea
from standards.rules.base import rule
from standards.rules.unknowns import INFINITY, ZERO, Fact, judge, missing, unanimous

REDUCTION = {
    Development.NEW: Decimal("0.8"),
    Development.INFILL: Decimal("0.8"),
    Development.REDEVELOPMENT: Decimal("0.4"),
}


@rule("Suspended solids removed", cites="15-8-7(c)(2)a, b, f")
def tss_reduction(plan: Plan) -> Iterator[Finding]:
    """Check that the whole site's pounds removed reach the sum of what each area owes."""
    areas = plan.water_quality.areas
    if not areas:
        yield missing("each water quality area, with its load before and after controls")
        return
    spare = [_pounds_to_spare(area, area.development or plan.site.development) for area in areas]
    met = unanimous(sum(pounds) >= 0 for pounds in zip(*spare, strict=True))
    required, provided = _totals(areas, plan.site.development)

    def clause(met: bool) -> Finding:
        if met:
            return Finding(Status.PASS, "The site removes enough suspended solids.", required)
        if plan.water_quality.explanation:
            message = "The Village must judge whether the plan removes as much as is practicable."
            return Finding(Status.REVIEW, message, required)
        message = "Treat more of the runoff, or explain in writing why this site cannot."
        return Finding(Status.FAIL, message, required)

    unknown = "each area's load before and after controls, and whether it is new or redevelopment"
    finding = judge(clause, Fact(met, unknown), provided=provided)
    load = sum(area.load_lb or ZERO for area in areas)
    removed = load - sum(area.discharged_lb or ZERO for area in areas)
    yield replace(finding, measures=measured("%", removed * 100 / load if provided and load else None))


def required_removal_pct(plan: Plan) -> Decimal:
    """Return the share that a site with a load must remove. An area that could be new counts as new."""
    areas = plan.water_quality.areas or []
    owed = sum(
        (area.load_lb or ZERO) * REDUCTION[area.development or plan.site.development or Development.NEW]
        for area in areas
    )
    return 100 * owed / sum((area.load_lb or ZERO for area in areas), ZERO)


def _pounds_to_spare(area: QualityArea, development: Development | None) -> tuple[Decimal, Decimal]:
    """Return the least and the most that the area removes beyond what it owes, given what is unknown."""
    shares = [REDUCTION[development]] if development else list(REDUCTION.values())
    load, discharged = area.load_lb, area.discharged_lb
    least = (load or ZERO) * (1 - max(shares)) - (INFINITY if discharged is None else discharged)
    most = (INFINITY if load is None else load) * (1 - min(shares)) - (discharged or ZERO)
    return least, most


def _totals(areas: list[QualityArea], default: Development | None) -> tuple[str, str]:
    """Return what is required and what is provided, in words."""
    either = "80% for new development and in-fill, 40% for redevelopment"
    load = owed = removed = ZERO
    for area in areas:
        if area.load_lb is None or area.discharged_lb is None:
            return either, ""
        load += area.load_lb
        owed += area.load_lb * REDUCTION[area.development or default or Development.NEW]
        removed += area.load_lb - area.discharged_lb

    def share(pounds: Decimal) -> str:
        return f"{figure(pounds)} of {figure(load, 'lb')}" + (f" ({percent(pounds, load)})" if load else "")

    is_known = all(area.development or default for area in areas)
    return f"at least {share(owed)}" if is_known else either, share(removed)


@rule("Water quality model", cites="15-8-7(c)(2)c-e")
def tss_model(plan: Plan) -> Iterator[Finding]:
    def clause(model: QualityModel, record: RainfallRecord, particles: ParticleDistribution) -> Finding:
        required = "P8, Minneapolis 1959, NURP50"
        if record is RainfallRecord.OTHER or particles is ParticleDistribution.OTHER:
            message = "Rerun the model with the Minneapolis 1959 rainfall and NURP50 particles."
            return Finding(Status.FAIL, message, required)
        if model is not QualityModel.P8:
            return Finding(Status.REVIEW, "Use P8, or ask the Village to approve this model.", required)
        return Finding(
            Status.PASS, "The analysis uses the model and inputs that the Chapter names.", required
        )

    quality = plan.water_quality
    facts = (
        Fact(quality.model, "the water quality model", list(QualityModel)),
        Fact(quality.rainfall_record, "the rainfall record", list(RainfallRecord)),
        Fact(quality.particle_distribution, "the particle size distribution", list(ParticleDistribution)),
    )
    yield judge(clause, *facts, provided=", ".join(fact.value.label for fact in facts if fact.value))
