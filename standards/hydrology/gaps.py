"""Why a part of a plan cannot be computed."""

from decimal import Decimal
from typing import TypeVar

Value = TypeVar("Value")


class CannotCompute(Exception):
    """The figures are given, and lie outside what the method covers."""


class Unknown(CannotCompute):
    """The plan does not state a figure that the method needs."""

    def __init__(self, what: str) -> None:
        super().__init__(f"State {what}.")


def known(value: Value | None, what: str) -> Value:
    """Return the value, or raise Unknown to ask for `what`."""
    if value is None:
        raise Unknown(what)
    return value


def number(value: Decimal | None, what: str) -> float:
    """Return the value as a float, or raise Unknown to ask for `what`."""
    return float(known(value, what))


def given_or(value: Decimal | None, usual: float) -> float:
    return usual if value is None else float(value)


def positive(value: Decimal | None, what: str) -> float:
    """Return the value as a float, or raise CannotCompute if it is unknown or zero."""
    if (amount := number(value, what)) < 1e-9:
        raise CannotCompute(f"Water would never arrive, because {what} is zero.")
    return amount
