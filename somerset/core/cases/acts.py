"""One function for each legal act, and the one wrapper that every act runs in."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction

from somerset.core.accounts.models import Role, User
from somerset.core.cases.forms import ActForm, NeedsConfirmation
from somerset.core.cases.kinds import KINDS, subject_of
from somerset.core.cases.locks import lock_case
from somerset.core.cases.models import Case, SpentToken
from somerset.core.cases.record import Step
from somerset.core.cases.standing import refresh_standing
from somerset.core.clocks.sweep import settle
from somerset.core.forms import PastDayField
from somerset.core.localtime import as_of, now
from somerset.core.pages import Refused

REPEATED = "That was already recorded. Nothing was done twice."


class LinkHolder(NamedTuple):
    """Someone with no account. Their view has checked that their link opens this one matter."""

    name: str


class AlreadyDone(Refused):
    pass


@dataclass(frozen=True)
class Act:
    name: str
    title: str
    by: tuple[Role, ...]
    citation: str
    form: type[ActForm]
    run: Callable[..., Any]
    explains: str  # what happens next, shown above the form
    when: Callable[[Any], object] | None  # a condition besides the state
    # Where its button stands: "next", "more", or "" when a page of its own offers it.
    place: str | Callable[[Any], str]
    then: Callable[[Any], str] | None  # where to go afterwards, if not the case page
    recorded_as: str = ""  # its title for staff, who only record that a party did it

    do_not_call_in_templates = True

    def as_seen_by(self, roles: Collection[str]) -> Act:
        return (
            replace(self, title=self.recorded_as)
            if self.recorded_as and Role.APPLICANT not in roles
            else self
        )

    def place_on(self, subject: Any) -> str:
        return self.place(subject) if callable(self.place) else self.place

    def open_to(self, subject: Any, roles: set[Role]) -> bool:
        life = KINDS[subject.case.kind].life
        if not (roles & set(self.by) and self.name in life.table and life.allows(subject, self.name)):
            return False
        return self.when is None or bool(self.when(subject))

    def __call__(
        self,
        subject: Any,
        actor: User | LinkHolder,
        /,
        *,
        once: UUID | None = None,
        confirmed: bool | str = False,  # true, or the digest of the effects that were shown
        guard: Callable[[Any], None] = lambda subject: None,
        **inputs: Any,
    ) -> Any:
        refusal = result = None
        with transaction.atomic():
            case = lock_case(subject.case.pk)
            if not (isinstance(actor, LinkHolder) or case.roles_of(actor) & set(self.by)):
                raise PermissionDenied
            with as_of(now()):
                settle(case)
                for pk in KINDS[case.kind].rests_on(case):
                    settle(lock_case(pk))
                try:
                    with transaction.atomic():  # a refusal must not undo what a clock has just done
                        result = self._perform(case, actor, once, confirmed, guard, inputs)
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
        guard: Callable[[Any], None],
        inputs: dict[str, Any],
    ) -> Any:
        if once and not SpentToken.objects.get_or_create(token=once, defaults={"case": case})[1]:
            raise AlreadyDone(REPEATED)
        subject = subject_of(case)
        ready = self.when is None or self.when(subject)
        KINDS[case.kind].life.move(subject, self.name)
        if not ready:
            raise Refused(
                "That is no longer called for on this case. Go back to the case to see where it stands."
            )
        guard(subject)
        by: dict[str, Any] = {"on_behalf": actor.name} if isinstance(actor, LinkHolder) else {"actor": actor}
        step = Step(case, self.name, self.citation, **by)
        for name, field in self.form.base_fields.items():
            if isinstance(field, PastDayField) and (inputs.get(name) or step.today) > step.today:
                raise Refused("Enter today's date or an earlier one.", name)
        result = self.run(step, subject, **inputs)
        if effects := step.effects + settle(case):
            question = NeedsConfirmation(
                f"Check what you entered. As soon as you record it: {' '.join(effects)}"
            )
            if confirmed not in (True, question.digest):
                raise question
        refresh_standing(case)
        return result


ACTS: dict[str, Act] = {}


def act(
    title: str,
    *,
    by: tuple[Role, ...],
    cites: str = "",
    form: type[ActForm] = ActForm,
    when: Callable[[Any], object] | None = None,
    place: str | Callable[[Any], str] = "next",
    then: Callable[[Any], str] | None = None,
    recorded_as: str = "",
) -> Callable[[Callable[..., Any]], Act]:
    """Declare an act. Its docstring tells the user what will happen, and its name is its row in the life
    cycle."""

    def register(run: Callable[..., Any]) -> Act:
        assert run.__name__ not in ACTS, "an act's name is its address, so no two may share one"
        explains = " ".join((run.__doc__ or "").split())
        ACTS[run.__name__] = Act(
            run.__name__, title, by, cites, form, run, explains, when, place, then, recorded_as
        )
        return ACTS[run.__name__]

    return register
