"""Two people's edits of one page, joined box by box. Only a box that both changed, differently, is a
conflict."""

import json
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

Answers = dict[str, list[str]]  # as a browser sends them. An empty box is left out


def _tidy(values: Any) -> list[str]:
    texts = (str(value).replace("\r\n", "\n").strip() for value in values if value is not None)
    return sorted(filter(None, texts))


def shown_in(box: forms.BoundField) -> list[str]:
    """Return what a browser would send for this field if nobody touched it."""
    if box.widget_type == "checkbox":
        return ["on"] if box.value() else []
    shown = box.field.widget.format_value(box.value())
    return _tidy(shown if isinstance(shown, list) else [shown])


def sent_in(data: QueryDict) -> Answers:
    return {name: _tidy(values) for name, values in data.lists() if _tidy(values)}


def as_text(answers: Answers) -> str:
    """Encode answers for a hidden field, with no character that a page must escape."""
    return urlsafe_base64_encode(json.dumps(answers, sort_keys=True).encode())


def from_text(text: str) -> Answers:
    """Decode what `as_text` made. Anything else gives no answers, and then every difference is asked
    about."""
    try:
        return {name: _tidy(values) for name, values in json.loads(urlsafe_base64_decode(text)).items()}
    except (ValueError, AttributeError, TypeError, RecursionError):
        return {}


@dataclass
class Merge:
    """The outcome of joining two people's answers."""

    answers: Answers = field(default_factory=dict)
    taken: list[str] = field(default_factory=list)  # the boxes that now hold the other person's answer
    clashes: Answers = field(default_factory=dict)  # the other person's answer, where ours stays in the box
    doubts: dict[str, str] = field(default_factory=dict)  # anything else to ask, by the box to ask it at

    def join(self, before: Answers, ours: Answers, theirs: Answers, prefix: str = "") -> None:
        """Take each answer from whoever changed it, and note those that both changed."""
        for name in ours | theirs:
            was, our, their = (answers.get(name, []) for answers in (before, ours, theirs))
            self.answers[prefix + name] = their if our == was else our
            if their in (was, our):
                continue
            if our == was:
                self.taken.append(prefix + name)
            else:
                self.clashes[prefix + name] = their

    def keep_ours(self, ours: Answers, theirs: Answers, prefix: str = "") -> None:
        """Take none of their answers, and ask about each that differs from ours."""
        for name in ours | theirs:
            self.answers[prefix + name] = ours.get(name, [])
            if ours.get(name) != theirs.get(name):
                self.clashes[prefix + name] = theirs.get(name, [])
