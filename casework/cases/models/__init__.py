"""The models of the case file."""

from casework.cases.models.case import (
    COMPLAINT,
    ENGINEERS_FIRST,
    FIRST_IN_QUEUE,
    LAST_IN_QUEUE,
    Audience,
    Capacity,
    Case,
    CaseNumbers,
    CaseQuerySet,
    ConflictOfInterest,
    Invitation,
    Party,
    Stage,
    audiences,
    free_to_work,
    is_party,
    may_open,
    naming,
    reads_notes,
)
from casework.cases.models.documents import PICTURES, Document
from casework.cases.models.history import ChainEnd, Event, EventQuerySet, IdempotencyKey, UndoRecord
from casework.cases.models.sites import Parcel, Reworded, Site
from casework.cases.models.work import WorkItem
from casework.cases.models.writing import FormDraft, Message

__all__ = [
    "COMPLAINT",
    "ENGINEERS_FIRST",
    "FIRST_IN_QUEUE",
    "LAST_IN_QUEUE",
    "PICTURES",
    "Audience",
    "Capacity",
    "Case",
    "CaseNumbers",
    "CaseQuerySet",
    "ChainEnd",
    "ConflictOfInterest",
    "Document",
    "Event",
    "EventQuerySet",
    "FormDraft",
    "IdempotencyKey",
    "Invitation",
    "Message",
    "Parcel",
    "Party",
    "Reworded",
    "Site",
    "Stage",
    "UndoRecord",
    "WorkItem",
    "audiences",
    "free_to_work",
    "is_party",
    "may_open",
    "naming",
    "reads_notes",
]
