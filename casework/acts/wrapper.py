"""One function for each legal act, and the one wrapper that every act runs in."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum
from typing import Any, Concatenate, Generic, NamedTuple, cast
from uuid import UUID

from dateutil.relativedelta import relativedelta
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404

from casework.accounts.models import Role, User
from casework.acts.context import ActContext
from casework.acts.forms import ActForm, NeedsConfirmation
from casework.acts.journal import Journal, Watched, watched
from casework.acts.undo import Undo
from casework.cases.editions import edition_for
from casework.cases.kinds import KINDS, subject_of
from casework.cases.locks import lock_calendar, lock_case
from casework.cases.models import Case, IdempotencyKey
from casework.cases.subjects import S, Subject
from casework.deadlines.sweep import catch_up, settle
from casework.exceptions import Refused
from casework.forms import PastDayField
from casework.localtime import as_of, now
from casework.query_cache import query_cache
from casework.words import counted, day
from ordinance.names import with_names
from ordinance.phrases import fill

REPEATED = "That was already recorded. Nothing was done twice."
FAR_YEARS_AGO, FAR_YEARS_AHEAD = 1, 3


class LinkHolder(NamedTuple):
    """An actor with no account. Their view has checked that their link opens this one matter."""

    name: str


class AlreadyDone(Refused):
    """Raised when a form is sent a second time."""

    pass


class Bar(Enum):
    """Why an act cannot be done."""

    KIND = "It is not an act of this kind of case."
    ROLE = "It is not this person's to do."
    STATE = "That cannot be done now."
    NOT_NEEDED = "That is no longer called for on this case. Go back to the case to see where it stands."


class Writes(Enum):
    """What kind of letter an act issues, which staff can preview."""

    LETTER = "Staff may add a paragraph to it."
    INSTRUMENT = "It is a permit, an order, a ruling or a receipt, and says only what its act does."


@dataclass(frozen=True)
class Act(Generic[S]):
    """A declared act. Calling it does the act, under the lock and checks that every act has."""

    name: str
    title: str
    on: type[Subject]
    by: tuple[Role, ...]
    citation: str
    form: type[ActForm[S]]
    run: Callable[..., Any]
    explains: str  # what happens next, shown above the form. It names the Chapter's figures in braces
    when: Callable[[S], object] | None  # a condition besides the state
    # Where its button stands: "next", "more", or "" when a page of its own offers it.
    place: str | Callable[[S], str]
    # The tab that it stands on. Of several, it is the first that the kind of case has; of none, the overview.
    tabs: tuple[str, ...]
    then: Callable[[S], str] | None  # where to go afterwards, if not the case page
    recorded_as: str = ""  # its title for staff, who only record that a party did it

    undo: Undo[S] | None = None
    above: Callable[[S, Mapping[str, Any]], Iterable[int]] | None = None  # higher cases, to lock first
    writes: Writes | None = None
    staff_when: Callable[[S], object] | None = None  # a further condition, for all but a party

    do_not_call_in_templates = True

    def as_seen_by(self, roles: Collection[str]) -> Act[S]:
        """Return the act under the title that these roles know it by."""
        return (
            replace(self, title=self.recorded_as)
            if self.recorded_as and Role.APPLICANT not in roles
            else self
        )

    def worded_for(self, case: Case | None) -> Act[S]:
        """Return the act as it is explained under the case's edition, or today's if it opens the case."""
        return (
            replace(self, explains=fill(self.explains, edition_for(case))) if "{" in self.explains else self
        )

    def place_on(self, subject: S) -> str:
        return self.place(subject) if callable(self.place) else self.place

    def bar(self, subject: S, roles: Collection[str]) -> Bar | None:
        """Return why these roles cannot do the act now, or None. Pages, the API and the act itself all ask
        this."""
        state_machine = KINDS[subject.case.kind].state_machine
        if not set(roles) & set(self.by):
            return Bar.ROLE
        if self.name not in state_machine.table:
            return Bar.KIND
        if not state_machine.allows(subject, self.name):
            return Bar.STATE
        if self.staff_when and Role.APPLICANT not in roles and not self.staff_when(subject):
            return Bar.NOT_NEEDED
        return Bar.NOT_NEEDED if self.when and not self.when(subject) else None

    def open_to(self, subject: S, roles: set[Role]) -> bool:
        return self.bar(subject, roles) is None

    @query_cache()
    def refusal(self, subject: S, roles: Collection[str]) -> Refused | None:
        """Return the refusal to show for this act, or None. Someone who has no right to it gets no reason, so
        that is raised as a 403 or a 404."""
        bar = self.bar(subject, roles)
        if bar is Bar.KIND:
            raise Http404
        if bar is Bar.ROLE:
            raise PermissionDenied
        if bar is Bar.STATE:
            return Refused(f"{bar.value} The status of this case is: {subject.get_state_display().lower()}.")
        return Refused(bar.value) if bar else None

    def __call__(
        self,
        subject: S,
        actor: User | LinkHolder,
        /,
        *,
        once: UUID | None = None,
        confirmed: bool | str = False,  # true, or the digest of the effects that were shown
        guard: Callable[[S], None] = lambda subject: None,
        paragraph: str = "",  # to add to its letter
        **inputs: Any,
    ) -> Any:
        """Lock the case, settle its clocks, and do the act in a savepoint. Return what the act returns."""
        refusal = result = None
        with transaction.atomic():
            if isinstance(actor, User) and actor.offices and self.form.runs_alone(inputs):
                lock_calendar()
            above = [lock_case(pk).pk for pk in sorted(self.above(subject, inputs))] if self.above else []
            case = lock_case(subject.case_id)
            with as_of(now()):
                settle(case)
                for pk in KINDS[case.kind].rests_on(case):
                    settle(lock_case(pk))
                try:
                    with transaction.atomic():  # a refusal must not undo what a clock has just done
                        result = self._perform(case, actor, once, confirmed, guard, inputs, above, paragraph)
                except Refused as error:
                    refusal = error
        subject.refresh_from_db()
        if refusal:
            raise refusal
        return result

    def _perform(
        self,
        case: Case,
        actor: User | LinkHolder,
        once: UUID | None,
        confirmed: bool | str,
        guard: Callable[[S], None],
        inputs: dict[str, Any],
        above: list[int],
        paragraph: str,
    ) -> Any:
        subject = cast(S, subject_of(case))  # `refusal` turns away any other kind
        refusal = self.refusal(subject, self.by if isinstance(actor, LinkHolder) else case.roles_of(actor))
        if once and not IdempotencyKey.objects.get_or_create(token=once, defaults={"case": case})[1]:
            raise AlreadyDone(REPEATED)
        if refusal:
            raise refusal
        journal = self._journal(subject, inputs)
        KINDS[case.kind].state_machine.move(subject, self.name)
        guard(subject)
        by: dict[str, Any] = {"on_behalf": actor.name} if isinstance(actor, LinkHolder) else {"actor": actor}
        ctx = ActContext(case, self.name, self.citation, **by)
        for name, field in self.form.base_fields.items():
            if isinstance(field, PastDayField) and (inputs.get(name) or ctx.today) > ctx.today:
                raise Refused("Enter today's date or an earlier one.", name)
        ctx.undo_record = case.undo_records.create(above=above) if journal else None
        ctx.paragraph.text = paragraph if self.writes is Writes.LETTER else ""
        ctx.effects += _far_dates(inputs, ctx.today)
        result = self.run(ctx, subject, **inputs)
        catch_up(ctx)
        if ctx.paragraph.text and not ctx.paragraph.taken_by:
            raise Refused(
                "These answers issue a permit or no letter, so your paragraph has no place. Take it out."
            )
        if ctx.effects:
            question = NeedsConfirmation.of(ctx.effects)
            if confirmed not in (True, question.digest):
                raise question
        if journal and ctx.undo_record:
            ctx.undo_record.changes = [*journal.changes(), *ctx.undo_record.changes]
            ctx.undo_record.save()
        return result

    def _journal(self, subject: S, inputs: Mapping[str, Any]) -> Journal | None:
        """Start noting what the act changes, if it can be struck."""
        if self.undo is None or self.undo.writes is None:
            return None
        letters = Watched(subject.case.letters.all(), ("voided_on", "informed_on"))
        others = self.undo.also(subject, inputs) if self.undo.also else ()
        return Journal([*watched(subject, self.undo.writes.split()), letters, *map(Watched, others)])


def _far_dates(inputs: Mapping[str, Any], today: date) -> Iterator[str]:
    """Yield a question about each date that is years away, since a slip in the year is the likeliest
    cause."""
    for on in dict.fromkeys(value for value in inputs.values() if type(value) is date):
        years = abs(relativedelta(on, today).years)
        if on < today and years >= FAR_YEARS_AGO:
            yield f"{day(on)} is over {counted(years, 'year')} ago. Check the year."
        elif on > today and years >= FAR_YEARS_AHEAD:
            yield f"{day(on)} is over {counted(years, 'year')} from now. Check the year."


ACTS: dict[str, Act[Any]] = {}


def acts_of(kind: str) -> list[Act[Any]]:
    """Return the acts of a kind of case, in the order in which its pages offer them."""
    first, table = KINDS[kind].act_order, KINDS[kind].state_machine.table
    return [ACTS[name] for name in dict.fromkeys([*first, *sorted(table)]) if name in table and name in ACTS]


def act(
    title: str,
    *,
    on: type[S],
    by: tuple[Role, ...],
    cites: str = "",
    form: type[ActForm[S]] = ActForm,
    when: Callable[[S], object] | None = None,
    place: str | Callable[[S], str] = "next",
    tab: str | tuple[str, ...] = (),
    then: Callable[[S], str] | None = None,
    recorded_as: str = "",
    undo: Undo[S] | None = None,
    above: Callable[[S, Mapping[str, Any]], Iterable[int]] | None = None,
    writes: Writes | None = None,
    staff_when: Callable[[S], object] | None = None,
) -> Callable[[Callable[Concatenate[ActContext, S, ...], Any]], Act[S]]:
    """Declare an act. Its docstring tells the user what will happen, and its name is its row in the state
    machine and its address. The arguments are the fields of `Act`."""

    def register(run: Callable[..., Any]) -> Act[S]:
        assert run.__name__ not in ACTS, "an act's name is its address, so no two may share one"
        explains = with_names(" ".join((run.__doc__ or "").split()))
        ACTS[run.__name__] = Act(
            name=run.__name__,
            title=title,
            on=on,
            by=by,
            citation=cites,
            form=form,
            run=run,
            explains=explains,
            when=when,
            place=place,
            tabs=(tab,) if isinstance(tab, str) else tab,
            then=then,
            recorded_as=recorded_as,
            undo=undo,
            above=above,
            writes=writes,
            staff_when=staff_when,
        )
        return ACTS[run.__name__]

    return register
