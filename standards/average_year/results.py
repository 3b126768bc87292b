"""What the estimate found. Volumes and loads are for a year."""

from dataclasses import dataclass, field

from standards.findings import listed

MOST_PONDS_NAMED = 5


@dataclass(frozen=True)
class Practice:
    """The water and the solids that pass through one pond in a year."""

    name: str
    in_cf: float
    soaked_cf: float
    out_cf: float
    overflow_cf: float  # of what goes out, the part that leaves while the water is above its top stage
    in_lb: float | None = None  # None: a filter, here or upstream, removes an unknown part
    settled_lb: float | None = None
    soaked_lb: float | None = None
    out_lb: float | None = None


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

    @property
    def infiltration_cf(self) -> float:
        return self.into_ground_cf + self.soaked_cf

    @property
    def removed_pct(self) -> float | None:
        return max(100 * (1 - self.discharged_lb / self.load_lb), 0.0) if self.load_lb else None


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
    post: Totals | None = None
    practices: list[Practice] = field(default_factory=list)
    gaps: list[YearGap] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    has_solids: bool = True
    removed_range_pct: list[float] = field(default_factory=list)  # the least and the most
    kept_range_pct: list[float] = field(default_factory=list)
    dry_ponds: list[str] = field(default_factory=list)

    @property
    def dry_ponds_in_words(self) -> str:
        """Say which ponds earn nothing by settling, and ask for their pools."""
        names = [f'"{name}"' for name in self.dry_ponds[:MOST_PONDS_NAMED]]
        if others := len(self.dry_ponds) - len(names):
            names.append(f"{others:,} more")
        if not names:
            return ""
        return (
            f"The portal counts no settling in {listed(names)}. A pond that holds no water below its lowest "
            "outlet is a dry pond, where what settles rises again in the next storm. If there is a permanent "
            "pool, state its volume."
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
        """Return the figures that `check_plan --json` prints, or None if either stage has a gap."""
        if not (self.pre and self.post):
            return None
        return {
            "rain_in": round(self.rain_in, 2),
            "pre_infiltration_cf": round(self.pre.infiltration_cf),
            "post_infiltration_cf": round(self.post.infiltration_cf),
            "tss_removed_pct": None if self.removed_pct is None else round(self.removed_pct, 1),
        }
