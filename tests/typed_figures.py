"""Finding the first edition's numbers where they are typed: in a sentence, a constant or a comparison."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from ordinance.edition import FIGURES


class Signs(NamedTuple):
    """How one unit shows itself."""

    in_a_sentence: str  # a pattern, with # for the number
    in_a_name: str  # a pattern for a word of a name, such as the "ft" of `distance_ft`


SIGNS = {
    "business days": Signs(r"#(th)?[- ](business|working)[- ]days?", "business"),
    "days": Signs(r"#(th)?[- ](calendar[- ])?days?", "period|term|valid|expir(y|es)|cease|comply|log"),
    "hours": Signs(r"#[- ]hours?", "h|hours?"),
    "dollars": Signs(r"\$#(\.00)?|# dollars", "fee|forfeitures?|dollars|fine"),
    "percent": Signs(r"# ?(%(?!})|percent)", "pct|percent|reduction|fines"),
    "acres": Signs(r"#[- ]acres?", "acres?"),
    "square feet": Signs(r"#[- ](square|sq\.?)[- ](feet|foot|ft)", "sf"),
    "feet": Signs(r"#[- ](feet|foot|ft)", "ft|feet|setbacks?|separation"),
    "inches": Signs(r"#[- ](inch(es)?|in\b(?! ?/))", "inch(es)?|rain(fall)?"),
    "curve number": Signs(r"CN #", "cn|cropland"),
    "moisture condition": Signs(r"AMC[- ]#", "amc|moisture"),
    "storm": Signs(r"#-(year|yr)", "storms?"),
}
SPELLED = {
    **{"0.5": "half an", "1": "one", "2": "two", "3": "three", "5": "five", "7": "week", "10": "ten"},
    **{"24": "twenty-four", "30": "thirty", "40": "forty", "50": "fifty", "80": "eighty", "90": "ninety"},
}
DATES = {figure.first for figure in FIGURES.values() if figure.unit == "date"}


def _numbers_by_unit() -> dict[str, set[Decimal]]:
    numbers = defaultdict(set)
    for figure in FIGURES.values():
        if figure.unit == "storms":
            numbers["storm"] |= {Decimal(storm.years) for storm in figure.first}
        elif figure.unit != "date":
            numbers[figure.unit].add(Decimal(getattr(figure.first, "length", figure.first)))
    return numbers


NUMBERS = _numbers_by_unit()


@cache
def _ways(number: Decimal) -> set[str]:
    return {f"{number:,}", str(number), SPELLED.get(str(number), str(number))}


def _sentence(unit: str, number: Decimal) -> re.Pattern[str]:
    typed = rf"(?<![\w.,])(?:{'|'.join(map(re.escape, _ways(number)))})(?![.,]?\d)"
    return re.compile(f"(?:{SIGNS[unit].in_a_sentence.replace('#', typed)})(?![a-z])", re.I)


SENTENCES = {(unit, number): _sentence(unit, number) for unit in NUMBERS for number in NUMBERS[unit]}
# Seven days is the life of much else, and the Chapter itself says it another way.
SENTENCES["days", Decimal(7)] = re.compile(r"once (a|each|every) week|inspect[^.|]* every (7|seven) days")


def in_text(text: str) -> Iterator[str]:
    """Yield each figure that prose names, such as "90 business days"."""
    text = " ".join(text.lower().split())
    for (unit, number), pattern in SENTENCES.items():
        if any(way in text for way in _ways(number)) and pattern.search(text):
            yield f"{number} {unit}"
    for day in DATES:
        ways = (f"{day:%B} {day.day}, {day.year}", day.isoformat(), f"{day.month}/{day.day}/{day:%y}")
        if any(way.lower() in text for way in ways):
            yield day.isoformat()


def _as_figures(literals: list[str], names: list[str]) -> Iterator[str]:
    """Yield each literal that is a figure in a unit that the names beside it speak of."""
    words = [word.lower() for name in names for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]
    for unit, signs in SIGNS.items():
        if any(re.fullmatch(signs.in_a_name, word) for word in words) and not (
            unit == "days" and "business" in words
        ):
            for number in map(Decimal, literals):
                is_a_share = unit == "percent" and number < 1
                if (figure := number * 100 if is_a_share else number) in NUMBERS[unit]:
                    yield f"{figure.normalize():f} {unit}"


def _literals(node: ast.AST) -> Iterator[str]:
    """Yield the numbers that an expression is made of: alone, in a collection, as a Decimal or as days."""
    match node:
        case ast.Constant(value=int() | float() | str() as value) if re.fullmatch(r"\d+(\.\d+)?", str(value)):
            yield str(value)
        case ast.Call(func=ast.Name(id="Decimal"), args=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts):
            for part in parts:
                yield from _literals(part)
        case ast.Call(func=ast.Name(id="timedelta"), keywords=[ast.keyword(arg="days", value=days)]):
            yield from _literals(days)
        case (
            ast.BinOp(left=days, op=ast.Mult(), right=ast.Name(id="DAY"))
            | ast.BinOp(op=ast.Add(), right=days)
        ):
            yield from _literals(days)
        case ast.Dict() | ast.Set():
            for part in ast.iter_child_nodes(node):
                yield from _literals(part)


def _names(*nodes: ast.AST) -> list[str]:
    return [
        node.id if isinstance(node, ast.Name) else node.attr
        for root in nodes
        for node in ast.walk(root)
        if isinstance(node, ast.Name | ast.Attribute)
    ]


def in_python(source: str) -> Iterator[str]:
    """Yield each figure in a module's strings, constants, comparisons and periods."""
    strings = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Constant(value=str() as text):
                strings.append(text)
            case (
                ast.Assign(targets=[name, *_], value=value)
                | ast.AnnAssign(target=name, value=ast.expr() as value)
            ):
                if literals := list(_literals(value)):
                    yield from _as_figures(literals, _names(name, value))
            case ast.Compare(left=left, comparators=others):
                if literals := [number for side in (left, *others) for number in _literals(side)]:
                    yield from _as_figures(literals, _names(node))
            case ast.keyword(arg=str() as name, value=value):
                if literals := list(_literals(value)):
                    yield from _as_figures(literals, [name])
            case ast.Call(func=ast.Name(id="Period"), args=[length, *_]):
                kind = "business" if ast.unparse(node).endswith("True)") else "period"
                yield from _as_figures(list(_literals(length)), [kind])
            case ast.Call(func=ast.Name(id="date"), args=parts):
                typed = [int(float(number)) for part in parts for number in _literals(part)]
                yield from (day.isoformat() for day in DATES if typed == [day.year, day.month, day.day])
    yield from in_text(" | ".join(strings))


def in_markup(source: str) -> Iterator[str]:
    """Yield each figure in a template or a script: in its words, or set to or compared with a name."""
    yield from in_text(source)
    for name, number in re.findall(r"(\w+) (?:[<>]=?|[=!]={0,2}) (\d+(?:\.\d+)?)\b", source):
        yield from _as_figures([number], [name])
