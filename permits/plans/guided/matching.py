"""Telling which row of a table is which after someone else's edit."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from casework.acts.merging import Answers

Rows = dict[int, Answers]
Pairs = dict[int, int]  # a row's number before, and its number now


def in_common(one: Answers, other: Answers) -> int:
    """Count the answers that two rows share."""
    return sum(other.get(name) == values for name, values in one.items())


def is_replaced(was: Answers, now: Answers, known_by: Collection[str] = ()) -> bool:
    """Return whether a row has become another thing: an answer that it is known by has changed, or most of
    its answers have."""
    return any(was[name] != now.get(name) for name in known_by if name in was) or (
        2 * in_common(was, now) < len(was)
    )


def _unchanged(before: Rows, now: Rows) -> Pairs:
    """Pair rows that are equal. Of several, the one that has moved least is taken."""
    equal = [(old, new) for old in before for new in now if before[old] == now[new]]
    pairs, taken = Pairs(), set[int]()
    for old, new in sorted(equal, key=lambda pair: abs(pair[0] - pair[1])):
        if old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs


def clear_best(scores: dict[int, int]) -> int | None:
    """Return the key with the highest score, or None if there is a tie."""
    highest = max(scores.values(), default=0)
    best = [key for key, score in scores.items() if score == highest]
    return best[0] if len(best) == 1 else None


def _edited(before: Rows, now: Rows, known_by: Collection[str]) -> Pairs:
    """Pair rows that are each more like the other than like any third."""
    by_old, by_new = defaultdict[int, dict[int, int]](dict), defaultdict[int, dict[int, int]](dict)
    for old, was in before.items():
        for new, row in now.items():
            if not is_replaced(was, row, known_by):
                by_old[old][new] = by_new[new][old] = in_common(was, row)
    likest = {old: clear_best(scores) for old, scores in by_old.items()}
    return {old: new for old, new in likest.items() if new is not None and clear_best(by_new[new]) == old}


def _gaps(numbers: Iterable[int], paired: Pairs) -> dict[int | None, list[int]]:
    """Group the rows that have no pair under what `paired` gives for the last row above them that has."""
    gaps, above = defaultdict[int | None, list[int]](list), None
    for number in numbers:
        if number in paired:
            above = paired[number]
        else:
            gaps[above].append(number)
    return gaps


def _retyped(before: Rows, now: Rows, pairs: Pairs) -> Pairs:
    """Pair the rest in order, wherever as many rows stand in a place as stood there before."""
    were, are = _gaps(before, pairs), _gaps(now, {new: new for new in pairs.values()})
    return {
        old: new
        for above, olds in were.items()
        if len(olds) == len(are[above])
        for old, new in zip(olds, are[above], strict=True)
    }


def pair_rows(before: Rows, now: Rows, known_by: Collection[str]) -> Pairs:
    """Return the number that each earlier row has now, leaving out any that is gone or cannot be told.

    A row has no id, and its number shifts when another is removed, so it is known by what it holds and where
    it stands."""
    pairs = _unchanged(before, now)
    taken = set(pairs.values())
    pairs |= _edited(
        {old: row for old, row in before.items() if old not in pairs},
        {new: row for new, row in now.items() if new not in taken},
        known_by,
    )
    return pairs | _retyped(before, now, pairs)
