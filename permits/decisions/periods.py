"""Which period counts toward deemed approval (15-8-8(c)(6)), replayed from the case's dates."""

from datetime import date
from typing import NamedTuple

from casework.deadlines.models import office_calendar
from casework.query_cache import cached
from ordinance.edition import Period
from permits.applications.models import Application
from permits.plans.models import PlanVersion
from permits.review.models import AdditionalInformation


class PeriodStart(NamedTuple):
    """The start of a review period: its day, its reason, its length, and any answer that started it."""

    on: date
    why: str
    length: Period
    submittal: AdditionalInformation | None = None

    @property
    def last_day(self) -> date:
        return office_calendar().last_day(self.on, self.length)


@cached
def additional_information_of(application: Application) -> list[AdditionalInformation]:
    return list(application.submittals.all())


def period_starts(application: Application, review: Period | None = None) -> list[PeriodStart]:
    """Return the start of each review period: the complete application or the remand, then each answer."""
    if (complete_on := application.complete_on) is None:
        return []
    review = review or application.case.edition.review
    first = PeriodStart(complete_on, "the application was complete", review)
    submittals = additional_information_of(application)
    if remanded_on := application.remanded_on:
        first = PeriodStart(max(remanded_on, complete_on), "it was sent back for review", review)
        submittals = [submittal for submittal in submittals if submittal.received_on >= remanded_on]
    why = "the additional information arrived"
    return [
        first,
        *(
            PeriodStart(max(submittal.received_on, first.on), why, review, submittal)
            for submittal in submittals
        ),
    ]


def period_that_counts(
    starts: list[PeriodStart], requests: list[tuple[date, PeriodStart | None]], strict: bool
) -> PeriodStart | None:
    """Return the first period that nothing held off by its last day, since whatever came later came too late.
    Each request has the day it was sent, and its answer. Under the strict reading, the first period always
    counts."""
    for position, start in enumerate(starts):
        later = starts[position + 1 :]
        asked = [sent_on for sent_on, answer in requests if answer is None or answer in later]
        if strict or min([*asked, *(later_start.on for later_start in later), date.max]) > start.last_day:
            return start
    return None


def review_period(application: Application, review: Period | None = None) -> PeriodStart | None:
    """Return the period whose end brings deemed approval, or None if the application is incomplete or a
    request holds it off. `review` is a length in place of its edition's."""
    starts = period_starts(application, review)
    answers = {start.submittal.pk: start for start in starts if start.submittal}
    requests = [
        (request.sent_on, answers.get(request.answer_id or 0))
        for request in application.every_request
        if not request.lapsed and request.answer_id in (None, *answers)
    ]
    return period_that_counts(starts, requests, application.strict_deemed_approval)


def sooner_period(application: Application) -> PeriodStart | None:
    """Return the period that would count under an amendment that was entered late, if it ends sooner."""
    case = application.case
    if (review := case.right_edition.review) == case.edition.review:
        return None
    kept, right = review_period(application), review_period(application, review)
    return right if right and not (kept and kept.last_day <= right.last_day) else None


def match_answers(application: Application) -> None:
    """Close each request with the first answer after it, however late either was entered."""
    for request in application.every_request:
        if request.answer is None or request.answer.received_on < request.sent_on:
            later = (
                submittal
                for submittal in additional_information_of(application)
                if submittal.received_on > request.sent_on
            )
            if (answer := next(later, None)) != request.answer:
                request.answer = answer
                request.save(update_fields=["answer"])


def version_on(application: Application, on: date) -> PlanVersion:
    """Return the plan version that the Village had on this day."""
    return application.versions.filter(received_on__lte=on).last() or application.versions.earliest("number")


def version_under_review(application: Application, start: PeriodStart) -> PlanVersion:
    """Return the plan version that started the period. A later revision has not had its own period."""
    version = start.submittal.version if start.submittal else version_on(application, start.on)
    for later in application.versions.filter(number__gt=version.number):
        if later.occasion != PlanVersion.Occasion.ENTERED:  # which is the same plan, typed in
            break
        version = later
    return version


def ran_out_before_decision(application: Application) -> date | None:
    """Return the last day to decide, if dates entered after the decision show that it was missed."""
    decision, start = application.decision, review_period(application)
    if decision is None or decision.deemed or decision.on_appeal:
        return None
    return start.last_day if start and start.last_day < decision.decided_on else None
