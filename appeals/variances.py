"""The figure that a variance allows (15-8-14(b))."""

import re
from decimal import Decimal

from appeals.models import Appeal
from somerset.core.pages import Refused
from standards.measures import UNITS


def units_of(appeal: Appeal) -> tuple[str, ...]:
    return UNITS.get(appeal.rule, ())


def figure_allowed(appeal: Appeal, limit: Decimal | None, unit: str) -> tuple[Decimal | None, str]:
    """With no figure given, one that stands alone in what is allowed is taken, so that the letter's words
    and the check cannot disagree."""
    units = units_of(appeal)
    if limit is None and len(units) == 1:
        written = re.findall(
            rf"(\d[\d,]{{0,6}}(?:\.\d{{1,3}})?) ?{re.escape(units[0])}",
            appeal.allowed.replace("percent", "%"),
        )
        limit = Decimal(written[0].replace(",", "")) if len(written) == 1 else None
    if limit is None:
        return None, ""
    if len(units) == 1:
        return limit, units[0]
    if unit not in units:
        raise Refused("Say what the figure measures." if units else "That standard has no figure.", "unit")
    return limit, unit
