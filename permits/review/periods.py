"""Which 90 business days count toward deemed approval (15-8-8(c)(6)), replayed from the case's dates."""

from datetime import date
from typing import NamedTuple

from permits.applications.models import Application
from permits.plans.models import PlanVersion
from permits.review.models import AdditionalInformation
from somerset.core.clocks.calendar import Period
from somerset.core.clocks.models import office_calendar

REVIEW_PERIOD = Period(90, business=True)


class Start(NamedTuple):
    on: date
    why: str
    submittal: AdditionalInformation | None = None

    @property
    def last_day(self) -> date:
        return office_calendar().last_day(self.on, REVIEW_PERIOD)


def required_submittals(application: Application) -> list[Start]:
    """The complete application, then each answer."""
    if (complete_on := application.complete_on) is None:
        return []
    first = Start(complete_on, "the application was complete")
    submittals = application.submittals.all()
    if remanded_on := application.remanded_on:
        first, submittals = (
            Start(max(remanded_on, complete_on), "it was sent back for review"),
            submittals.filter(received_on__gte=remanded_on),
        )
    return [
        first,
        *(
            Start(max(each.received_on, first.on), "the additional information arrived", each)
            for each in submittals
        ),
    ]


def review_period(application: Application) -> Start | None:
    """The first period that nothing held off by its last day. Whatever came later came too late."""
    starts, requests = required_submittals(application), list(application.requests.filter(lapsed=False))
    for position, start in enumerate(starts):
        later = {each.submittal.pk: each.on for each in starts[position + 1 :] if each.submittal}
        asked = [request.sent_on for request in requests if request.answer_id in (None, *later)]
        if application.strict_deemed_approval or min([*asked, *later.values(), date.max]) > start.last_day:
            return start
    return None


def match_answers(application: Application) -> None:
    """Each request is closed by the first answer after it, however late either was entered."""
    for request in application.requests.select_related("answer"):
        if request.answer is None or request.answer.received_on < request.sent_on:
            request.answer = application.submittals.filter(received_on__gt=request.sent_on).first()
            request.save(update_fields=["answer"])


def version_on(application: Application, on: date) -> PlanVersion:
    """The plan that the Village had on this day."""
    return application.versions.filter(received_on__lte=on).last() or application.versions.earliest("number")


def version_under_review(application: Application, start: Start) -> PlanVersion:
    """The plan that started the period. A later revision has not had its 90 days."""
    version = start.submittal.version if start.submittal else version_on(application, start.on)
    for later in application.versions.filter(number__gt=version.number):
        if later.occasion != PlanVersion.Occasion.ENTERED:  # which is the same plan, typed in
            break
        version = later
    return version


def ran_out_before_decision(application: Application) -> date | None:
    """The last day that a decision missed, as dates entered after it show."""
    decision, start = application.decision, review_period(application)
    if (
        decision
        and not decision.deemed
        and not decision.on_appeal
        and start
        and start.last_day < decision.decided_on
    ):
        return start.last_day
    return None
