"""The Chapter's numbers as they stand between two amendments."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, Self

from ordinance.figures import FIGURES
from ordinance.units import DesignStorm, Period

__all__ = ["FIGURES", "FIRST_EDITION", "DesignStorm", "Edition", "Period", "RefusedFigures"]

# In each pair, the first figure may not be above the second.
LEAST_AND_MOST = (
    ("least_forfeiture", "most_forfeiture"),
    ("less_susceptible_least_ft", "less_susceptible_most_ft"),
)


class RefusedFigures(ValueError):
    """An amendment cannot be made. `problems` says why, in plain words, by the name of each figure."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(" ".join(dict.fromkeys(problems.values())))
        self.problems = problems


@dataclass(frozen=True)
class Edition:
    """Every number of the Chapter. chapter.toml describes and cites each, under the same name."""

    # Review and permits
    review: Period
    after_answer: Period
    permit_term: Period
    # The fee
    fee_per_acre: Decimal
    least_fee: Decimal
    # Who needs no permit
    maintenance_under_acres: Decimal
    platted_before: date
    home_lot_under_acres: Decimal
    disturbed_under_sf: Decimal
    impervious_under_sf: Decimal
    # Storms and runoff
    design_storms: tuple[DesignStorm, ...]
    storm_hours: int
    moisture_condition: int
    cropland_cn_a: int
    cropland_cn_b: int
    cropland_cn_c: int
    cropland_cn_d: int
    # Suspended solids
    new_solids_pct: Decimal
    redevelopment_solids_pct: Decimal
    pretreatment_solids_pct: Decimal
    # Infiltration
    residential_annual_pct: Decimal
    residential_storm_pct: Decimal
    nonresidential_annual_pct: Decimal
    nonresidential_storm_pct: Decimal
    infiltration_storm: str
    # Where runoff may not be infiltrated
    karst_upgradient_ft: Decimal
    karst_downgradient_ft: Decimal
    separation_ft: Decimal
    traffic_separation_ft: Decimal
    community_well_ft: Decimal
    private_well_ft: Decimal
    finer_soil_ft: Decimal
    finer_soil_fines_pct: Decimal
    coarser_soil_ft: Decimal
    coarser_soil_fines_pct: Decimal
    # Protective areas
    outstanding_water_ft: Decimal
    stream_ft: Decimal
    lake_ft: Decimal
    highly_susceptible_ft: Decimal
    less_susceptible_pct: Decimal
    less_susceptible_least_ft: Decimal
    less_susceptible_most_ft: Decimal
    channel_ft: Decimal
    channel_over_acres: Decimal
    channel_top_slope_pct: Decimal
    channel_top_run_ft: Decimal
    # The plan's maps
    map_ft_an_inch: Decimal
    contour_ft: Decimal
    floodplain_storm: str
    # Construction
    work_notice: Period
    completion_notice: Period
    log_interval: Period
    log_rain_in: Decimal
    log_rain_hours: int
    # Enforcement
    in_effect_from: date
    to_cease: Period
    least_forfeiture: Decimal
    most_forfeiture: Decimal

    @property
    def storms(self) -> tuple[str, ...]:
        """Return the design storms as plan data names them, by their years, smallest first."""
        return tuple(storm.years for storm in self.design_storms)

    def in_words(self, name: str) -> str:
        """Return a figure with its unit, as a sentence gives it."""
        return FIGURES[name].in_words(getattr(self, name))

    def amended(self, changes: Mapping[str, Any]) -> Self:
        """Return the edition with these figures changed, or raise RefusedFigures.

        A value is as it was typed, or as `changes_from` gives it.
        """
        values, problems = {}, {}
        for name, value in changes.items():
            if name not in FIGURES:
                problems[name] = f'The Chapter has no figure called "{name}".'
                continue
            try:
                values[name] = FIGURES[name].parse(value)
            except ValueError as error:
                problems[name] = str(error)
        edition = replace(self, **values)
        if problems := problems or dict(edition._conflicts(changes)):
            raise RefusedFigures(problems)
        return edition

    def changes_from(self, earlier: Self) -> dict[str, Any]:
        """Return the figures that differ from an earlier edition's, as JSON can hold them."""
        return {
            name: figure.as_data(getattr(self, name))
            for name, figure in FIGURES.items()
            if getattr(self, name) != getattr(earlier, name)
        }

    def doubts_about(self, amended: Self) -> dict[str, str]:
        """Return a question for each figure that an amended edition changes tenfold or more."""
        doubts = {
            name: figure.doubt(getattr(self, name), getattr(amended, name))
            for name, figure in FIGURES.items()
        }
        return {name: doubt for name, doubt in doubts.items() if doubt}

    def _conflicts(self, changed: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
        """Yield each problem between two figures, with the name of the one that was changed."""
        for least, most in LEAST_AND_MOST:
            if getattr(self, least) > getattr(self, most):
                message = (
                    f"The least, {self.in_words(least)}, would be above the greatest, {self.in_words(most)}. "
                    "Change one of them."
                )
                yield least if least in changed else most, message
        if self.infiltration_storm not in self.storms:
            message = (
                f"Infiltration is measured in the {self.in_words('infiltration_storm')} storm, which must be "
                "a design storm. Keep it among them, or measure infiltration in another."
            )
            yield "infiltration_storm" if "infiltration_storm" in changed else "design_storms", message


FIRST_EDITION = Edition(**{name: figure.first for name, figure in FIGURES.items()})
