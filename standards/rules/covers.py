"""Walking the land covers of one stage, for the rules that judge curve numbers."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from standards.choices import CoverType, SoilGroup, Stage
from standards.drainage import Cover
from standards.findings import Finding, figure
from standards.measures import measured
from standards.plan import Plan
from standards.rules.unknowns import Fact, judge, missing


def each_cover(plan: Plan, stage: Stage, check: Callable[[Cover], Finding]) -> Iterator[Finding]:
    """Yield the check's finding on each of the site's own covers in a stage, and ask for the unknown."""
    subcatchments = [
        land for land in plan.subcatchments or [] if land.stage in (stage, None) and not land.off_site
    ]
    if not subcatchments:
        yield missing(f"the subcatchments {stage.label.lower()}")
    for subcatchment in subcatchments:
        if subcatchment.stage is None:
            yield missing("whether it is before or after development", subject=subcatchment.name)
        elif not subcatchment.covers:
            yield missing("its land covers", subject=subcatchment.name)
        else:
            for cover in subcatchment.covers:
                yield replace(check(cover), subject=f"{subcatchment.name}, {_describe(cover)}")


def judge_curve_number(clause: Callable[..., Finding], cover: Cover) -> Finding:
    """Apply a clause whose facts are a cover's type, soil group and curve number."""
    finding = judge(
        clause,
        Fact(cover.cover, "the cover type", list(CoverType)),
        Fact(cover.soil, "the soil group", list(SoilGroup)),
        Fact(cover.cn, "the curve number", (1, 100)),
        provided="" if cover.cn is None else f"CN {figure(cover.cn)}",
    )
    finding = replace(finding, measures=measured("CN", cover.cn))
    return finding if cover.cover else replace(finding, required="")


def _describe(cover: Cover) -> str:
    kind = cover.cover.label.lower() if cover.cover else "cover"
    return f"{kind} on soil {cover.soil}" if cover.soil else kind
