"""The sections of a HydroCAD project file. Each value is taken as it is read, so the rest can be listed."""

import re
from decimal import Decimal

from standards.questions.answers import tidy

PLAIN_NUMBER = re.compile(r"-?(\d{1,12}\.?\d{0,30}|\.\d{1,30})(e-\d{1,3})?", re.I)


class Section:
    """One [SECTION] of a project file. Reading a value takes it out, so what is left was not understood."""

    def __init__(self, name: str, line: int) -> None:
        self.name, self.line = name, line
        self.values: dict[str, list[tuple[int, str]]] = {}  # with their lines. A key may repeat
        self.parts: list[Section] = []  # of a node

    def all(self, key: str) -> list[str]:
        """Take every value of a key."""
        return [value for _, value in self.values.pop(key, [])]

    def text(self, key: str) -> str:
        """Remove and return a key's first value. Any other value is left, so that it is listed as not
        read."""
        values = self.values.get(key)
        return values.pop(0)[1] if values else ""

    def number(self, key: str, times: Decimal | int = 1) -> Decimal | None:
        """Take a key's value as a number, multiplied by `times`.

        One that is no plain number stays, to be listed.
        """
        values = self.values.get(key, [])
        if len(values) != 1 or not PLAIN_NUMBER.fullmatch(values[0][1]):
            return None
        return Decimal(f"{float(Decimal(self.text(key)) * times):.8g}")

    def numbers(self, **keys: str) -> dict[str, Decimal]:
        """Take several numbers, and return those that are given under these names."""
        numbers = {name: self.number(key) for name, key in keys.items()}
        return {name: value for name, value in numbers.items() if value is not None}

    def several(self, key: str) -> list[Decimal]:
        """Take a key's value as a row of numbers. One that holds anything else stays, to be listed."""
        values = self.values.get(key, [])
        if len(values) != 1 or not all(map(PLAIN_NUMBER.fullmatch, values[0][1].split())):
            return []
        return [Decimal(f"{float(word):.8g}") for word in self.text(key).split()]

    def forget(self, *keys: str) -> None:
        for key in keys:
            self.all(key)

    def left_over(self) -> list[str]:
        """Return each value that nothing has taken, quoted with its line."""
        return [
            f'"{key[:60]}{key and "="}{value[:120]}" on line {line}'
            for key, values in self.values.items()
            for line, value in values
        ]


def sections_in(text: str) -> list[Section]:
    """Split a project file into its sections. A node owns the sections up to the next node or event."""
    sections: list[Section] = []
    section = Section("", 0)
    for number, line in enumerate(map(tidy, text.splitlines()), 1):
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            section = Section(heading[1].upper(), number)
            is_owned = sections and sections[-1].name == "NODE" and section.name not in ("NODE", "EVENT")
            (sections[-1].parts if is_owned else sections).append(section)
        elif line:
            key, value = line.split("=", 1) if "=" in line else ("", line)
            section.values.setdefault(key.strip(), []).append((number, value.strip()))
    return sections
