"""What the estimate found. Volumes and loads are for a year."""

from dataclasses import dataclass, field, replace
from decimal import Decimal

from standards.findings import listed, percent

MOST_NAMED = 5


def _named(names: list[str]) -> str:
    others = len(names) - MOST_NAMED
    return listed([*(f'"{name}"' for name in names[:MOST_NAMED]), *[f"{others:,} more"] * (others > 0)])


def _percent(pct: float) -> str:
    return percent(Decimal(str(pct)), Decimal(100))


@dataclass(frozen=True)
class Practice:
    """The water and the solids that pass through one practice in a year.

    The water includes a neighbor's. The solids are the site's own.
    """

    name: str
    in_cf: float
    soaked_cf: float
    out_cf: float
    overflow_cf: float  # of what goes out, the part that leaves while the water is above its top stage
    in_lb: float | None = None  # None where an earlier engine had no figure for a filter
    settled_lb: float | None = None
    soaked_lb: float | None = None
    out_lb: float | None = None
    caught_lb: float = 0  # by a filter or a separator
    credit: str = ""  # in words, besides what soaks away


@dataclass(frozen=True)
class Totals:
    """The whole site's water and solids in a year, before or after development."""

    rain_cf: float
    into_ground_cf: float  # where it falls
    dried_cf: float
    runoff_cf: float
    soaked_cf: float  # from ponds
    held_cf: float  # in ponds, more than at the start
    discharged_cf: float
    load_lb: float
    settled_lb: float
    soaked_lb: float
    held_lb: float
    discharged_lb: float
    untreated_lb: float  # of what is discharged, the part that passes through no pond
    caught_lb: float = 0  # by filters and separators

    @property
    def infiltration_cf(self) -> float:
        return self.into_ground_cf + self.soaked_cf

    @property
    def removed_pct(self) -> float | None:
        """Return the share removed, rounded so that a filter which takes all the water earns just its own."""
        return round(max(100 * (1 - self.discharged_lb / self.load_lb), 0.0), 3) if self.load_lb else None


@dataclass(frozen=True)
class YearGap:
    """A part of the plan that the estimate leaves out, and why."""

    subject: str
    reason: str
    unknown: bool  # the applicant can close it by stating something


@dataclass(frozen=True)
class AverageYear:
    rain_in: float
    settings: list[str]  # in words, as they stood
    pre: Totals | None = None
    post: Totals | None = None  # counting nothing for a practice that could not be modeled
    practices: list[Practice] = field(default_factory=list)
    gaps: list[YearGap] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    has_solids: bool = True  # False where an earlier engine had no figure for a filter
    removed_range_pct: list[float] = field(default_factory=list)  # the least and the most
    kept_range_pct: list[float] = field(default_factory=list)
    dry_ponds: list[str] = field(default_factory=list)
    unmodeled: list[str] = field(default_factory=list)
    post_at_most: Totals | None = None  # if those practices took all that they could
    unsure: list[str] = field(default_factory=list)  # the separators, swales and shallow pools
    surely_removed_pct: float | None = None  # with no credit for those, but for what soaks away

    @property
    def at_most(self) -> "AverageYear":
        """Return the high end of the range, which is the estimate itself if every practice was modeled."""
        return replace(self, post=self.post_at_most or self.post)

    @property
    def range_in_words(self) -> str:
        """Say what the two ends of the range are, if the estimate is one."""
        if not self.post_at_most:
            return ""
        return (
            f"The portal could not model {_named(self.unmodeled)}, so its estimate is a range. The low end "
            "counts nothing for that, and the high end counts all that it could take."
        )

    @property
    def removed_in_words(self) -> str:
        """Return the share of solids removed, such as "82.5%" or "61% to 93.4%", or nothing if unknown."""
        ends = (year.removed_pct for year in (self, self.at_most))
        return " to ".join(dict.fromkeys(_percent(end) for end in ends if end is not None))

    @property
    def surely_removed_in_words(self) -> str:
        """Return the share that is removed without the credits that are not sure, if any are not."""
        return "" if self.surely_removed_pct is None else _percent(self.surely_removed_pct)

    @property
    def unsure_in_words(self) -> str:
        """Say which credits the portal cannot confirm, and what is removed without them."""
        return self.surely_removed_in_words and (
            f"The portal cannot confirm the credit for {_named(self.unsure)}, and without it the estimate is "
            f"{self.surely_removed_in_words}. A separator's share is as claimed, and what settles in a swale "
            "or a very shallow pool may rise again."
        )

    @property
    def dry_ponds_in_words(self) -> str:
        """Say which ponds earn nothing by settling, and ask for their pools."""
        if not self.dry_ponds:
            return ""
        return (
            f"The portal counts no settling in {_named(self.dry_ponds)}. A pond that holds no water below "
            "its lowest outlet is a dry pond, where what settles rises again in the next storm. If there is "
            "a permanent pool, state its volume."
        )

    @property
    def removed_pct(self) -> float | None:
        return self.post.removed_pct if self.post and self.has_solids else None

    @property
    def kept_pct(self) -> float | None:
        """Return the infiltration after development, as a percentage of that before."""
        if not (self.pre and self.post and self.pre.infiltration_cf):
            return None
        return 100 * self.post.infiltration_cf / self.pre.infiltration_cf

    def figures(self) -> dict[str, float | None] | None:
        """Return the figures that `check_plan --json` prints, or None if either stage's land has a gap."""
        if not (self.pre and self.post):
            return None
        figures = {
            "rain_in": round(self.rain_in, 2),
            "pre_infiltration_cf": round(self.pre.infiltration_cf),
            "post_infiltration_cf": round(self.post.infiltration_cf),
            "tss_removed_pct": None if self.removed_pct is None else round(self.removed_pct, 1),
        }
        if most := self.post_at_most:
            figures["post_infiltration_at_most_cf"] = round(most.infiltration_cf)
            figures["tss_removed_at_most_pct"] = (
                None if most.removed_pct is None else round(most.removed_pct, 1)
            )
        return figures
