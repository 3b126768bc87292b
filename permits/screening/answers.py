"""The questionnaire's answers. They travel in the address, so no account or cookie is needed."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django import forms

from casework.forms import AmountField, radios
from standards.findings import figure
from standards.hydrology.timeline import SQ_FT_AN_ACRE
from standards.screening import QUESTIONS, Unanswered, Work, doubt_about, screen

FROM_WORK = {
    Work.NEW_HOME: {"site.land_use": "residential", "site.development": "new"},
    Work.HOME_CHANGE: {"site.land_use": "residential"},
    Work.NEW_OTHER: {"site.development": "new"},
}


def field_of(key: str) -> forms.Field:
    asked = QUESTIONS[key]
    if asked.choices:
        return radios(
            asked.words,
            [(each.value, each.label) for each in asked.choices],
            help_text=asked.hint,
            error_messages={"required": "Choose an answer."},
        )
    label = f"{asked.words} Answer in {'square feet' if asked.unit == 'sq ft' else asked.unit}."
    least = {} if key == "acres" else {"min_value": 0}
    return AmountField(
        label,
        places=4,
        unit=asked.unit,
        help_text=asked.hint,
        max_value=100_000 if asked.unit == "acres" else 10**9,
        **least,
    )


def read_answers(given: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are valid and that mattered, in the order asked."""
    answers = {}
    for key in QUESTIONS.keys() & given.keys():
        with suppress(forms.ValidationError):
            answers[key] = field_of(key).clean(given[key])
    used: list[str] = []
    with suppress(Unanswered):
        screen(answers, used)
    return {key: answers[key] for key in used}


def doubts(answers: Mapping[str, Any]) -> dict[str, str]:
    """About each area that seems to be in the wrong unit."""
    found = {key: doubt_about(value, QUESTIONS[key].unit) for key, value in answers.items()}
    return {key: doubt for key, doubt in found.items() if doubt}


def as_text(answers: Mapping[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in answers.items()}


def in_words(answers: Mapping[str, Any]) -> list[tuple[str, str, str]]:
    """Each answer's key, question and answer."""
    return [
        (key, asked.words, asked.choices(value).label if asked.choices else figure(value, asked.unit))
        for key, value in read_answers(answers).items()
        if (asked := QUESTIONS[key])
    ]


def plan_answers(given: Mapping[str, Any]) -> dict[str, Any]:
    """What they say about the plan's site, by the paths of its questions."""
    answers = read_answers(given)
    disturbed = answers.get("disturbed_acres") or (
        answers.get("disturbed_sf") and round(answers["disturbed_sf"] / SQ_FT_AN_ACRE, 4)
    )
    return FROM_WORK.get(answers.get("work", ""), {}) | {
        "site.acres": answers.get("acres"),
        "site.disturbed_acres": disturbed,
    }
