"""The base classes of acts' forms."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from datetime import date
from decimal import Decimal
from hashlib import sha256
from typing import Any, Generic, Self, TypeVar, cast
from uuid import uuid4

from django import forms
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Model, QuerySet
from django.http import QueryDict

from casework.accounts.models import Role
from casework.acts.merging import Answers, Merge, as_text, from_text, sent_in, shown_in
from casework.cases.subjects import S
from casework.exceptions import Refused
from casework.forms import PastDayField
from casework.words import day

Row = TypeVar("Row", bound=Model)
PAGE_ONLY = ("once", "seen", "csrfmiddlewaretoken", "paragraph", "preview")
NAMING = ("name", "email", "text", "description", "item", "kind", "capacity")
LONGEST_QUOTED = 60  # less than a digest, which stands for what is too long to compare in words
MOST_DIFFERENCES_SHOWN = 12  # of those that need no answer


def digest_of(value: Any) -> str:
    return sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()


class NeedsConfirmation(Refused):
    """Raised when what was entered would have a legal effect at once, and its actor has not confirmed
    that."""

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


class NoSuchItem(ObjectDoesNotExist):
    """Raised when an act's address names no item of the case. It carries the items that there are: rows, or
    words by their keys."""

    def __init__(self, items: "QuerySet[Any] | Mapping[str, str]", prefix: str = "") -> None:
        self.items, self.prefix = items, prefix


class ActForm(forms.Form, Generic[S]):
    """An act's input. Its cleaned data are the act's arguments."""

    once = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)
    template = "casework/cases/act.html"
    initial: dict[str, Any]
    button = ""  # blank: the act's title
    guarded = False  # it edits something that a second person might edit at the same time
    keeps_draft = True
    works_offline = False  # a phone can keep it, and send it when it has a signal
    next_url = ""  # blank: where the act leads
    item_prefix = ""  # what stands before a row's id in `item`
    taken_in = ""  # a sentence about what a second person changed meanwhile
    previewed = ""  # what its own `preview` makes, in words

    @classmethod
    def runs_alone(cls, inputs: Mapping[str, Any]) -> bool:
        """Say whether the act may reach cases that cannot be known beforehand, as a person's new address
        does. In staff's hands it then waits for every other act, since no order of locks would hold."""
        return False

    def __init__(self, subject: S | None, item: str = "", roles: Collection[str] = (), **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.subject = cast(S, subject)  # None only in a form that opens a case
        self.roles = roles
        self.item = item  # which comment, payment or finding, where the case has several
        self.about = ""  # that thing, in words
        self.chosen: dict[str, Any] = {}  # and as the act's arguments
        self.prepare()
        if self.guarded and subject:
            self.fields["seen"] = forms.CharField(widget=forms.HiddenInput, required=False)
            if not self.is_bound:
                self.initial = self.initial | {"seen": as_text(self.stored())}

    def prepare(self) -> None:
        """Fit the fields to the case."""

    def ways_on(self) -> dict[str, str]:
        """Return the words of each button that saves and goes on to another form, by its key."""
        return {}

    def url_after(self, way_on: str) -> str:
        """Return where one of those buttons leads, once the act is done."""
        return self.next_url

    def preview(self) -> bytes:
        """Return a PDF of what the act would make, where that is not a letter."""
        return b""

    def stored(self) -> Answers:
        """Return the answers that a guarded form would overwrite."""
        return {box.name: shown_in(box) for box in self if box.name not in PAGE_ONLY and shown_in(box)}

    def should_redisplay(self) -> bool:
        """Return whether this sending only moves the form along, such as by adding a row."""
        return False

    def pick(self, rows: QuerySet[Row]) -> Row:
        """Return the row that `item` names, or raise `NoSuchItem`."""
        row = rows.filter(pk=self.item).first() if self.item.isdecimal() and len(self.item) < 18 else None
        if row is None:
            raise NoSuchItem(rows, self.item_prefix)
        return row

    def choose(self, items: Mapping[str, str]) -> str:
        """Return the words for the key that `item` names, or raise `NoSuchItem`."""
        if self.item not in items:
            raise NoSuchItem(items)
        return items[self.item]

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
        """Add the box that confirms an act's effects. A tick confirms those that were on the page, and no
        others."""
        self.fields["shown"] = forms.CharField(widget=forms.HiddenInput, required=False)
        self.fields["confirmed"] = forms.BooleanField(
            label="This is right. Record it, with that effect.", required=False
        )
        if effects:
            self.revise(shown=effects.digest, confirmed="")

    def as_stored(self, subject: S) -> Self:
        """Return this form unbound, showing what the subject now holds."""
        return type(self)(subject, self.item, self.roles)

    def guard(self, subject: S) -> None:
        """Refuse if someone else has saved since the merge. It runs with the case locked."""
        if self.guarded and self.data.get("seen", "") not in ("", self.as_stored(subject).initial["seen"]):
            raise Refused("Someone else saved this a moment ago. Nothing of yours is lost. Save it again.")

    def merged(self) -> Self:
        """Return this form with whatever a second person has changed since it was opened."""
        if not (self.guarded and self.data.get("seen")):
            return self
        theirs, data = self.as_stored(self.subject), copy(cast(QueryDict, self.data))
        if data["seen"] == theirs.initial["seen"]:
            return self
        typed = {name: values for name, values in sent_in(data).items() if name not in PAGE_ONLY}
        merge = self.merge(from_text(self.data["seen"]), typed, theirs)
        for name in typed | merge.answers:
            data.setlist(name, merge.answers.get(name, []))
        data["seen"] = theirs.initial["seen"]
        form = type(self)(self.subject, self.item, self.roles, data=data, files=self.files)
        form._ask_about(merge, theirs)
        return form

    def merge(self, before: Answers, ours: Answers, theirs: Self) -> Merge:
        merge = Merge()
        merge.join(before, ours, theirs.stored())
        return merge

    def _ask_about(self, merge: Merge, theirs: Self) -> None:
        asked = {
            name: f"They {f'entered “{words}”' if words else 'left it empty'}. Your answer is still here."
            for name, values in merge.clashes.items()
            if name in self.fields
            for words in [_words_for(self[name], values)]
        }
        if asked or merge.doubts:
            self.add_error(None, self.conflict_with(theirs))
        for name, question in (asked | merge.doubts).items():
            self.add_error(name if name in self.fields else None, question)
        if labels := [_label(self[name]) for name in merge.taken if name in self.fields]:
            more = len(labels) - MOST_DIFFERENCES_SHOWN
            named = "; ".join(labels[:MOST_DIFFERENCES_SHOWN]) + (f"; and {more} more" if more > 0 else "")
            self.taken_in = (
                f"Someone else, or another tab, had changed other answers. Those are kept: {named}."
            )

    def conflict_with(self, theirs: Self) -> str:
        return (
            "Someone else, or another tab, changed the same answers while you were working, so yours are not "
            "saved yet. Settle each one below, and save again. Their other changes are already on this page."
        )


def _label(box: forms.BoundField) -> str:
    return f"{getattr(box.field, 'row_name', '')}{box.label}"


def _words_for(box: forms.BoundField, values: Iterable[object]) -> str:
    if box.widget_type == "checkbox":
        return "yes" if any(values) else ""
    labels = {str(key): label for key, label in getattr(box.field, "choices", ()) if key != ""}
    return ", ".join(sorted(labels.get(str(value), " ".join(str(value).split())) for value in values))


def in_words(field: forms.BoundField) -> str:
    """Return a field's answer as its page shows it."""
    values = field.value() if isinstance(field.value(), list) else [field.value()]
    return _words_for(field, [value for value in values if value is not None])


def in_brief(row: Model) -> str:
    """Describe a row in a few words: its own, or else its kind with its dates and amounts."""
    if type(row).__str__ is not Model.__str__:
        return str(row)
    facts = [day(value) for value in vars(row).values() if type(value) is date]
    facts += [f"{value:,}" for value in vars(row).values() if isinstance(value, Decimal)]
    words = next((vars(row)[name] for name in NAMING if vars(row).get(name)), "")
    return ", ".join(
        filter(None, [str(row._meta.verbose_name).capitalize(), str(words).partition("\n")[0], *facts])
    )


class AsShownForm(ActForm[S]):
    """A form that sends something which a second person can change. It sends only what it showed, and
    otherwise shows it again."""

    guarded = True

    def shown(self) -> dict[str, str]:
        """Return what would be sent, in words, by the name of each part."""
        raise NotImplementedError

    def stored(self) -> Answers:
        return {part: [words.strip()] for part, words in self.shown().items() if words.strip()}

    def merged(self) -> Self:
        return self

    def guard(self, subject: S) -> None:
        now = self.as_stored(subject).initial["seen"]
        if self.data.get("seen", "") in ("", now):
            return
        was, parts = from_text(self.data["seen"]), from_text(now)
        changed = [
            _change(part, *("".join(answers.get(part, ())) for answers in (was, parts)))
            for part in parts | was
            if was.get(part) != parts.get(part)
        ]
        ticks = {name: "" for name, box in self.fields.items() if isinstance(box, forms.BooleanField)}
        self.revise(seen=now, **ticks)
        raise Refused(
            "Nothing was sent, because this changed after you opened the page. "
            f"{' '.join(changed)} Check it again below, and then send it."
        )


def _change(part: str, was: str, now: str) -> str:
    if max(len(was), len(now)) > LONGEST_QUOTED:
        return f"{part}: changed."
    return f"{part}: was {was or 'empty'}, and is now {now or 'empty'}."


class ReceivedForm(ActForm[S]):
    """A form for what a party sends online. Staff who record it for them also give the day that it
    arrived."""

    received_on = PastDayField("Day it reached the Village")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field = self.fields.pop("received_on")
        if Role.APPLICANT not in self.roles:
            self.fields["received_on"] = field
