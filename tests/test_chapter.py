"""Checks that docs/chapter.md names real code and tests. It reads the source as text, with no database."""

import ast
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
HEADER = "| Paragraph |"
NAMED = re.compile(r"`([^`]+)`")
REASON = re.compile(r"No software: \w")


def rows_of(page):
    """Yield every row under a paragraph table's header, so that a malformed one is not skipped."""
    for block in page.split("\n\n"):
        if block.startswith(HEADER):
            for line in block.splitlines()[2:]:
                yield [cell.strip() for cell in line.removeprefix("|").removesuffix("|").split("|")]


@cache
def names_in(path):
    """Return a module's functions and classes, and each entry of its dictionaries as NAME[key]."""
    names = set()
    for node in ast.parse((ROOT / path).read_text(encoding="utf-8")).body:
        match node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Dict(keys=keys)):
                names |= {f"{name}[{key.value}]" for key in keys if isinstance(key, ast.Constant)}
    return names


def exists(reference):
    path, _, name = reference.partition("::")
    return path.endswith(".py") and (ROOT / path).is_file() and name in names_in(path)


def is_test(reference):
    return bool(re.fullmatch(r"tests/(\w+/)*test_\w+\.py::test_\w+", reference))


def faults(page, paragraphs):
    """Yield what is wrong with the page's rows, and each paragraph that has none or several."""
    covered = Counter()
    for row in rows_of(page):
        if len(row) != 5:
            yield f"{row[0]}: the row does not have five cells"
            continue
        cited, _, code, tests, note = row
        covered.update(f"15-8-{paragraph}" for paragraph in cited.split(", "))
        code, tests = NAMED.findall(code), NAMED.findall(tests)
        named = [*code, *tests, *(name for name in NAMED.findall(note) if ".py" in name)]
        yield from (f"{cited}: {name} does not exist" for name in named if not exists(name))
        yield from (f"{cited}: {name} is not a test" for name in tests if not is_test(name))
        if not (tests or REASON.match(note)):
            yield f"{cited}: neither a test nor a reason"
        if tests and not code:
            yield f"{cited}: a test, but no code"
    yield from (f"{paragraph} has no row" for paragraph in paragraphs if paragraph not in covered)
    yield from (f"{paragraph} is not a paragraph" for paragraph in covered if paragraph not in paragraphs)
    yield from (f"{paragraph} has more than one row" for paragraph, rows in covered.items() if rows > 1)


def test_every_paragraph_has_one_honest_row():
    paragraphs = (ROOT / "tests/data/paragraphs.txt").read_text(encoding="utf-8").split()
    assert list(faults((ROOT / "docs/chapter.md").read_text(encoding="utf-8"), paragraphs)) == []


CODE, TEST = "tests/test_chapter.py::faults", "tests/test_chapter.py::test_every_paragraph_has_one_honest_row"
HONEST = f"| 12 | The fee | `{CODE}` | `{TEST}` | |"
NO_ENTRY = "permits/review/checklist.py::CLAUSES[gone]"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (HONEST, []),
        ("| 12 | The fee | | | No software: it only permits |", []),
        ("", ["15-8-12 has no row"]),
        (f"{HONEST}\n{HONEST}", ["15-8-12 has more than one row"]),
        (HONEST.replace("12", "12, 12(z)"), ["15-8-12(z) is not a paragraph"]),
        (HONEST.replace(CODE, "gone.py::faults"), ["12: gone.py::faults does not exist"]),
        (HONEST.replace(CODE, f"{CODE}_gone"), [f"12: {CODE}_gone does not exist"]),
        (HONEST.replace(CODE, NO_ENTRY), [f"12: {NO_ENTRY} does not exist"]),
        (HONEST.replace(TEST, f"{TEST}_gone"), [f"12: {TEST}_gone does not exist"]),
        (HONEST.replace(TEST, CODE), [f"12: {CODE} is not a test"]),
        (f"| 12 | The fee | `{CODE}` | | It works |", ["12: neither a test nor a reason"]),
        ("| 12 | The fee | | | No software: |", ["12: neither a test nor a reason"]),
        (f"| 12 | The fee | | `{TEST}` | |", ["12: a test, but no code"]),
        ("| 12 | The fee |", ["12: the row does not have five cells", "15-8-12 has no row"]),
    ],
)
def test_a_dishonest_row_is_caught(rows, expected):
    assert list(faults(f"{HEADER}\n|---|\n{rows}", ["15-8-12"])) == expected
