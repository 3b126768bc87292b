"""The standards that require a figure, so that a variance can set another."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from ordinance.edition import Edition
from standards.findings import figure

OF_ANNUAL = "% of the annual volume before development"
_UNITS = {
    "tss_reduction": ("%",),
    "peak_flow": ("cfs",),
    "runoff_volume": ("acre-ft",),
    "pre_development_cn": ("CN",),
    "pretreatment": ("%",),
    "karst_setback": ("ft",),
    "groundwater_separation": ("ft",),
    "well_setback": ("ft",),
    "protective_width": ("ft",),
}
CEILINGS = ("cfs", "acre-ft", "CN")  # these are maximums, and every other figure is a minimum
PRECISION = Decimal("0.001")  # of a variance's figure


def of_storm(edition: Edition) -> str:
    """Return the unit of the infiltration test on one storm, which names that storm."""
    return f"% of the {edition.in_words('infiltration_storm')} runoff"


def variance_units(rule: str, edition: Edition) -> tuple[str, ...]:
    """Return the units in which a variance from this standard can set a figure."""
    return (OF_ANNUAL, of_storm(edition)) if rule == "infiltration_volume" else _UNITS.get(rule, ())


def measured(unit: str, value: Decimal | None) -> tuple[tuple[str, Decimal], ...]:
    """Return a finding's `measures` for one figure, or none if the figure is unknown."""
    return () if value is None else ((unit, value),)


def is_within(value: Decimal, limit: Decimal, unit: str) -> bool:
    return value <= limit if unit in CEILINGS else value >= limit


def strictest_limit_met(value: Decimal, unit: str) -> Decimal:
    """Round a plan's figure to a variance's precision, in the direction that still covers the plan."""
    return value.quantize(PRECISION, ROUND_CEILING if unit in CEILINGS else ROUND_FLOOR)


def with_unit(value: Decimal, unit: str) -> str:
    space = "" if unit.startswith("%") else " "
    return f"{figure(value)}{space}{unit}"


def limit_in_words(limit: Decimal, unit: str) -> str:
    side = "at most" if unit in CEILINGS else "at least"
    return f"{side} {with_unit(limit, unit)}"
