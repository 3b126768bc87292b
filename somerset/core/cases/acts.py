"""One function for each legal act, and the one wrapper that every act runs in."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django import forms
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.db import transaction
from django.db.models import Model, QuerySet

from somerset.core.accounts.models import Role, User
from somerset.core.cases.kinds import KINDS, refresh_standing, subject_of
from somerset.core.cases.models import Case, SpentToken
from somerset.core.cases.record import Step
from somerset.core.clocks.sweep import settle
from somerset.core.localtime import as_of, now
from somerset.core.pages import Refused

Row = TypeVar("Row", bound=Model)


class NeedsConfirmation(Refused):
    """A true date lies so far back that entering it has a legal effect at once."""


class AlreadyDone(Refused):
    pass


class ActForm(forms.Form):
    """An act's input. Its cleaned data are the act's arguments."""

    once = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)
    template = "cases/act.html"
    initial: dict[str, Any]
    button = ""  # blank: the act's title

    def __init__(self, subject: Any, item: str = "", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.subject = subject
        self.item = item  # which comment, payment or finding, where the case has several
        self.about = ""  # that thing, in words
        self.chosen: dict[str, Any] = {}  # and as the act's arguments
        self.prepare()

    def prepare(self) -> None:
        """Fit the fields to the case."""

    def pick(self, rows: QuerySet[Row]) -> Row:
        """The row that `item` names."""
        if not (self.item.isdecimal() and len(self.item) < 18):
            raise ObjectDoesNotExist
        return rows.get(pk=self.item)

    def clean(self) -> dict[str, Any]:
        return self.cleaned_data | self.chosen

    def ask_to_confirm(self) -> None:
        self.fields["confirmed"] = forms.BooleanField(
            label="The dates are right. Record it, with that effect.", required=False
        )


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
    place: str  # where its button stands: "next", "more", or "" when a page of its own offers it
    then: Callable[[Any], str] | None  # where to go afterwards, if not the case page

    do_not_call_in_templates = True

    def open_to(self, subject: Any, roles: set[Role]) -> bool:
        life = KINDS[subject.case.kind].life
        if not (roles & set(self.by) and self.name in life.table and life.allows(subject, self.name)):
            return False
        return self.when is None or bool(self.when(subject))

    def __call__(
        self,
        subject: Any,
        actor: User,
        /,
        *,
        once: UUID | None = None,
        confirmed: bool = False,
        **inputs: Any,
    ) -> Any:
        refusal = result = None
        with transaction.atomic():
            case = Case.objects.select_for_update().get(pk=subject.case.pk)
            if not case.roles_of(actor) & set(self.by):
                raise PermissionDenied
            with as_of(now()):
                settle(case)
                try:
                    with transaction.atomic():  # a refusal must not undo what a clock has just done
                        result = self._perform(case, actor, once, confirmed, inputs)
                except Refused as error:
                    refusal = error
        subject.refresh_from_db()
        if refusal:
            raise refusal
        return result

    def _perform(
        self, case: Case, actor: User, once: UUID | None, confirmed: bool, inputs: dict[str, Any]
    ) -> Any:
        if once and not SpentToken.objects.get_or_create(token=once, defaults={"case": case})[1]:
            raise AlreadyDone("That was already recorded. Nothing was done twice.")
        subject = subject_of(case)
        ready = self.when is None or self.when(subject)
        KINDS[case.kind].life.move(subject, self.name)
        if not ready:
            raise Refused(
                "That is no longer called for on this case. Go back to the case to see where it stands."
            )
        step = Step(case, self.name, self.citation, actor)
        result = self.run(step, subject, **inputs)
        if (effects := step.effects + settle(case)) and not confirmed:
            raise NeedsConfirmation(f"Check the dates. As soon as you record this: {' '.join(effects)}")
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
    place: str = "next",
    then: Callable[[Any], str] | None = None,
) -> Callable[[Callable[..., Any]], Act]:
    """Declare an act. Its docstring tells the user what will happen, and its name is its row in the life
    cycle."""

    def register(run: Callable[..., Any]) -> Act:
        explains = " ".join((run.__doc__ or "").split())
        ACTS[run.__name__] = Act(run.__name__, title, by, cites, form, run, explains, when, place, then)
        return ACTS[run.__name__]

    return register
