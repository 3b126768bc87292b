"""Matching a file's columns to what the portal needs from them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django import forms

from standards.questions.typed import plain


class Wanted(NamedTuple):
    """Something that a column may hold."""

    label: str
    usual_headings: Sequence[str]  # the likeliest first


def usual_matches(wanted: Mapping[str, Wanted], columns: Sequence[str]) -> dict[str, str]:
    """Return the column for each wanted thing that has one of its usual headings, however it is spelled."""
    has = {plain(column): column for column in reversed(columns)}
    return {
        part: has[heading]
        for part, (_, headings) in wanted.items()
        for heading in map(plain, reversed(headings))
        if heading in has
    }


def column_fields(
    wanted: Mapping[str, Wanted], columns: Iterable[str], matches: Mapping[str, str]
) -> dict[str, forms.Field]:
    """Return a list of the columns to choose from for each wanted thing, starting at its match."""
    choices = [("", "None"), *((column, column) for column in dict.fromkeys(columns))]
    return {
        part: forms.ChoiceField(label=label, choices=choices, required=False, initial=matches.get(part, ""))
        for part, (label, _) in wanted.items()
    }
