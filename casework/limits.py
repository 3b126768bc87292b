"""Each time and amount that the Chapter sets, once. Pages, letters and help take their words from here."""

from casework.words import counted
from ordinance.edition import FIRST_EDITION

REVIEW, AFTER_ANSWER = FIRST_EDITION.review, FIRST_EDITION.after_answer
PERMIT_TERM, WORK_NOTICE = FIRST_EDITION.permit_term, FIRST_EDITION.work_notice
LOG_INTERVAL, TO_CEASE = FIRST_EDITION.log_interval, FIRST_EDITION.to_cease
LOG_RAIN_IN, LOG_RAIN_HOURS = FIRST_EDITION.log_rain_in, FIRST_EDITION.log_rain_hours
LEAST_A_DAY, MOST_A_DAY = FIRST_EDITION.least_forfeiture, FIRST_EDITION.most_forfeiture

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
