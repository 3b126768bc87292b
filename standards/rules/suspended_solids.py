"""Total suspended solids, 15-8-7(c)(2)."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from ordinance.edition import Edition
from ordinance.names import section
from standards.choices import Development, ParticleDistribution, QualityModel, RainfallRecord
from standards.findings import Finding, Status, figure, percent
from standards.measures import measured
from standards.plan import Plan, QualityArea
from standards.rules.base import rule
from standards.rules.unknowns import INFINITY, ZERO, Fact, judge, missing, unanimous


def _share_owed(development: Development | None, edition: Edition) -> Decimal:
    """Return the share of its load that an area must remove. One that could be either owes the greater."""
    new, redeveloped = edition.new_solids_pct / 100, edition.redevelopment_solids_pct / 100
    if development is None:
        return max(new, redeveloped)
    return redeveloped if development is Development.REDEVELOPMENT else new


@rule("Suspended solids removed", cites=f"{section('7(c)(2)a')}, b, f", needs=("edition",))
def tss_reduction(plan: Plan, edition: Edition) -> Iterator[Finding]:
    """Check that the whole site's pounds removed reach the sum of what each area owes."""
    areas = plan.water_quality.areas
    if not areas:
        yield missing("each water quality area, with its load before and after controls")
        return
    spare = [_pounds_to_spare(area, area.development or plan.site.development, edition) for area in areas]
    met = unanimous(sum(pounds) >= 0 for pounds in zip(*spare, strict=True))
    required, provided = _totals(areas, plan.site.development, edition)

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


def required_removal_pct(plan: Plan, edition: Edition) -> Decimal:
    """Return the share that a site with a load must remove."""
    areas = plan.water_quality.areas or []
    owed = sum(
        (area.load_lb or ZERO) * _share_owed(area.development or plan.site.development, edition)
        for area in areas
    )
    return 100 * owed / sum((area.load_lb or ZERO for area in areas), ZERO)


def _pounds_to_spare(
    area: QualityArea, development: Development | None, edition: Edition
) -> tuple[Decimal, Decimal]:
    """Return the least and the most that the area removes beyond what it owes, given what is unknown."""
    shares = [_share_owed(kind, edition) for kind in ([development] if development else Development)]
    load, discharged = area.load_lb, area.discharged_lb
    least = (load or ZERO) * (1 - max(shares)) - (INFINITY if discharged is None else discharged)
    # An unknown load could be any size, which is no help where all of it must be removed.
    may_leave = ZERO if min(shares) == 1 else (INFINITY if load is None else load) * (1 - min(shares))
    most = may_leave - (discharged or ZERO)
    return least, most


def _totals(areas: list[QualityArea], default: Development | None, edition: Edition) -> tuple[str, str]:
    """Return what is required and what is provided, in words."""
    either = (
        f"{edition.new_solids_pct}% for new development and in-fill, "
        f"{edition.redevelopment_solids_pct}% for redevelopment"
    )
    load = owed = removed = ZERO
    for area in areas:
        if area.load_lb is None or area.discharged_lb is None:
            return either, ""
        load += area.load_lb
        owed += area.load_lb * _share_owed(area.development or default, edition)
        removed += area.load_lb - area.discharged_lb

    def share(pounds: Decimal) -> str:
        return f"{figure(pounds)} of {figure(load, 'lb')}" + (f" ({percent(pounds, load)})" if load else "")

    is_known = all(area.development or default for area in areas)
    return f"at least {share(owed)}" if is_known else either, share(removed)


@rule("Water quality model", cites=f"{section('7(c)(2)c')}-e")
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
