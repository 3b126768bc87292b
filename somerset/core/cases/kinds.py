"""What a higher app tells the case file about its own kind of case."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from django.http import HttpResponse

from somerset.core.accounts.access import SignedInRequest
from somerset.core.accounts.models import Role
from somerset.core.cases.life import LifeCycle
from somerset.core.cases.models import Case
from somerset.core.words import searchable


class Standing(NamedTuple):
    status: str
    waiting_on: str = ""
    next_step: str = ""
    due_on: date | None = None
    urgency: date | None = None
    due_in_business_days: bool = True
    office_alert: str = ""


class Panel(NamedTuple):
    """A section of the case page. `context` returns None to leave it out."""

    title: str
    template: str
    context: Callable[[Any, set[Role]], dict[str, Any] | None]


@dataclass
class CaseKind:
    life: LifeCycle
    subject: Callable[[Case], Any]
    standing: Callable[[Any], Standing]
    search_terms: Callable[[Any], Iterable[str]]
    page: Callable[[SignedInRequest, Case], HttpResponse]
    panels: list[Panel] = field(default_factory=list)


KINDS: dict[str, CaseKind] = {}


def subject_of(case: Case) -> Any:
    """The application, violation or appeal that owns the case, read afresh."""
    subject = KINDS[case.kind].subject(case)
    subject.case = case
    return subject


def refresh_standing(case: Case) -> None:
    kind, subject = KINDS[case.kind], subject_of(case)
    standing = kind.standing(subject)._asdict()
    parcels = case.site.parcel_numbers
    terms = [case.title]
    if case.number:  # a draft's site is still its parties' own business
        terms += [case.number, case.site.address, parcels, parcels.replace("-", "")]
    standing["search_text"] = searchable(" ".join([*terms, *kind.search_terms(subject)]))
    vars(case).update(standing)
    case.save(update_fields=list(standing))
