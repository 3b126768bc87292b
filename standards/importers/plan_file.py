"""Plan data saved as JSON."""

import json
from collections import Counter
from typing import IO, Any

from standards.plan import Plan
from standards.problems import refusal
from standards.validation import validate_plan

MOST_BYTES = 5 * 1024 * 1024


def read_plan_file(file: IO[bytes]) -> Plan:
    return validate_plan(read_json(file))


def read_json(file: IO[bytes]) -> Any:
    """Parse an uploaded JSON file, and refuse in plain words one that is too large or is malformed."""
    content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise refusal("The file is larger than 5 MB, the limit for plan data.")
    if not content.strip():
        raise refusal("The file is empty.")
    try:
        return json.loads(content, object_pairs_hook=_each_field_once)
    except json.JSONDecodeError as error:
        raise refusal(
            f"The file is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except UnicodeDecodeError:
        raise refusal("The file is not UTF-8 text. Save the plan data as JSON in UTF-8.") from None
    except RecursionError:
        raise refusal("The file is nested too deeply to be plan data.") from None
    except ValueError:
        raise refusal("The file holds a number with too many digits.") from None


def _each_field_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise refusal(f'The field "{name}" is given twice in one group. Keep one.')
    return fields
