"""A reminder that waits to be passed on is worth sending only while it is true."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Q, QuerySet

from casework.deadlines.models import Deadline
from casework.letters.models import OutboxMessage


@contextmanager
def reminding_of(deadline: Deadline) -> Iterator[None]:
    """Mark the messages that are written in this block as reminders of the deadline. They replace any that
    still wait."""
    messages = OutboxMessage.objects.filter(case=deadline.case_id, letter=None)
    last = messages.values_list("pk", flat=True).last() or 0
    yield
    if messages.filter(pk__gt=last, owed=True).update(deadline=deadline):
        deadline.outbox_messages.filter(pk__lte=last).update(stranded=False, owed=False)


def to_pass_on(messages: QuerySet[OutboxMessage]) -> QuerySet[OutboxMessage]:
    """Keep the messages that e-mail could not carry, except reminders of deadlines that have closed."""
    return messages.filter(Q(deadline=None) | Q(deadline__state__in=Deadline.OPEN), stranded=True)
