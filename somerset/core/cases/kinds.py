"""What a higher app tells the case file about its own kind of case."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from django.http import HttpResponse

from somerset.core.accounts.access import SignedInRequest
from somerset.core.accounts.models import Role
from somerset.core.cases.life import LifeCycle
from somerset.core.cases.models import Case, Stage
from somerset.core.reading import remembered


class Restated(NamedTuple):
    """A duty in the words, and with the day, that its people now work to."""

    clock: str
    title: str = ""  # blank: its own
    on: date | None = None
    act: str | None = None  # what can be done about it now, where that is not the act that ends it


class Standing(NamedTuple):
    status: str = ""  # blank: the words for its state
    waiting_on: str = ""
    next_step: str = ""
    due_on: date | None = None
    urgency: date | None = None
    due_in_business_days: bool = True
    office_alert: str = ""
    party_due_on: date | None = None
    party_step: str = ""
    queued_for: str = ""
    decide_by: date | None = None  # the Building Inspector's own last day, whoever acts next
    arguably_by: date | None = None  # and the earlier one that an applicant could claim
    yields: bool = False  # a duty that is due sooner takes its place as the next step
    caution: str = ""  # said first, whatever the next step is
    restates: Restated | None = None
    stage: Stage | None = None  # None: told from who acts next
    act: str = ""  # the acts, or the kind's ways, by which the next step is taken
    party_act: str = ""  # the same for a party's step, while someone else acts next
    aside: str = ""  # said after a party's duty that takes the next step's place
    item: str = ""  # which one the act is for, where the case has several
    target: bool = False  # the next step's day is the Village's own aim
    aim_for: date | None = None  # the Village's own target for the step, before any `due_on`
    set_aside: tuple[str, ...] = ()  # clocks that still run, but ask nothing of anyone for now


class Tab(NamedTuple):
    """A part of the case page, with its own address."""

    slug: str
    title: str
    reached: Callable[[Any, set[Role]], object] = lambda subject, roles: True
    modules: str = ""  # those whose acts belong on it
    lists_openings: bool = False  # under its "More actions"


class Panel(NamedTuple):
    """A section of a tab. `context` returns None to leave it out."""

    title: str
    template: str
    context: Callable[[Any, set[Role]], dict[str, Any] | None]
    reads: str = ""  # the subject's lookups to prefetch for it
    tab: str = ""  # blank: the overview


class Way(NamedTuple):
    """Where a next step is taken, when that is not one act's form."""

    title: str
    by: tuple[Role, ...]
    tab: str = ""
    route: str = ""  # blank: the tab itself


class Opening(NamedTuple):
    """A link to the form that opens another case from this one."""

    title: str
    url: str


@dataclass
class CaseKind:
    life: LifeCycle
    subject: Callable[[Case], Any]
    standing: Callable[[Any], Standing]
    search_terms: Callable[[Any], Iterable[str]]
    page: Callable[[SignedInRequest, Case], HttpResponse]
    public_terms: Callable[[Any], Iterable[str]] | None = None  # nothing: it is not in the register
    # What people typed that public pages show, as a label and the text, by a lasting name for each part.
    public_parts: Callable[[Any], dict[str, tuple[str, str]]] = lambda subject: {}
    rests_on: Callable[[Case], Iterable[int]] = lambda case: ()  # cases whose clocks its acts depend on
    label: str = ""
    party: str = Role.APPLICANT.label  # what it calls the side that is not the Village
    states: Sequence[tuple[str, str]] = ()
    panels: list[Panel] = field(default_factory=list)
    related_name: str = ""  # of the subject, on its case, where that is not the kind's own name
    balances: dict[str, Callable[[Any], Decimal]] = field(default_factory=dict)  # by their words
    tabs: list[Tab] = field(default_factory=list)  # besides those that every case has
    facts: Callable[[Any], dict[str, object]] = lambda subject: {}  # the few that identify it
    ways: dict[str, Way] = field(default_factory=dict)  # by the name that a `Standing` gives as its act
    openings: list[Callable[[Any, set[Role]], Iterable[Opening]]] = field(default_factory=list)


KINDS: dict[str, CaseKind] = {}


def tab_of_panels(slug: str, title: str) -> Tab:
    """One that several apps fill. It is there once any of its panels has something to show."""

    def has_a_panel(subject: Any, roles: set[Role]) -> bool:
        panels = (each for each in KINDS[subject.case.kind].panels if each.tab == slug)
        return any(each.context(subject, roles) is not None for each in panels)

    return Tab(slug, title, has_a_panel, lists_openings=True)


@remembered
def _subject(case: Case) -> Any:
    return KINDS[case.kind].subject(case)


def subject_of(case: Case) -> Any:
    """The application, violation or appeal that owns the case, as it now stands."""
    subject = _subject(case)
    subject.case = case
    return subject
