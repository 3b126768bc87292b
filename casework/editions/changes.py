"""What one amendment changes, given the others."""

from collections.abc import Iterable
from typing import NamedTuple

from casework.editions.history import adopted, edition_of, figures_of
from casework.editions.models import Amendment
from casework.exceptions import Refused
from casework.words import day
from ordinance.edition import FIGURES, FIRST_EDITION, Edition, RefusedFigures
from ordinance.figures import Figure


class Change(NamedTuple):
    """One figure that an amendment sets, in words."""

    figure: Figure
    before: str
    after: str
    doubt: str  # a question, if the change is tenfold
    set_again_by: Amendment | None  # a later amendment, from whose day it no longer holds

    def __str__(self) -> str:
        return f"{self.figure.description}: {self.after}, in place of {self.before}."


def others_than(amendment: Amendment) -> list[Amendment]:
    """Return the adopted amendments, without this one and any that it corrects."""
    return [other for other in adopted() if other.pk not in (amendment.pk, amendment.corrects_id)]


def edition_without(amendment: Amendment) -> Edition:
    """Return the edition that would be in force on an amendment's first day if it had never been adopted."""
    earlier = (other for other in others_than(amendment) if other.effective_on <= amendment.effective_on)
    return edition_of(earlier)


def changes_by(amendment: Amendment) -> list[Change]:
    """Return each figure that an amendment sets, in the Chapter's order."""
    before, changes = edition_without(amendment), []
    later = [other for other in others_than(amendment) if other.effective_on > amendment.effective_on]
    for name, figure in FIGURES.items():
        if name in amendment.figures:
            old, new = getattr(before, name), figure.parse(amendment.figures[name])
            again = next((other for other in later if name in other.figures), None)
            changes.append(
                Change(figure, figure.in_words(old), figure.in_words(new), figure.doubt(old, new), again)
            )
    return changes


def check_history(amendments: Iterable[Amendment]) -> None:
    """Refuse these amendments if the figures in force on any day would contradict one another."""
    in_order = sorted(amendments, key=lambda amendment: amendment.effective_on)
    for on in dict.fromkeys(amendment.effective_on for amendment in in_order):
        try:
            FIRST_EDITION.amended(
                figures_of(amendment for amendment in in_order if amendment.effective_on <= on)
            )
        except RefusedFigures as refusal:
            message = f"The Chapter would contradict itself from {day(on)}. {refusal}"
            raise Refused(message, next(iter(refusal.problems))) from None


def check_fits(amendment: Amendment) -> None:
    """Refuse an amendment that cannot stand beside those that are adopted."""
    others = others_than(amendment)
    for other in (other for other in others if other.effective_on == amendment.effective_on):
        for name in (name for name in amendment.figures if name in other.figures):
            raise Refused(
                f'{other} already changes "{FIGURES[name].description}" from {day(other.effective_on)}, and '
                f"one figure cannot be amended twice on one day. Choose another day, or correct {other}.",
                name,
            )
    check_history([*others, amendment])


def why_it_does_not_fit(amendment: Amendment) -> str:
    """Return why a draft cannot be adopted as it stands, or nothing. Another may have been adopted since."""
    try:
        check_fits(amendment)
    except Refused as refusal:
        return str(refusal)
    return ""
