"""A report's lines, and the reading of a row so that whatever was not understood is left over."""

import re
from decimal import Decimal
from functools import cache

NUMBER = r"-?\d[\d,]{0,14}(?:\.\d{1,9})?"
TOKENS = {"{x}": f"({NUMBER})", "'": "['’′](?!['′])", '"': "(?:\"|”|′′|'')", "=": " ?= ?", "~": " ?"}
TAKEN = "\0"
MOST_QUOTED = 400
# Words that hold one of these are no typed name.
SETTING = re.compile(r"=|w/|\bx ?\d|\d['’′]|\bover .*area|\b(above|below|from) \d", re.I)


def decimal(text: str) -> Decimal:
    return Decimal(text.replace(",", ""))


@cache
def report_pattern(words: str) -> re.Pattern[str]:
    """Compile a pattern as a report prints it. `{x}` is a number, and `~` a space that a PDF may lose."""
    return re.compile(re.sub(r"""\{x\}|(?<!\(\?)=|['"~]""", lambda token: TOKENS[token[0]], words), re.I)


class Line(str):
    """A line of a report, which knows its page."""

    page = 1

    @classmethod
    def on(cls, page: int, text: str) -> "Line":
        line = cls(text)
        line.page = page
        return line


def page_of(line: str) -> str:
    """Return such as " on page 4" for a line that knows its page, or else ""."""
    return f" on page {line.page}" if isinstance(line, Line) else ""


def quoted(line: str, words: str = "") -> str:
    """Quote a line, or some words of it, with its page."""
    words = words or line
    return f'"{words[:MOST_QUOTED]}{"…" if len(words) > MOST_QUOTED else ""}"{page_of(line)}'


class Row:
    """A row of a table of volumes or outlets, which may wrap anywhere. Each part is taken as it is read."""

    def __init__(self, first: str, words: str) -> None:
        self.lines, self.words, self.typed_name = [first], words, ""

    def add(self, line: str) -> None:
        self.lines.append(line)
        self.words = f"{self.words} {line}".lstrip()

    def has(self, words: str) -> bool:
        return bool(report_pattern(words).search(self.words))

    def take(self, words: str) -> re.Match[str] | None:
        """Find a pattern in the row's words, and mark that part as read."""
        if match := report_pattern(words).search(self.words):
            self.words = f"{self.words[: match.start()]}{TAKEN}{self.words[match.end() :]}"
        return match

    def figures(self, words: str, *names: str) -> dict[str, Decimal]:
        """Take a pattern, and return its numbers under these names."""
        match = self.take(words)
        if match is None:
            return {}
        return {name: decimal(text) for name, text in zip(names, match.groups(), strict=True) if text}

    def take_name(self, usual: str) -> str:
        """Take and return the kind's usual name, or the one typed in its place, which stands before any
        setting."""
        if match := self.take(usual):
            return match[0]
        before, _, after = self.words.partition(TAKEN)
        name = (before.strip() or after.partition(TAKEN)[0]).strip()
        if SETTING.search(name):
            return ""
        self.words, self.typed_name = self.words.replace(name, "", 1), name
        return name

    def left_over(self) -> list[str]:
        """Return each part of the row that nothing has read, quoted."""
        pieces = filter(None, (piece.strip(" ,") for piece in self.words.split(TAKEN)))
        return [
            quoted(next((line for line in self.lines if piece[:12] in line), self.lines[0]), piece)
            for piece in pieces
        ]
