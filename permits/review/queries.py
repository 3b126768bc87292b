"""Queries on an application's plan versions, comments and draft answers."""

from django.db.models import QuerySet

from permits.applications.models import Application
from permits.plans.models import PlanVersion
from permits.review.models import Reply


def draft_answers(application: Application) -> QuerySet[Reply]:
    """Return the applicant's answers to comments that have not been sent."""
    return Reply.objects.filter(comment__application=application, from_applicant=True, sent_on=None)


def latest_plan(application: Application) -> PlanVersion:
    """Return the latest plan version of a filed application, which always has one."""
    plan = application.plan
    assert plan is not None
    return plan
