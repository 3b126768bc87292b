"""The questionnaire's answers. They travel in the address, so no account or cookie is needed."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django import forms

from casework.forms import AmountField, radios
from standards.findings import figure
from standards.hydrology.timeline import SQ_FT_AN_ACRE
from standards.screening import QUESTIONS, Unanswered, Work, doubt_about, screen

PLAN_ANSWERS_BY_WORK = {
    Work.NEW_HOME: {"site.land_use": "residential", "site.development": "new"},
    Work.HOME_CHANGE: {"site.land_use": "residential"},
    Work.NEW_OTHER: {"site.development": "new"},
}


def question_field(key: str) -> forms.Field:
    """Return the form field that asks this question."""
    question = QUESTIONS[key]
    if question.choices:
        return radios(
            question.words,
            [(choice.value, choice.label) for choice in question.choices],
            help_text=question.hint,
            error_messages={"required": "Choose an answer."},
        )
    label = f"{question.words} Answer in {'square feet' if question.unit == 'sq ft' else question.unit}."
    least = {} if key == "acres" else {"min_value": 0}
    return AmountField(
        label,
        places=4,
        unit=question.unit,
        help_text=question.hint,
        max_value=100_000 if question.unit == "acres" else 10**9,
        **least,
    )


def read_answers(raw: Mapping[str, Any]) -> dict[str, Any]:
    """Return the answers that are valid and that bear on the outcome, cleaned and in the order asked."""
    answers = {}
    for key in QUESTIONS.keys() & raw.keys():
        with suppress(forms.ValidationError):
            answers[key] = question_field(key).clean(raw[key])
    used: list[str] = []
    with suppress(Unanswered):
        screen(answers, used)
    return {key: answers[key] for key in used}


def unit_doubts(answers: Mapping[str, Any]) -> dict[str, str]:
    """Return a warning for each area that seems to be in the wrong unit, by its question's key."""
    by_key = {key: doubt_about(value, QUESTIONS[key].unit) for key, value in answers.items()}
    return {key: doubt for key, doubt in by_key.items() if doubt}


def as_text(answers: Mapping[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in answers.items()}


def in_words(answers: Mapping[str, Any]) -> list[tuple[str, str, str]]:
    """Return each answer's key, its question, and the answer in words."""
    return [
        (
            key,
            question.words,
            question.choices(value).label if question.choices else figure(value, question.unit),
        )
        for key, value in read_answers(answers).items()
        if (question := QUESTIONS[key])
    ]


def plan_answers(raw: Mapping[str, Any]) -> dict[str, Any]:
    """Return what the answers say about the plan's site, by the paths of the plan's questions."""
    answers = read_answers(raw)
    disturbed = answers.get("disturbed_acres") or (
        answers.get("disturbed_sf") and round(answers["disturbed_sf"] / SQ_FT_AN_ACRE, 4)
    )
    return PLAN_ANSWERS_BY_WORK.get(answers.get("work", ""), {}) | {
        "site.acres": answers.get("acres"),
        "site.disturbed_acres": disturbed,
    }
