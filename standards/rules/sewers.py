"""Whether each storm sewer can carry its flow. The Chapter sets no design storm, so it never fails a plan."""

from collections.abc import Iterator

from ordinance.names import section
from standards.findings import Finding, Status, figure
from standards.hydrology.gaps import Unknown
from standards.hydrology.rational import Run, recompute_sewers
from standards.plan import Plan
from standards.rules.base import rule

CLAIM_MAY_BE_LOW_BY = 0.1
UNLIKELY_SLOPE = 0.1  # and any slope that was typed as a percent is at least this


def doubts_on(run: Run) -> Iterator[str]:
    pipe = run.pipe
    if pipe.slope is not None and float(pipe.slope) >= UNLIKELY_SLOPE:
        yield (
            f"Its slope is {figure(pipe.slope * 100)} ft in 100, which is very steep. If "
            f"{figure(pipe.slope)}% was meant, enter {pipe.slope / 100:f}."
        )
    if run.flow_cfs > run.capacity_cfs:
        yield "Its flow is more than it carries when full. Enlarge it, or show the hydraulic grade line."
    if pipe.flow_cfs is not None and float(pipe.flow_cfs) < (1 - CLAIM_MAY_BE_LOW_BY) * run.flow_cfs:
        yield f"The claimed flow, {figure(pipe.flow_cfs, 'cfs')}, is over 10% low. Check its area and time."
    if larger := [
        upstream for upstream in run.above if (upstream.diameter_in or 0) > (pipe.diameter_in or 0)
    ]:
        yield f"It is smaller than the pipe above it, {larger[0]}, so debris can lodge there."


@rule("Storm sewer capacity", cites=section("7(c)(1)h"), cross_check=True)
def sewer_capacity(plan: Plan) -> Iterator[Finding]:
    if not plan.storm_sewers.pipes:
        yield Finding(Status.NOT_APPLICABLE, "The plan data lists no storm sewers.")
    runs, gaps = recompute_sewers(plan.storm_sewers)
    for pipe, why in gaps:
        status = Status.MISSING if isinstance(why, Unknown) else Status.REVIEW
        yield Finding(status, f"{why} Neither it nor any pipe below it was recomputed.", subject=str(pipe))
    for run in runs:
        doubts = " ".join(doubts_on(run))
        required, provided = (
            f"{run.flow_cfs:,.2f} cfs, as recomputed",
            f"{run.capacity_cfs:,.2f} cfs when full",
        )
        yield Finding(
            Status.REVIEW if doubts else Status.PASS,
            doubts or "It carries its flow.",
            required,
            provided,
            str(run.pipe),
        )
