"""The form of an act."""

import json
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from hashlib import sha256
from typing import Any, TypeVar, cast
from uuid import uuid4

from django import forms
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Model, QuerySet
from django.http import QueryDict

from somerset.core.accounts.models import Role
from somerset.core.forms import PastDayField
from somerset.core.pages import Refused

Row = TypeVar("Row", bound=Model)
MOST_DIFFERENCES_SHOWN = 12


def digest_of(value: Any) -> str:
    return sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


class NeedsConfirmation(Refused):
    """What was entered would have a legal effect at once."""

    effects: Sequence[str] = ()

    @classmethod
    def of(cls, effects: Iterable[str]) -> "NeedsConfirmation":
        effects = list(dict.fromkeys(effects))
        question = cls(f"Check what you entered. As soon as you record it: {' '.join(effects)}")
        question.effects = effects
        return question

    @property
    def digest(self) -> str:
        return digest_of(str(self))


class ActForm(forms.Form):
    """An act's input. Its cleaned data are the act's arguments."""

    once = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)
    template = "cases/act.html"
    initial: dict[str, Any]
    button = ""  # blank: the act's title
    guarded = False  # it edits something that a second person might edit at the same time
    keeps_typing = True
    next_url = ""  # blank: where the act leads

    def __init__(self, subject: Any, item: str = "", roles: Collection[str] = (), **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.subject = subject
        self.roles = roles
        self.item = item  # which comment, payment or finding, where the case has several
        self.about = ""  # that thing, in words
        self.chosen: dict[str, Any] = {}  # and as the act's arguments
        self.prepare()
        if self.guarded and subject:
            self.initial = self.initial | {"seen": digest_of(self.stored())}
            self.fields["seen"] = forms.CharField(widget=forms.HiddenInput, required=False)

    def prepare(self) -> None:
        """Fit the fields to the case."""

    def stored(self) -> Any:
        """What a guarded form would overwrite."""
        return {name: value for name in self.fields if (value := self.initial.get(name))}

    def paused(self) -> bool:
        """True if this sending only moves the form along, such as by adding a row."""
        return False

    def pick(self, rows: QuerySet[Row]) -> Row:
        """The row that `item` names."""
        if not (self.item.isdecimal() and len(self.item) < 18):
            raise ObjectDoesNotExist
        return rows.get(pk=self.item)

    def revise(self, **values: str) -> None:
        """Change what a bound form shows, and so sends next time."""
        self.data = data = copy(cast(QueryDict, self.data))
        for name, value in values.items():
            data[name] = value

    def clean(self) -> dict[str, Any]:
        self.cleaned_data.pop("seen", None)
        shown = self.cleaned_data.pop("shown", "")
        if self.cleaned_data.get("confirmed"):
            self.cleaned_data["confirmed"] = shown
        return self.cleaned_data | self.chosen

    def ask_to_confirm(self, effects: NeedsConfirmation | None = None) -> None:
        """A tick confirms the effects that were on the page, and no others."""
        self.fields["shown"] = forms.CharField(widget=forms.HiddenInput, required=False)
        self.fields["confirmed"] = forms.BooleanField(
            label="This is right. Record it, with that effect.", required=False
        )
        if effects:
            self.revise(shown=effects.digest, confirmed="")

    def guard(self, subject: Any) -> None:
        """Run with the case locked. The second of two editors is told, and may then save on purpose."""
        if not self.guarded or "seen" not in self.data:
            return
        theirs = type(self)(subject, self.item, self.roles)
        if self.data["seen"] == theirs.initial["seen"]:
            return
        self.revise(seen=theirs.initial["seen"])
        raise Refused(self.conflict_with(theirs))

    def conflict_with(self, theirs: "ActForm") -> str:
        differences = [
            f"{getattr(field.field, 'row_name', '')}{field.label}: {in_words(field) or 'empty'}"
            for field in theirs.visible_fields()
            if in_words(field) != (in_words(self[field.name]) if field.name in self.fields else "")
        ]
        saved = (
            " Where it differs from yours, the saved page has "
            f"{'; '.join(differences[:MOST_DIFFERENCES_SHOWN])}."
            if differences
            else ""
        )
        return (
            f"Someone else, or another tab, changed this while you were working.{saved} Your answers are "
            "still below and are not saved. Save again to put yours in place of theirs, or cancel to keep "
            "theirs."
        )


def in_words(field: forms.BoundField) -> str:
    value, labels = (
        field.value(),
        {str(key): label for key, label in getattr(field.field, "choices", ()) if key != ""},
    )
    if field.widget_type == "checkbox":
        return "yes" if value else ""
    values = value if isinstance(value, list) else [value]
    return ", ".join(
        sorted(labels.get(str(each), " ".join(str(each).split())) for each in values if each is not None)
    )


class ReceivedForm(ActForm):
    """For what a party sends online, or staff record when it comes another way."""

    received_on = PastDayField("Day it reached the Village")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field = self.fields.pop("received_on")
        if Role.APPLICANT not in self.roles:
            self.fields["received_on"] = field
