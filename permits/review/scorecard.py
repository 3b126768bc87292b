"""The standards that decide most plans: what each requires, what is claimed, and what the portal finds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ordinance.edition import Edition
from ordinance.names import NAMES
from permits.review.findings import WORST_FIRST, ReviewedFinding, Verdict, count_verdicts
from standards.choices import Stage
from standards.comparison import entries, place_in_words
from standards.findings import Basis, Finding, Status
from standards.hydrology.results import FIRST_ENGINE_TO_TEST_STANDARDS, Hydrology
from standards.measures import OF_ANNUAL
from standards.plan import Plan
from standards.rules.peak_and_volume import point_and_storm
from standards.rules.recomputed import PEAK, VOLUME
from standards.rules.shares import recomputed_shares

STANDARDS = {
    "Peak flow": ("peak_flow",),
    "Runoff volume": ("runoff_volume",),
    "Suspended solids": ("tss_reduction",),
    "Infiltration": ("infiltration_volume",),
    "Protective areas": ("protective_width", "protective_cover"),
}
# A standard with more rows than two discharge points have shows only its worst few.
MOST_POINTS, WORST_ROWS = 2, 3
WHAT_A_RECOMPUTATION_DOUBTS = {
    "recomputed_hydrology": "The portal's peak or volume does not bear it out.",
    "recomputed_infiltration": "The portal's figure does not bear it out.",
    "recomputed_average_year": "The portal's estimate does not bear it out.",
}
WHAT_A_BASIS_MEANS = {
    Basis.RECOMPUTED: "The portal's figure meets it too.",
    Basis.PLAUSIBLE: "Believable, but not confirmed.",
    Basis.AS_CLAIMED: "On the applicant's word.",
}

Figures = dict[tuple[str, str], tuple[str, ...]]  # by a finding's rule and subject
Entry = tuple[str, str]  # a place in the plan data, and its value


@dataclass(frozen=True)
class ScorecardRow:
    rule: str
    subject: str
    label: str  # what tells it from the standard's other rows. Blank for the whole site
    applies: bool
    required: str
    claimed: str
    portal_figures: tuple[str, ...]  # empty where the portal has none
    why_no_figure: str
    verdict: Verdict
    explanation: str
    determinations: tuple[str, ...]
    entry: Entry  # of the plan data, from which the claim comes


@dataclass(frozen=True)
class ScorecardSection:
    title: str
    rows: list[ScorecardRow]
    others: list[tuple[Verdict, int]]  # how many rows with each result are not shown


@dataclass(frozen=True)
class Scorecard:
    sections: list[ScorecardSection]
    is_from_an_earlier_release: bool  # whose "recomputed" did not hold the portal's figure to the standard


def scorecard(
    findings: list[ReviewedFinding], plan: Plan, hydrology: Hydrology | None, edition: Edition
) -> Scorecard:
    """Return the scorecard of these findings. `hydrology` is what they were checked against, or None while
    that is still being computed."""
    figures = dict(_portal_figures(plan, hydrology, edition)) if hydrology else {}
    is_earlier = hydrology is not None and int(hydrology.engine) < FIRST_ENGINE_TO_TEST_STANDARDS
    places = {subject: place for place, subject in enumerate(_subjects(plan, edition))}
    in_order = sorted(findings, key=lambda reviewed: places.get(reviewed.finding.subject, -1))
    claims, sections = dict(_claimed_entries(plan)), []
    for title, rules in STANDARDS.items():
        with_rows, others = _worth_showing(
            [reviewed for reviewed in in_order if reviewed.finding.rule in rules], edition
        )
        rows = [_row(reviewed, figures, claims, hydrology is None, is_earlier) for reviewed in with_rows]
        sections.append(ScorecardSection(title, rows, count_verdicts(others)))
    return Scorecard(sections, is_earlier)


def _subjects(plan: Plan, edition: Edition) -> Iterator[str]:
    """Yield the subjects that a standard can have, in the plan's own order."""
    for point in plan.discharge_points or []:
        yield point.name
        yield from (point_and_storm(point.name, storm) for storm in edition.storms)
    yield from (area.name for area in plan.protective_areas or [])


def _worth_showing(
    findings: list[ReviewedFinding], edition: Edition
) -> tuple[list[ReviewedFinding], list[ReviewedFinding]]:
    """Split one standard's findings into those that get a row and those that are only counted."""
    # Where a plan lists no protective areas, both of their rules say the same.
    distinct = {(row.finding.subject, row.verdict, row.finding.message): row for row in findings}.values()
    applying = [row for row in distinct if row.status is not Status.NOT_APPLICABLE or row.overruled]
    if len(applying) <= MOST_POINTS * max(len(edition.storms), WORST_ROWS):
        return applying or findings[:1], []
    ranked = sorted(applying, key=lambda reviewed: WORST_FIRST.index(reviewed.verdict))
    return ranked[:WORST_ROWS], ranked[WORST_ROWS:]


def _portal_figures(
    plan: Plan, hydrology: Hydrology, edition: Edition
) -> Iterator[tuple[tuple[str, str], tuple[str, ...]]]:
    """Yield the portal's own figures in words, each under the rule and subject that it bears on."""
    for point in plan.discharge_points or []:
        for storm in edition.storms:
            before, after = (hydrology.at(point.name, stage, storm) for stage in Stage)
            for measure in (PEAK, VOLUME) if after else ():
                was = measure.show(getattr(before, measure.field)) if before else "no figure"
                words = f"{measure.show(getattr(after, measure.field))} ({was} before)"
                yield (measure.rule, point_and_storm(point.name, storm)), (words,)
    if (year := hydrology.average_year) and year.removed_pct is not None:
        sure = year.surely_removed_in_words
        without = sure and f" ({sure} without the credits that the portal cannot confirm)"
        yield ("tss_reduction", "Site"), (f"{year.removed_in_words}, estimated{without}",)
    is_range = year is not None and year.at_most.kept_pct != year.kept_pct
    shares = [
        "at least " * (is_range and unit == OF_ANNUAL)
        + share.in_words(unit)
        + (", with the reuse claimed" if share.reused_cf else "")
        for unit, share in recomputed_shares(plan, hydrology, edition).items()
        if share.pct is not None
    ]
    yield ("infiltration_volume", "Site"), tuple(shares)


def _claimed_entries(plan: Plan) -> Iterator[tuple[tuple[str, str], Entry]]:
    """Yield the entry behind each claim that a report can give, under its rule and subject."""

    def entry(only: dict[str, Any]) -> Entry:
        place, value = next(entries(only))
        return place_in_words(place), value

    for point in plan.discharge_points or []:
        for storm, claim in (point.post or {}).items():
            claimed = claim.model_dump(mode="json", exclude_none=True)
            for measure in (measure for measure in (PEAK, VOLUME) if measure.field in claimed):
                row = {"name": point.name, "post": {storm: {measure.field: claimed[measure.field]}}}
                yield (measure.rule, point_and_storm(point.name, storm)), entry({"discharge_points": [row]})
    for area in (plan.water_quality.areas or [])[:1]:
        row = area.model_dump(mode="json", include={"name", "discharged_lb"}, exclude_none=True)
        yield ("tss_reduction", "Site"), entry({"water_quality": {"areas": [row]}})


def _row(
    reviewed: ReviewedFinding,
    figures: Figures,
    claims: dict[tuple[str, str], Entry],
    is_running: bool,
    is_earlier: bool,
) -> ScorecardRow:
    finding, verdict, explanation = reviewed.finding, reviewed.verdict, _explanation(reviewed)
    if is_earlier and reviewed.basis is Basis.RECOMPUTED:
        verdict, explanation = verdict._replace(tone="plain"), "The claim was near the portal's figure."
    label = "" if finding.subject == "Site" else finding.subject
    if finding.rule == "protective_cover" and label:
        label = f"{label}, its cover"
    return ScorecardRow(
        rule=finding.rule,
        subject=finding.subject,
        label=label,
        applies=finding.status is not Status.NOT_APPLICABLE,
        required=finding.required,
        claimed=finding.provided,
        portal_figures=figures.get((finding.rule, finding.subject), ()),
        why_no_figure=_why_no_figure(finding, is_running),
        verdict=verdict,
        explanation=explanation,
        determinations=finding.determinations,
        entry=claims.get((finding.rule, finding.subject), ("", "")),
    )


def _why_no_figure(finding: Finding, is_running: bool) -> str:
    if finding.rule == "runoff_volume" and not finding.required:
        return "None until the standard is known to apply."
    if finding.rule in STANDARDS["Protective areas"]:
        return "None. The portal does not measure this."
    return "None yet. It is being recomputed." if is_running else "None. It could not be recomputed."


def _explanation(reviewed: ReviewedFinding) -> str:
    """Say in a few plain words what the verdict rests on, where its label does not."""
    if reviewed.overruled:
        return f"The {NAMES.engineer}'s result."
    if reviewed.doubts:
        doubt = reviewed.doubts[0]
        is_about_its_figures = not (doubt.overruled or doubt.finding.bears_on)
        if is_about_its_figures and doubt.finding.rule in WHAT_A_RECOMPUTATION_DOUBTS:
            return WHAT_A_RECOMPUTATION_DOUBTS[doubt.finding.rule]
        return f"See “{doubt.title}”."
    if reviewed.is_vouched_for:
        return "The Village has accepted the claim."
    if reviewed.basis:
        return WHAT_A_BASIS_MEANS.get(reviewed.basis, "")
    has_no_figures = reviewed.status is Status.NOT_APPLICABLE or reviewed.status is Status.MISSING
    return reviewed.finding.message if has_no_figures else ""
