"""The applicant's claims beside the portal's own hydrology. Like every cross-check, it never fails a plan."""

from collections.abc import Iterator
from typing import NamedTuple

from ordinance.names import section
from standards.choices import Stage
from standards.drainage import DischargePoint
from standards.findings import Finding, Status, figure, listed
from standards.hydrology.network import MOST_POINTS_NAMED, points_reached
from standards.hydrology.results import Gap, Hydrology, Result
from standards.plan import Plan
from standards.rules.base import rule
from standards.rules.overtopping import pond_level, reach_capacity
from standards.rules.peak_and_volume import point_and_storm
from standards.rules.unknowns import missing
from standards.village import Village


class Measure(NamedTuple):
    """A figure that is compared with the portal's own, and how far the two may differ."""

    rule: str  # the standard that limits it
    field: str
    words: str
    unit: str
    places: int
    share: float  # a difference counts only when it passes both this share and this amount
    amount: float

    def passed(self, by: float, of: float) -> bool:
        """Return whether a difference of `by`, from a figure of `of`, is large enough to count."""
        return round(by - max(self.share * of, self.amount), 9) > 0

    def show(self, value: float) -> str:
        return f"{value:,.{self.places}f} {self.unit}"

    def difference(self, by: float, of: float) -> str:
        return self.show(by) + (f" ({by / of:,.0%})" if of >= self.amount else "")


PEAK = Measure("peak_flow", "peak_cfs", "peak", "cfs", 2, 0.10, 0.1)
VOLUME = Measure("runoff_volume", "volume_acft", "volume", "acre-ft", 3, 0.05, 0.01)
# The engine's accuracy. Its own figure falls short of a standard only by more than this.
ACCURACY = {PEAK: PEAK._replace(share=0.02, amount=0.02), VOLUME: VOLUME._replace(share=0.02, amount=0.002)}
GAP_REQUIRED = "figures that the portal can recompute"
STILL_RUNNING = Finding(Status.MISSING, "This large plan is still being recomputed. Look again in a minute.")


def doubt_on_claim(point: DischargePoint, result: Result, measure: Measure) -> str:
    """Say what is wrong with the claim if it errs in the applicant's favor, and otherwise nothing."""
    claim = getattr(point.claim(result.stage, result.storm), measure.field)
    ours = getattr(result, measure.field)
    if claim is None:
        return ""
    if result.stage is Stage.PRE:
        favor, way = float(claim) - ours, "over"
    else:
        favor, way = ours - float(claim), "under"
    if not measure.passed(favor, ours):
        return ""
    return (
        f"The {measure.words} claimed {result.stage.label.lower()}, {figure(claim, measure.unit)}, is "
        f"{measure.difference(favor, ours)} {way} the recomputed {measure.show(ours)}."
    )


class Shortfall(NamedTuple):
    message: str
    limit: str = ""  # in words, where it is the Village's and not the figure before development


def _shortfall(
    village: Village, subject: str, measure: Measure, before: Result | None, after: Result
) -> Shortfall | None:
    """Return how the portal's own figure exceeds the standard, as the Village has lowered or varied it."""
    ours, lowered = getattr(after, measure.field), village.lower_limit(measure.rule, subject)
    limits = [(getattr(before, measure.field), "")] if before else []
    if lowered and lowered.limit is not None:
        limits.append((float(lowered.limit), "the Village's lower limit"))
    if not limits:
        return None
    varied = village.variance_limits(measure.rule, subject, measure.unit)
    limit, source = max([min(limits), *((float(allowed), "the variance's limit") for allowed in varied)])
    if not ACCURACY[measure].passed(ours - limit, limit):
        return None
    if not source:
        rise = measure.difference(ours - limit, limit)
        return Shortfall(f"As recomputed, development raises the {measure.words} by {rise}.")
    return Shortfall(
        f"As recomputed, the {measure.words} is {measure.show(ours)}, which is over {source} of "
        f"{measure.show(limit)}.",
        f"a recomputed {measure.words} of at most {measure.show(limit)}",
    )


@rule("Recomputed hydrology", cites=section("7(c)(1)f"), needs=("village", "hydrology"), cross_check=True)
def recomputed_hydrology(plan: Plan, village: Village, hydrology: Hydrology | None) -> Iterator[Finding]:
    if hydrology is None:
        yield STILL_RUNNING
        return
    storms = village.edition.storms
    unchecked = [
        (point.name, storm)
        for point in plan.discharge_points or []
        for storm in storms
        if not all(hydrology.at(point.name, stage, storm) for stage in Stage)
    ]
    yield from (_gap(gap, unchecked) for gap in hydrology.gaps_in(storms, plan))
    if not plan.discharge_points:
        yield missing("each point where runoff leaves the site")
    for point in plan.discharge_points or []:
        for storm in storms:
            yield from _claims(point, storm, village, hydrology)
    reached = {stage: points_reached(plan, stage) for stage in Stage}
    for pond in plan.ponds or []:
        if pond.stage:
            yield from pond_level(pond, hydrology, storms, reached[pond.stage][pond.name])
    for link in plan.junctions:
        if link.stage and link.reach:
            yield from reach_capacity(link, hydrology, storms, reached[link.stage][link.name])


def _gap(gap: Gap, unchecked: list[tuple[str, str]]) -> Finding:
    names_them_all = 0 < len(gap.blocks) < MOST_POINTS_NAMED
    flows = (
        point_and_storm(point, storm)
        for point, storm in unchecked
        if point in gap.blocks or not names_them_all
    )
    message = f"This was not recomputed. {gap.reason}"
    if gap.blocks:
        message += f" Until then the flow at {listed(gap.blocks)} is unchecked."
    return Finding(
        Status.MISSING if gap.unknown else Status.REVIEW,
        message,
        GAP_REQUIRED,
        "too few" if gap.unknown else "figures outside its method",
        gap.subject,
        bears_on=() if gap.unknown else tuple(flows),
    )


def _claims(point: DischargePoint, storm: str, village: Village, hydrology: Hydrology) -> Iterator[Finding]:
    """Yield the finding on the claims at one discharge point in one storm, if any can be made."""
    results = [result for stage in Stage if (result := hydrology.at(point.name, stage, storm))]
    pairs = [(result, measure) for result in results for measure in (PEAK, VOLUME)]
    doubts = [doubt for pair in pairs if (doubt := doubt_on_claim(point, *pair))]
    whole = len(results) == len(Stage)
    subject = point_and_storm(point.name, storm)
    required = "claims near the recomputed " + "; ".join(
        f"{PEAK.show(result.peak_cfs)} and {VOLUME.show(result.volume_acft)} {result.stage.label.lower()}"
        for result in results
    )
    before, after = (hydrology.at(point.name, stage, storm) for stage in Stage)
    for measure in (PEAK, VOLUME) if point.positive_outlet is False else (PEAK,):
        if after and (shortfall := _shortfall(village, subject, measure, before, after)):
            doubts.append(shortfall.message)
            # A judgment follows a finding's figures, so one made before this limit must not settle it.
            required += shortfall.limit and f"; {shortfall.limit}"
    claims = [point.claim(result.stage, storm) for result in results]
    provided = "; ".join(
        f"{figure(claim.peak_cfs, PEAK.unit)} and {figure(claim.volume_acft, VOLUME.unit)}"
        for claim in claims
    )
    unclaimed = [
        f"the {measure.words} {result.stage.label.lower()}"
        for result, measure in pairs
        if getattr(point.claim(result.stage, storm), measure.field) is None
    ]
    if doubts:
        message = (
            f"{' '.join(doubts)} Check the plan data against the model, or explain the difference in your "
            "computations."
        )
        yield Finding(Status.REVIEW, message, required, provided, subject)
    elif whole and unclaimed:
        yield missing(*unclaimed, subject=subject)
    elif whole:  # otherwise the gap's own finding names this point
        yield Finding(Status.PASS, "No claim errs in the applicant's favor.", required, provided, subject)
