"""The headings of a storm sewer spreadsheet, which may be stacked over several rows."""

import re
from itertools import accumulate, zip_longest
from typing import NamedTuple

from standards.importers.columns import Column, best_columns, column_headed
from standards.importers.tables import HEADINGS_WITHIN, Row
from standards.questions.answers import tidy
from standards.questions.base import Question
from standards.questions.sewers import PIPES
from standards.questions.units import NOT_READ, key_of, names_and_units, units_like, words_of

MOST_ROWS, FEWEST_KNOWN = 4, 3
FIGURE = re.compile(r"[-+.]*\d[\d,.]* ?%?")


class HeadingWords(NamedTuple):
    """The words that may head a column. Any other word, as in "Total area", makes it another column."""

    needs: str  # one of these. Words that are joined by + must all be there
    besides: str  # may be there too
    preferred: str = ""  # where several columns fit, one of these marks the one that is meant

    def fit(self, words: set[str]) -> bool:
        allowed = f"{self.needs} {self.besides} {self.preferred} {FILLER_WORDS}".replace("+", " ").split()
        return words <= set(allowed) and any(set(name.split("+")) <= words for name in self.needs.split())


FILLER_WORDS = (
    "of data information info characteristics properties calculations analysis hydrology hydraulics "
    "storm sewer design proposed value unitless dimensionless"
)
STRUCTURE = (
    "node structure struct str manhole mh inlet cb point station end location id no number name "
    "pipe line run reach segment"
)
INCREMENTAL = "increment incremental incr inc direct local inlet"  # not what has gathered from upstream
HEADING_WORDS = {
    "upper_end": HeadingWords("from upstream us upper line", STRUCTURE, "from upstream us upper"),
    "lower_end": HeadingWords("to downstream ds lower", STRUCTURE),
    "acres": HeadingWords(
        "area a acres da subarea",
        "drainage drng tributary trib contributing catchment basin sub runoff",
        INCREMENTAL,
    ),
    "runoff_coefficient": HeadingWords(
        "c coefficient coeff coef", "runoff rnoff rational weighted composite", INCREMENTAL
    ),
    "inlet_time_min": HeadingWords("tc ti concentration conc inlet+time", "time to runoff", "inlet ti"),
    "length_ft": HeadingWords("length len l", "pipe line run"),
    "slope": HeadingWords("slope s so grade", "line actual", "pipe"),
    "diameter_in": HeadingWords("diameter diam dia d size", "pipe nominal inside", "diameter diam dia size"),
    "n": HeadingWords("n manning mannings roughness", "pipe coefficient coeff coef"),
    "flow_cfs": HeadingWords(
        "q flow discharge", "peak runoff rate pipe yr year 2 5 10 25 50 100", "total design claimed"
    ),
}
ENDS = {"upper_end", "lower_end"}


class Headings(NamedTuple):
    """The rows that head a table, and the columns that they name."""

    top: int  # the first and the last of its rows, counted among those that are not empty
    bottom: int
    texts: list[str]  # each column's, from the top down
    columns: dict[int, Column]  # those that are known

    @property
    def paths(self) -> set[str]:
        return {column.question.path for column in self.columns.values()}


def _joined_initials(words: list[str]) -> set[str]:
    """Return the words, with letters that stand together as one: U/S is "us", and C x A is no area."""
    return set(re.sub(r"(?<=\b[a-z]) (?=[a-z]\b)", "", " ".join(words)).split())


def _question_named(words: list[str]) -> Question | None:
    named = _joined_initials(words)
    return next((question for question in PIPES.questions if HEADING_WORDS[question.path].fit(named)), None)


def _column(heading: str) -> Column | None:
    """Read a heading whose unit may stand in its middle, as in "Area (sf)" over "Increment"."""
    column = column_headed(re.sub(r"(\([^()]{1,20}\)) (.+)", r"\2 \1", heading), _question_named)
    return column and column._replace(heading=heading)


def _column_outside_group(group: str, heading: str) -> Column | None:
    """Read a heading without the group on its left, unless that names a unit which it may share."""
    column = _column(heading)
    if column is None or column.unit or not column.question.unit:
        return column
    shared = {*units_like(column.question.unit)[1:], *NOT_READ.split()}
    return None if any(unit in shared for _, unit in names_and_units(words_of(group))) else column


def _read_headings(rows: list[Row], top: int, bottom: int) -> Headings:
    """Read the rows from `top` to `bottom` as stacked headings.

    A merged cell is pasted into the first of its columns alone, so an empty one may belong to the group on
    its left.
    """
    stacks = list(zip_longest(*(map(tidy, cells) for _, cells in rows[top : bottom + 1]), fillvalue=""))
    groups = accumulate(
        stacks, lambda left, stack: tuple(cell or beside for cell, beside in zip(stack, left, strict=True))
    )
    texts, columns, doubts = [], {}, {}
    for at, (stack, group) in enumerate(zip(stacks, groups, strict=True)):
        texts.append(heading := " ".join(filter(None, stack)))
        if not heading:
            continue
        above = group[: next(row for row, cell in enumerate(stack) if cell)]
        in_group = _column(" ".join([*above, heading]))
        if column := in_group or _column_outside_group(" ".join(above), heading):
            preferred = set(HEADING_WORDS[column.question.path].preferred.split())
            is_preferred = bool(preferred & _joined_initials(words_of(column.heading)))
            columns[at], doubts[at] = column, (not in_group, not is_preferred)
    if not any(key_of(text).endswith("toline") for text in texts):  # only then is "Line" one end of a pipe
        columns = {
            at: column
            for at, column in columns.items()
            if column.question.path != "upper_end" or not doubts[at][1]
        }
    return Headings(top, bottom, texts, best_columns(columns, doubts.__getitem__))


def _is_no_heading(cells: list[str]) -> bool:
    """Return whether a row is a title, or holds figures."""
    return not "".join(cells[1:]).strip() or any(FIGURE.fullmatch(cell.strip()) for cell in cells)


def _headings_ending_at(rows: list[Row], bottom: int) -> Headings:
    """Return the tallest stack of rows that still names both ends of a pipe, or else the one row."""
    tallest = _read_headings(rows, bottom, bottom)
    for top in range(bottom - 1, max(bottom - MOST_ROWS, -1), -1):
        if _is_no_heading(rows[top].cells):
            break
        if (taller := _read_headings(rows, top, bottom)).paths >= ENDS:
            tallest = taller
    return tallest


def headings_in(rows: list[Row]) -> Headings | None:
    """Find the headings among the first rows. A row of units under them is a part of them."""
    candidates = (_headings_ending_at(rows, bottom) for bottom in range(min(len(rows), HEADINGS_WITHIN)))
    known = [headings for headings in candidates if len(headings.paths) >= FEWEST_KNOWN]
    known = [headings for headings in known if headings.paths >= ENDS] or known
    if not known:
        return None
    first = [headings for headings in known if headings.top <= known[0].bottom]  # not where they are repeated
    return max(first, key=lambda headings: (len(headings.paths), headings.bottom))
