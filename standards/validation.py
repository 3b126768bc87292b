"""The one door by which data becomes a plan."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from standards.connections import connection_problems
from standards.plan import FORMAT, Plan
from standards.problems import PlanRefused, Problem
from standards.storage import misfits

MOST_ROWS = {
    "subcatchments": 2000,
    "ponds": 500,
    "junctions": 2000,
    "discharge_points": 500,
    "infiltration_devices": 500,
    "protective_areas": 500,
    "off_site_facilities": 500,
}
MESSAGES = {
    "extra_forbidden": "There is no such field. Check its spelling.",
    "missing": "This field is required.",
    "enum": "Must be one of: {expected}.",
    "literal_error": "Must be {expected}.",
    "greater_than_equal": "Must be at least {ge}.",
    "greater_than": "Must be more than {gt}.",
    "less_than_equal": "Must be at most {le}.",
    "less_than": "Must be less than {lt}.",
    "bool_type": "Must be true or false, with no quotation marks.",
    "string_type": "Must be text in quotation marks.",
    "string_too_short": "Must not be blank.",
    "string_too_long": "Must be at most {max_length} characters.",
    "too_long": "Must have at most {max_length} entries.",
    "list_type": "Must be a list in square brackets.",
    "dict_type": "Must be a group of fields in curly brackets.",
    "model_type": "Must be a group of fields in curly brackets.",
    "value_error": "{error}",
}


def validate_plan(data: Any) -> Plan:
    """Return the plan, or raise PlanRefused with every problem that the data has."""
    if not isinstance(data, dict):
        raise PlanRefused(Problem("", f'Plan data starts with {{"format": "{FORMAT}", and this does not.'))
    for key, most in MOST_ROWS.items():
        if isinstance(rows := data.get(key), list) and len(rows) > most:
            raise PlanRefused(Problem(key, f"A plan may have at most {most:,}. This one has {len(rows):,}."))
    problems = connection_problems(data)
    try:
        plan = Plan.model_validate(data)
    except ValidationError as refusal:
        raise PlanRefused(*map(_problem, refusal.errors(include_url=False)), *problems) from None
    if not problems:
        problems = [
            Problem(f"ponds.{at}.volumes.{index}.inside", message)
            for at, pond in enumerate(plan.ponds or [])
            for index, message in misfits(pond.volumes or [])
        ]
    if problems:
        raise PlanRefused(*problems)
    return plan


def _problem(error: ErrorDetails) -> Problem:
    path = ".".join(str(step) for step in error["loc"] if step != "[key]")
    template = MESSAGES.get(error["type"])
    return Problem(path, template.format(**error.get("ctx", {})) if template else error["msg"])
