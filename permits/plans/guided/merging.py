"""Two people's edits of a page that has tables."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from casework.acts.merging import Answers, Merge
from permits.plans.guided.blocks import box_name
from permits.plans.guided.matching import Rows, is_replaced, pair_rows
from standards.questions.base import Table

TABLE_FIELD = re.compile(r"(\w+)-(?:rows$|([0-9]{1,6})-(.+))")
THEY_REMOVED = "They removed this row, and you changed it. Remove it, or keep it."
YOU_REMOVED = "You removed this row, and they changed it. Remove it, or keep it."
BOTH_ADDED = "They added this row. Remove it if it repeats yours."


class Versions(NamedTuple):
    """One row as it was, and as each person has it."""

    was: Answers
    ours: Answers
    theirs: Answers
    doubt: str = ""


def _split(answers: Answers) -> tuple[Answers, dict[str, Rows]]:
    """Split a block's answers into its own boxes and its tables."""
    boxes, tables = Answers(), dict[str, Rows]()
    for name, values in answers.items():
        if (match := TABLE_FIELD.match(name)) is None:
            boxes[name] = values
        elif match[2]:
            tables.setdefault(match[1], {}).setdefault(int(match[2]), {})[match[3]] = values
    return boxes, {table: dict(sorted(rows.items())) for table, rows in tables.items()}


def _lined_up(before: Rows, ours: Rows, theirs: Rows, known_by: Sequence[str]) -> list[Versions]:
    """Return the rows to keep, in their order. One that only we have follows the row that was above it."""
    pairs, placed, place = pair_rows(before, theirs, known_by), list[tuple[int, Versions]](), -1
    for number, was in before.items():
        place = pairs.get(number, place)
        our, their = ours.get(number), theirs[place] if number in pairs else None
        if our and their:
            placed.append((place, Versions(was, our, their)))
        elif our and our != was:
            placed.append((place, Versions({}, our, {}, THEY_REMOVED)))
        elif their and their != was:
            placed.append((place, Versions({}, {}, their, YOU_REMOVED)))
    our_new = [row for number, row in ours.items() if number not in before]
    placed += [(max(pairs.values(), default=-1), Versions({}, row, {})) for row in our_new]
    only_ours = [versions.ours for _, versions in placed if not versions.theirs]
    placed += [
        (number, Versions({}, {}, row, BOTH_ADDED if our_new else ""))
        for number, row in theirs.items()
        if number not in pairs.values() and row not in only_ours
    ]
    return [versions for _, versions in sorted(placed, key=lambda entry: entry[0])]


@dataclass
class TableMerge(Merge):
    def join_block(
        self, block: Versions, tables: Sequence[Table], prefix: str = "", whole: bool = False
    ) -> None:
        """Join a page or a row, and the tables in it. If `whole`, its boxes are not mixed: ours all stay, and
        each of theirs that differs is asked about."""
        (was, rows_before), (ours, our_rows), (theirs, their_rows) = map(_split, block[:3])
        if whole:
            self.keep_ours(ours, theirs, prefix)
        else:
            self.join(was, ours, theirs, prefix)
        for table in tables:
            name = box_name("", table.path)
            rows = (side.get(name, {}) for side in (rows_before, our_rows, their_rows))
            self._join_rows(table, prefix + name, *rows)

    def _join_rows(self, table: Table, name: str, before: Rows, ours: Rows, theirs: Rows) -> None:
        known_by = table.known_by or (table.questions[0].path,)
        rows = _lined_up(before, ours, theirs, known_by)
        for number, row in enumerate(rows):
            # What one typed for a lawn must not land on the woods that the other put in its place.
            edits = [edit for edit in (row.ours, row.theirs) if edit and edit != row.was]
            whole = len(edits) == 2 and any(is_replaced(row.was, edit, known_by) for edit in edits)
            self.join_block(row, table.tables, f"{name}-{number}-", whole)
            if row.doubt:
                self.doubts[f"{name}-{number}-{next(iter(row.ours or row.theirs))}"] = row.doubt
        self.answers[f"{name}-rows"] = [",".join(map(str, range(len(rows))))]
