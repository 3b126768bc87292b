"""What acts and their forms both ask of a case."""

from django.db.models import QuerySet

from permits.applications.models import Application
from permits.review.models import Reply


def draft_answers(application: Application) -> QuerySet[Reply]:
    return Reply.objects.filter(comment__application=application, from_applicant=True, sent_on=None)
