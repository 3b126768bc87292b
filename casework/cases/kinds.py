"""What a higher app declares about its own kind of case."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, overload

from django.db.models import QuerySet
from django.http import HttpResponse

from casework.accounts.access import SignedInRequest
from casework.accounts.models import Role
from casework.cases.hooks import Hooks
from casework.cases.models import NO_DAY, Audience, Case, Stage, Task
from casework.cases.progress import Progress
from casework.cases.state_machine import StateMachine
from casework.cases.subjects import S, Subject
from casework.editions.issued import Issued
from casework.query_cache import cached

if TYPE_CHECKING:
    from casework.ledger.accounts import Account


Exact = TypeVar("Exact", bound=Subject)


class Restated(NamedTuple):
    """A duty in the words, and with the day, that its people now work to. A target's day is its own."""

    clock: str
    title: str = ""  # blank: its own
    on: date | None = None
    act: str | None = None  # what can be done about it now, where that is not the act that ends it


class CaseStatus(NamedTuple):
    """Where a case stands by its own facts, and the tasks that follow. `refresh_status` adds its duties, and
    stores the result."""

    status: str = ""  # blank: the words for its state
    stage: Stage | None = None  # None: told from who acts next
    caution: str = ""  # said first, whatever the next step is
    meaning: str = ""  # said while it waits on nobody
    step: Task | None = None  # what it waits on
    also: tuple[Task, ...] = ()
    due_on: date | None = None  # the day that programs are given for it, which need not be the step's
    yields: bool = False  # a duty that is due by then takes the step's place as what it waits on
    restates: Restated | None = None
    set_aside: tuple[str, ...] = ()  # clocks that still run, but ask nothing of anyone for now


def step_for(role: Role, text: str, act: str = "", due_on: date | None = None, **details: object) -> Task:
    """Return a task that anyone who may open the case can see. `act` names its acts, or its kind's ways."""
    return Task(role=role, text=text, act=act, due_on=due_on or NO_DAY, audience=Audience.RECORD, **details)


PanelContext = dict[str, Any] | None  # None leaves the panel off the page


class Tab(NamedTuple, Generic[S]):
    """A part of the case page, with its own address. An act names the tab that it stands on."""

    slug: str
    title: str
    reached: Callable[[S, set[Role]], object] = lambda subject, roles: True
    lists_openings: bool = False  # under its "More actions"
    group: str = ""  # tabs of one group share a place in the row of tabs, under this title


class Panel(NamedTuple, Generic[S]):
    """A section of a tab, with the function that gives its template's context."""

    title: str
    template: str
    context: Callable[[S, set[Role]], PanelContext]
    reads: str = ""  # the subject's lookups to prefetch for it
    tab: str = ""  # blank: the overview


class NextStepPage(NamedTuple):
    """A page on which a next step is taken, when that is not one act's form."""

    title: str
    by: tuple[Role, ...]
    tab: str = ""
    route: str = ""  # blank: the tab itself


class NewCaseLink(NamedTuple):
    """A link to the form that opens another case from this one."""

    title: str
    url: str


@dataclass(kw_only=True)
class CaseKind(Generic[S]):
    """All that casework knows of one kind of case. Its app registers it in `AppConfig.ready`."""

    name: str  # as `Case.kind` stores it
    label: str
    # Whoever locks two cases locks the one with the higher number first, so that no two acts wait on each
    # other. A kind's number is higher than that of any kind that it can grow out of.
    lock_order: int
    subjects: "Callable[[], QuerySet[Any]]"
    state_machine: StateMachine
    states: Sequence[tuple[str, str]]
    status: Callable[[S], CaseStatus]
    hooks: Hooks[S] = field(default_factory=Hooks)
    under_review: Sequence[str] = ()  # the states in which whatever arrives may start a clock
    before_its_edition: Sequence[str] = ()  # those in which its parties hear when the Chapter changes
    issued: Callable[[S], Iterable[Issued]] = lambda subject: ()  # what an amendment cannot count again
    noun: Callable[[Case], str] = lambda case: case.kind  # what a sentence calls one
    noun_reads: str = ""  # the lookups from a case that its `noun` and `party` follow
    party: Callable[[Case], str] = lambda case: Role.APPLICANT.label  # the side that is not the Village

    # Other cases.
    rests_on: Callable[[Case], Iterable[int]] = lambda case: ()  # cases whose clocks its acts depend on
    # Given some cases' ids and a reader's roles, pairs of ids: one of those, and an open case of this kind
    # that grew out of it.
    grown_from: Callable[[list[int], set[Role]], Iterable[tuple[int, int]]] = lambda sources, roles: ()

    # Money.
    accounts: "list[Account[S]]" = field(default_factory=list)
    balances: dict[str, Callable[[S], Decimal]] = field(default_factory=dict)  # by their words

    # Search and the public register.
    search_terms: Callable[[S], Iterable[str]]
    public_terms: Callable[[S], Iterable[str]] | None = None  # None: it is not in the register
    # What people typed that public pages show, as a label and the text, by a lasting name for each part.
    public_parts: Callable[[S], dict[str, tuple[str, str]]] = lambda subject: {}

    # The case page.
    page: Callable[[SignedInRequest, Case], HttpResponse]
    progress: Callable[[S], Progress | None] = lambda subject: None
    facts: Callable[[S], dict[str, object]] = lambda subject: {}  # the few that identify it
    tabs: list[Tab[S]] = field(default_factory=list)  # besides those that every case has
    panels: list[Panel[S]] = field(default_factory=list)
    act_order: Sequence[str] = ()  # of its buttons and menus. Acts that it leaves out follow, by name
    ways: dict[str, NextStepPage] = field(default_factory=dict)  # by the name that a task gives as its act
    openings: list[Callable[[S, set[Role]], Iterable[NewCaseLink]]] = field(default_factory=list)


KINDS: dict[str, CaseKind[Any]] = {}


def register_kind(kind: CaseKind[Any]) -> None:
    KINDS[kind.name] = kind


def kinds_in_lock_order() -> list[CaseKind[Any]]:
    """Return every kind, from the one that is locked last to the one that is locked first."""
    return sorted(KINDS.values(), key=lambda kind: kind.lock_order)


def tab_of_panels(slug: str, title: str, group: str = "") -> Tab:
    """Return a tab that several apps fill. It shows once any of its panels has something to show."""

    def has_a_panel(subject: Subject, roles: set[Role]) -> bool:
        panels = (panel for panel in KINDS[subject.case.kind].panels if panel.tab == slug)
        return any(panel.context(subject, roles) is not None for panel in panels)

    return Tab(slug, title, has_a_panel, lists_openings=True, group=group)


@cached
def _subject(case: Case) -> Subject:
    subject: Subject = KINDS[case.kind].subjects().get(case=case)
    return subject


@overload
def subject_of(case: Case) -> Subject: ...
@overload
def subject_of(case: Case, model: type[Exact]) -> Exact: ...
def subject_of(case: Case, model: type[Subject] | None = None) -> Subject:
    """Return the row that owns the case, as it now stands. A caller that knows its model says so, and gets
    that type."""
    subject = _subject(case)
    if model and not isinstance(subject, model):
        raise TypeError(f"Case {case.pk} is not about a {model.__name__}.")
    subject.case = case
    return subject
