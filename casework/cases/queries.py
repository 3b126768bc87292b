"""Questions that the shared acts and their forms both ask of a case."""

from django.db.models import QuerySet

from casework.cases.kinds import KINDS
from casework.cases.subjects import Subject
from casework.letters.models import OutboxMessage


def stranded_messages(subject: Subject) -> "QuerySet[OutboxMessage]":
    """Return the case's messages that e-mail could not carry."""
    return subject.case.outbox_messages.filter(stranded=True)


def public_parts(subject: Subject) -> dict[str, tuple[str, str]]:
    """Return the label and text of each part of the case that public pages show, by the part's name."""
    parts = KINDS[subject.case.kind].public_parts(subject)
    return {name: (label, text) for name, (label, text) in parts.items() if text}
