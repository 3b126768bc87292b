"""The kinds of value in plan data, and the base of every part of a plan."""

import math
import re
from decimal import Decimal
from itertools import pairwise
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    StrictBool,
    StringConstraints,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)

# No figure of a real site comes near this, and below it no product of figures can overflow.
LARGEST = 10**12


def _as_typed(value: object) -> Decimal:
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        raise ValueError("Must be a number, with no quotation marks or units.")
    if not isinstance(value, int) and not math.isfinite(value):
        raise ValueError("Must be a finite number.")
    if not -LARGEST <= value <= LARGEST:
        raise ValueError(f"Must be no larger than {LARGEST:,}.")
    # str() gives a float's shortest form, which is the decimal that was typed.
    # Digits that a stored plan could not keep are dropped first.
    is_kept = not isinstance(value, Decimal) or Decimal(str(float(value))) == value
    return Decimal(str(value if is_kept else float(value))) + 0


def _as_json(value: Decimal) -> int | float:
    return int(value) if value == value.to_integral_value() else float(value)


def _whole(value: object) -> int:
    number = _as_typed(value)
    if number != int(number):
        raise ValueError("Must be a whole number.")
    return int(number)


def _printable(text: str) -> str:
    if re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]", text):
        raise ValueError("Must not contain control characters.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _return_period(text: str) -> str:
    if not re.fullmatch(r"[1-9][0-9]{0,3}|(0|[1-9][0-9]{0,3})\.[0-9]{0,2}[1-9]", text):
        raise ValueError('Name a storm by its return period in years alone, such as "2", "10" or "100".')
    return text


def _known_only(storms: Any) -> Any:
    return (
        {storm: value for storm, value in storms.items() if value is not None}
        if isinstance(storms, dict)
        else storms
    )


_DECIMAL = (BeforeValidator(_as_typed), PlainSerializer(_as_json, when_used="json"))
Number = Annotated[Decimal, *_DECIMAL, WithJsonSchema({"type": "number"})]
Amount = Annotated[Decimal, Field(ge=0), *_DECIMAL, WithJsonSchema({"type": "number", "minimum": 0})]
Percent = Annotated[Decimal, Field(ge=0, le=100), *_DECIMAL]
CurveNumber = Annotated[Decimal, Field(ge=1, le=100), *_DECIMAL]
Angle = Annotated[Decimal, Field(gt=0, lt=180), *_DECIMAL]
MoistureCondition = Annotated[int, Field(ge=1, le=3), BeforeValidator(_whole)]
Count = Annotated[int, Field(ge=0), BeforeValidator(_whole)]
Contractions = Annotated[int, Field(ge=0, le=2), BeforeValidator(_whole)]
YesNo = StrictBool
Text = Annotated[
    str, StringConstraints(strict=True, strip_whitespace=True, max_length=20_000), AfterValidator(_printable)
]
Name = Annotated[
    str,
    StringConstraints(strict=True, strip_whitespace=True, min_length=1, max_length=200),
    AfterValidator(_printable),
]
Storm = Annotated[str, AfterValidator(_return_period)]
BY_STORM = (Field(max_length=20), BeforeValidator(_known_only))


def fits_the_type(value: Any, info: ValidationInfo, fields: dict[Any, tuple[str, ...]]) -> Any:
    """Return the value, or raise ValueError if this type of outlet, flow or volume has no such field."""
    kind = info.data.get("type")
    if kind and info.field_name not in fields[kind]:
        raise ValueError(f'The type "{kind.label}" has no such field. Leave it out, or change the type.')
    return value


def rises(values: list[Decimal | None]) -> bool:
    """Return whether each known value is greater than the one before it."""
    return all(low < high for low, high in pairwise(value for value in values if value is not None))


class Part(BaseModel):
    """A field that is absent or null is unknown, unless it has a default."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        fields = cls.model_fields
        return {key: value for key, value in data.items() if value is not None or key not in fields}
