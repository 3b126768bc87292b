"""Matching a file's columns to what the portal needs from them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from django import forms

from standards.questions.answers import plain


class Wanted(NamedTuple):
    """Something that the portal wants from a file, and the headings that its column usually has."""

    label: str
    usual_headings: Sequence[str]  # the likeliest first


def usual_matches(wanted: Mapping[str, Wanted], columns: Sequence[str]) -> dict[str, str]:
    """Return the column for each wanted thing that has one of its usual headings, however it is spelled."""
    by_spelling = {plain(column): column for column in reversed(columns)}
    return {
        part: by_spelling[heading]
        for part, (_, headings) in wanted.items()
        for heading in map(plain, reversed(headings))
        if heading in by_spelling
    }


def column_fields(
    wanted: Mapping[str, Wanted], columns: Iterable[str], matches: Mapping[str, str]
) -> dict[str, forms.Field]:
    """Return a field for each wanted thing, which offers the columns and starts at its match."""
    choices = [("", "None"), *((column, column) for column in dict.fromkeys(columns))]
    return {
        part: forms.ChoiceField(label=label, choices=choices, required=False, initial=matches.get(part, ""))
        for part, (label, _) in wanted.items()
    }
