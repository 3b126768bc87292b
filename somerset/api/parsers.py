"""Parsing a JSON body, within the limits of a plan file."""

import json
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

from standards.importers.plan_file import read_json
from standards.problems import PlanRefused


class BoundedJSONParser(BaseParser):
    """Reads a JSON object within the limits of a plan file.

    It is no `JSONParser`, for which the framework would first read the body under a limit of its own."""

    media_type = "application/json"

    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None) -> Any:
        try:
            data = read_json(stream)
            json.dumps(data, ensure_ascii=False).encode()
        except PlanRefused as refusal:
            raise ParseError(str(refusal).replace("The file", "The request")) from None
        except (UnicodeEncodeError, RecursionError):
            raise ParseError("The request holds broken text, or is nested too deeply.") from None
        if not isinstance(data, dict):
            raise ParseError("Send a JSON object.")
        return data
