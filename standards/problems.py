"""Why plan data was refused."""

from pathlib import Path
from typing import IO, NamedTuple


class Problem(NamedTuple):
    path: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class PlanRefused(Exception):
    def __init__(self, *problems: Problem) -> None:
        super().__init__("; ".join(map(str, problems[:20])))
        self.problems = problems


def refusal(message: str) -> PlanRefused:
    """Return the exception that refuses a whole file."""
    return PlanRefused(Problem("", message))


def open_or_refuse(path: Path) -> IO[bytes]:
    """Open a file to read its bytes, or raise PlanRefused."""
    try:
        return path.open("rb")
    except OSError as error:
        raise refusal(f"The file cannot be read: {error.strerror}.") from None
