"""Each time and amount that the Chapter sets, once. Pages, letters and help take their words from here."""

from decimal import Decimal
from typing import NamedTuple

from casework.words import counted


class Period(NamedTuple):
    """A number of days, either business or calendar."""

    length: int
    business: bool

    def __str__(self) -> str:
        return counted(self.length, "business day" if self.business else "day")


REVIEW = Period(90, business=True)  # to decide, 15-8-8(c)(2) and (6)
AFTER_ANSWER = Period(30, business=True)  # to decide after more information, 15-8-8(c)(5)
PERMIT_TERM = Period(180, business=False)  # 15-8-8(f)
WORK_NOTICE = Period(5, business=True)  # before work starts and after it ends, 15-8-8(d)(4)
LOG_INTERVAL = Period(7, business=False)  # 15-8-8(d)(14)
LOG_RAIN_IN, LOG_RAIN_HOURS = Decimal("0.5"), 24  # 15-8-8(d)(14)
TO_CEASE = Period(10, business=False)  # 15-8-13(f)
LEAST_A_DAY, MOST_A_DAY = Decimal(10), Decimal(200)  # forfeiture, 15-8-13(j)

# For sentences: `{review}` in an act's docstring, or `{% limit "review" %}` in a template.
IN_WORDS = {
    "review": str(REVIEW),
    "after_answer": str(AFTER_ANSWER),
    "permit_term": str(PERMIT_TERM),
    "work_notice": str(WORK_NOTICE),
    "log_rain": f"{LOG_RAIN_IN} inch",
    "after_rain": counted(LOG_RAIN_HOURS, "hour"),
    "to_cease": str(TO_CEASE),
    "to_cease_calendar": counted(TO_CEASE.length, "calendar day"),
    "forfeiture": f"${LEAST_A_DAY} to ${MOST_A_DAY}",
}
