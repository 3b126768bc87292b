"""The questionnaire's answers. They travel in the address, so no account or cookie is needed."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

from django import forms

from casework.editions.history import edition_named, key_on, todays_edition
from casework.editions.links import ShownEdition
from casework.forms import AmountField, radios
from casework.localtime import today
from ordinance.edition import Edition
from standards.findings import figure
from standards.hydrology.timeline import SQ_FT_AN_ACRE
from standards.screening import QUESTIONS, Unanswered, Work, doubt_about, screen

EDITION = "edition"  # among saved answers, the key of their edition. The first edition's is blank or absent
PLAN_ANSWERS_BY_WORK = {
    Work.NEW_HOME: {"site.land_use": "residential", "site.development": "new"},
    Work.HOME_CHANGE: {"site.land_use": "residential"},
    Work.NEW_OTHER: {"site.development": "new"},
}


def question_field(key: str, edition: Edition) -> forms.Field:
    """Return the form field that asks this question."""
    question = QUESTIONS[key]
    if question.choices:
        return radios(
            question.words,
            list(question.options(edition).items()),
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


def read_answers(raw: Mapping[str, Any], edition: Edition) -> dict[str, Any]:
    """Return the answers that are valid and that bear on the outcome, cleaned and in the order asked."""
    answers = {}
    for key in QUESTIONS.keys() & raw.keys():
        with suppress(forms.ValidationError):
            answers[key] = question_field(key, edition).clean(raw[key])
    used: list[str] = []
    with suppress(Unanswered):
        screen(answers, used, edition)
    return {key: answers[key] for key in used}


def unit_doubts(answers: Mapping[str, Any]) -> dict[str, str]:
    """Return a warning for each area that seems to be in the wrong unit, by its question's key."""
    by_key = {key: doubt_about(value, QUESTIONS[key].unit) for key, value in answers.items()}
    return {key: doubt for key, doubt in by_key.items() if doubt}


def as_text(answers: Mapping[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in answers.items()}


def to_save(query: str) -> dict[str, str]:
    """Return the answers in an address as a case keeps them, with the edition under which they were read."""
    answers, key = as_text(read_answers(dict(parse_qsl(query)), todays_edition())), key_on(today())
    return answers | {EDITION: key} if answers and key else answers


def edition_behind(saved: Mapping[str, Any]) -> Edition:
    return edition_named(saved.get(EDITION, ""))


def saved_answers(saved: Mapping[str, Any]) -> dict[str, Any]:
    return read_answers(saved, edition_behind(saved))


def query_of(saved: Mapping[str, Any]) -> str:
    """Return the query that shows saved answers again, with the outcome that they had."""
    return urlencode({**saved, EDITION: ShownEdition(saved.get(EDITION, "")).in_an_address})


def in_words(answers: Mapping[str, Any], edition: Edition) -> list[tuple[str, str, str]]:
    """Return each answer's key, its question, and the answer in words."""
    return [
        (
            key,
            question.words,
            question.options(edition)[value] if question.choices else figure(value, question.unit),
        )
        for key, value in read_answers(answers, edition).items()
        if (question := QUESTIONS[key])
    ]


def plan_answers(saved: Mapping[str, Any]) -> dict[str, Any]:
    """Return what saved answers say about the plan's site, by the paths of the plan's questions."""
    answers = saved_answers(saved)
    disturbed = answers.get("disturbed_acres") or (
        answers.get("disturbed_sf") and round(answers["disturbed_sf"] / SQ_FT_AN_ACRE, 4)
    )
    return PLAN_ANSWERS_BY_WORK.get(answers.get("work", ""), {}) | {
        "site.acres": answers.get("acres"),
        "site.disturbed_acres": disturbed,
    }
