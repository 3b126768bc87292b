"""Units as people write them, after a figure or in a heading."""

import re
from collections.abc import Iterator
from decimal import Context, Decimal
from unicodedata import normalize

# Each unit under the portal's name for it, and then its other spellings, without spaces or punctuation.
SPELLINGS = {
    "acres": "ac acre",
    "sq ft": "sf ft2 squarefeet squarefoot sqfeet",
    "sq yd": "sy yd2 squareyards",
    "acre-ft": "af acft acrefeet acrefoot",
    "cu ft": "cf ft3 cubicfeet",
    "cu yd": "cy yd3 cubicyards",
    "ft": "feet foot lf linft linearft linearfeet linealft linealfeet",
    "in": "inch inches",
    "in/h": "inhr inhour inperhr inperhour incheshr incheshour inchesperhour iph",
    "min": "mins minute minutes",
    "hours": "h hr hrs hour",
    "years": "year yr yrs",
    "cfs": "ft3s ft3sec cufts cuftsec cubicfeetpersecond",
    "lb a year": "lb lbs lbyr lbsyr lbyear lbsyear",
    "degrees": "deg",
    "ft/ft": "ftperft feetfoot feetperfoot decimal",
    "%": "percent pct ft100ft",
}
# These are known only so that they can be refused by name.
NOT_READ = (
    "mm cm m km meters metres ha hectares m2 sqm m3 cms m3s lps mmh mmhr kg kgyr "
    "gpm mgd gal gallons sec seconds days mi miles sqmi inft permille"
)
# A unit's size, in the smallest unit of its kind.
SIZES = (
    {"sq ft": 1, "sq yd": 9, "acres": 43_560},
    {"cu ft": 1, "cu yd": 27, "acre-ft": 43_560},
    {"in": 1, "ft": 12},
    {"min": 1, "hours": 60},
    {"%": 1, "ft/ft": 100},
)
SIGNS = {"''": "in", '"': "in", "'": "ft", "%": "percent", "‰": "permille", "°": "deg"}
STRAIGHT_QUOTES = str.maketrans("‘’′“”", "'''\"\"")
CONVERTED = Context(prec=10)  # more digits than any drawing has


def words_of(text: object) -> list[str]:
    """Return its words and numbers in lower case, with each sign that stands for a unit spelled out."""
    spelled = normalize("NFKC", str(text)).casefold().translate(STRAIGHT_QUOTES)
    spelled = re.sub(r"""(["'])([a-z]+)\1""", r" \2 ", spelled)  # as in Manning's "n"
    spelled = re.sub(r"(?<=[a-z])'(?=[a-z])", "", spelled)
    for sign, word in SIGNS.items():
        spelled = spelled.replace(sign, f" {word} ")
    return re.findall(r"[^\W\d_]+|\d+", spelled)


def key_of(text: object) -> str:
    """Return what two headings are compared by. Unlike punctuation, a unit's sign counts."""
    return "".join(words_of(text))


UNITS = {word: word for word in NOT_READ.split()} | {
    key_of(spelling): unit for unit, others in SPELLINGS.items() for spelling in (unit, *others.split())
}


def unit_named(text: str) -> str:
    """Return the portal's name for a unit, or nothing if the text names none."""
    return UNITS.get(key_of(text), "")


def names_and_units(words: list[str]) -> Iterator[tuple[list[str], str]]:
    """Yield each way to read a heading's words as a name and a unit, with the longest unit first."""
    for at in range(max(len(words) - 4, 1), len(words)):
        if unit := UNITS.get("".join(words[at:])):
            yield words[:at], unit
    if words[:1] == ["percent"]:
        yield words[1:], "%"


def units_like(unit: str) -> list[str]:
    """Return the units that convert to this one, itself first."""
    name = unit_named(unit)
    others = next((sizes for sizes in SIZES if name in sizes), {})
    return list(dict.fromkeys([name, *others])) if name else []


def convert(value: Decimal, given_in: str, wanted_in: str) -> Decimal:
    """Return a figure in another unit of the same kind."""
    given_in, wanted_in = unit_named(given_in), unit_named(wanted_in)
    if given_in == wanted_in:
        return value
    sizes = next(sizes for sizes in SIZES if given_in in sizes)
    return CONVERTED.divide(value * sizes[given_in], sizes[wanted_in])
