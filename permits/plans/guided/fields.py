"""A question of plan data as a form field."""

from decimal import Decimal
from typing import Any

from django import forms

from casework.forms import ProseField
from standards.questions.answers import Unreadable, read_answer
from standards.questions.base import AnswerKind, Question

MOST_RADIOS = 6


class TypedField(forms.CharField):
    def __init__(self, question: Question, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.question = question

    def prepare_value(self, value: Any) -> Any:
        return f"{Decimal(str(value)):f}" if isinstance(value, float) else value

    def clean(self, value: Any) -> Any:
        try:
            return read_answer(self.question, super().clean(value))
        except Unreadable as error:
            raise forms.ValidationError(str(error)) from None


def field_for(question: Question, *, in_row: bool, receivers: list[str]) -> forms.Field:
    """Return the form field for a question. In a table's row, choices are drop-down lists, to save room."""
    common: dict[str, Any] = {"label": question.heading, "help_text": question.hint, "required": False}
    choices: list[tuple[Any, str]] = [(choice.value, choice.label) for choice in question.choices or ()]
    if question.kind is AnswerKind.SEVERAL:
        return forms.TypedMultipleChoiceField(
            choices=choices, widget=forms.CheckboxSelectMultiple, empty_value=None, **common
        )
    if question.kind is AnswerKind.PROSE:
        return ProseField(rows=3, **common)
    if question.kind is AnswerKind.YES_NO:
        choices, common["coerce"] = [(True, "Yes"), (False, "No")], lambda answer: answer == "True"
    elif question.path == "drains_to":
        choices, in_row = [(name, name) for name in receivers], True
        common["help_text"] = (
            question.hint or "A discharge point, practice, pipe or junction that you have already entered."
        )
    elif question.kind is not AnswerKind.ONE:
        attributes = {} if question.kind is AnswerKind.TEXT else {"inputmode": "decimal"}
        return TypedField(question, widget=forms.TextInput(attributes), **common)
    if in_row or not 1 < len(choices) <= MOST_RADIOS:
        return forms.TypedChoiceField(choices=[("", "Choose"), *choices], empty_value=None, **common)
    return forms.TypedChoiceField(choices=choices, widget=forms.RadioSelect, empty_value=None, **common)
