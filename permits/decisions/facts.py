"""What the letters and notices about a decision and its permit tell."""

from casework.letters.facts import Fact
from casework.words import day
from permits.applications.models import Application
from permits.decisions.models import unmet_prerequisites


def _deemed_from(application: Application) -> str:
    decision = application.decision
    return str(decision.decided_on) if decision and decision.deemed else ""


def _last_day(application: Application, about: str = "") -> str:
    permit = application.permit
    return f"The permit's last day is {day(permit.valid_through)}." if permit else "No permit is in force."


STILL_DEEMED = Fact[Application]("still_deemed", lambda application, about: bool(_deemed_from(application)))
DEEMED_FROM = Fact[Application]("deemed_from", lambda application, on: _deemed_from(application) == on)
EXPIRED = Fact("expired", _last_day)
TERM = Fact("term", _last_day, postscript=_last_day).told_by("permit deemed_approval extension transfer")
BEFORE_THE_PERMIT = Fact[Application](
    "before_the_permit",
    lambda application, about: not application.permit and bool(unmet_prerequisites(application)),
)
