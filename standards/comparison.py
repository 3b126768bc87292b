"""What changed between two versions of plan data."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from standards.choices import Choice
from standards.storage import DIMENSIONS

UNITS = {
    "in_per_h": "in/h",
    "cfs": "cfs",
    "acft": "acre-ft",
    "cf": "cu ft",
    "sf": "sq ft",
    "ft": "ft",
    "in": "in",
    "lb": "lb",
    "pct": "%",
    "min": "min",
    "deg": "degrees",
    "h": "hours",
}
WORDS = {
    "pre": "before development",
    "post": "after development",
    "cn": "curve number",
    "tc": "time of concentration",
    "amc": "antecedent moisture condition",
    "n": "Manning's n",
    "count": "how many",
    "over": "soaks in over",
    "through": "flows through",
    "filtered": "an underdrain returns it",
    "wetted": "wetted area",
    "outside": "outside volume",
    "max_elevation": "highest elevation that soaks",
    "unread": "inputs that the import did not understand",
    "off_site": "off-site land",
    "stated_removal": "solids removed, as stated",
    "two_year": "in one storm",
    "pretreatment_tss": "solids removed by pretreatment",
}
# The stored words that are not plain as they stand, such as "v_notch".
LABELS = {
    choice.value: choice.label
    for kind in Choice.__subclasses__()
    if kind.__module__ == Choice.__module__
    for choice in kind
    if "_" in choice
}


class Change(NamedTuple):
    place: str
    before: str  # blank if it was added
    after: str  # blank if it was removed


def changes(before: dict[str, Any], after: dict[str, Any]) -> list[Change]:
    """Return each value that was added, removed or changed, in words."""
    old, new = dict(entries(before)), dict(entries(after))
    return [
        Change(place_in_words(place), old.get(place, ""), new.get(place, ""))
        for place in new | old
        if old.get(place) != new.get(place)
    ]


def place_in_words(place: tuple[str, ...]) -> str:
    return " › ".join(place)


def place_of(only: dict[str, Any]) -> tuple[str, ...]:
    """Return the place of the one value, or the one named row, in this piece of plan data."""
    return next(entries(only))[0]


def entries(value: Any, place: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield every value of plan data, in words, with the place where it stands."""
    if isinstance(value, dict):
        for key, inner in value.items():
            if key != "format":
                yield from entries(inner, (*place, label_of(key)))
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        # Rows are matched by name, so that reordering them is no change. Stages that follow from a
        # volume's dimensions would only repeat a change in those.
        seen: Counter[str] = Counter()
        for number, row in enumerate(value, 1):
            name = row.get("name", f"Row {number}")
            name += f" ({WORDS[row['stage']]})" if "stage" in row else ""
            seen[name] += 1
            unsaid = ("name", "stage", "stages") if row.get("type") in DIMENSIONS else ("name", "stage")
            rest = {key: inner for key, inner in row.items() if key not in unsaid}
            yield from entries(
                rest or "listed", (*place, name if seen[name] == 1 else f"{name} {seen[name]}")
            )
    elif isinstance(value, list):
        yield place, ", ".join(sorted(value)).replace("_", " ") or "none"
    elif isinstance(value, bool):
        yield place, "yes" if value else "no"
    elif isinstance(value, str):
        yield place, LABELS.get(value, value)
    else:
        yield place, f"{value:,}"


def label_of(key: str) -> str:
    """Return a field's name in words, with its unit, such as "Peak (cfs)"."""
    if key[0].isdigit():
        return f"{key}-year storm"
    suffix = next((suffix for suffix in UNITS if key.endswith(f"_{suffix}")), "")
    stem = key.removesuffix(f"_{suffix}")
    words = WORDS.get(stem, stem.replace("_", " "))
    return words[0].upper() + words[1:] + (f" ({UNITS[suffix]})" if suffix else "")
