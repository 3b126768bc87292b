"""A reminder that waits to be passed on is worth sending only while it is true."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Q, QuerySet

from casework.deadlines.models import Deadline
from casework.letters.models import OutboxMessage


@contextmanager
def reminding_of(deadline: Deadline) -> Iterator[None]:
    """The notices that are written inside it are about this deadline, and replace any that still wait."""
    notices = OutboxMessage.objects.filter(case=deadline.case_id, letter=None)
    last = notices.values_list("pk", flat=True).last() or 0
    yield
    if notices.filter(pk__gt=last, owed=True).update(deadline=deadline):
        deadline.outbox_messages.filter(pk__lte=last).update(stranded=False, owed=False)


def to_pass_on(notices: QuerySet[OutboxMessage]) -> QuerySet[OutboxMessage]:
    return notices.filter(Q(deadline=None) | Q(deadline__state__in=Deadline.OPEN), stranded=True)
