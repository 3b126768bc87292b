"""A number as Excel shows it, for a cell that stands for a name: 7 in the format `"SW-"000` is SW-007."""

import re
from decimal import ROUND_HALF_UP, Decimal

PIECE = re.compile(r'"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].|(.)')
DIGITS = ("0", "#", "?")


def _pieces(number_format: str) -> list[tuple[str, bool]]:
    """Split the format for positive numbers into pieces, code with whether it is shown as it stands."""
    pieces = []
    for quoted, escaped, bare in PIECE.findall(number_format):
        if bare == ";":
            break
        pieces.append((quoted or escaped or bare, not bare or bare not in "0#?.,"))
    return pieces


def _filled(pieces: list[tuple[str, bool]], digits: str) -> str:
    """Fill the format's places with digits. Each takes the next one, and the last takes all that are left."""
    places = [at for at, (text, literal) in enumerate(pieces) if not literal and text in DIGITS]
    texts = [text if literal else "" for text, literal in pieces]
    for count, at in enumerate(places):
        taken = digits[count:] if at == places[-1] else digits[count : count + 1]
        texts[at] = taken or ("0" if pieces[at][0] == "0" else "")
    return "".join(texts)


def as_shown(number: Decimal, number_format: str) -> str:
    """Return a number in an Excel format, or as plain digits if it is negative or the format is unusual."""
    pieces = _pieces(number_format)
    codes = "".join(text for text, literal in pieces if not literal)
    is_plain = not re.search(r"(?i)e[+-]|%|\?/|general", re.sub(r'"[^"]*"|\\.', "", number_format))
    if not (is_plain and number >= 0 and set(codes) & set(DIGITS)):
        return f"{number:f}"
    point = pieces.index((".", False)) if "." in codes else len(pieces)
    places = sum(code in DIGITS for code in codes.partition(".")[2])
    rounded = f"{number.scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places):.{places}f}"
    whole, _, fraction = rounded.partition(".")
    whole = f"{int(whole):,}" if "," in codes else whole
    backward = [(text[::-1], literal) for text, literal in reversed(pieces[:point])]
    before = _filled(backward, whole.lstrip("0")[::-1])[::-1]
    return before + "." * ("." in codes) + _filled(pieces[point + 1 :], fraction.rstrip("0"))
