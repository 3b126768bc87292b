"""The figures that a paragraph of the Chapter sets, and the amendments that have changed them."""

from typing import NamedTuple

from casework.editions.history import adopted, amendments_in
from casework.editions.links import ShownEdition
from casework.editions.models import Amendment
from ordinance.edition import FIGURES, Edition
from ordinance.figures import Figure
from somerset.chapter.paragraphs import within

# Paragraphs that use a figure which another one sets.
ALSO_IN = {"review": ["8(c)(6)"], "pretreatment_solids_pct": ["7(c)(3)h"]}


class Stated(NamedTuple):
    description: str
    words: str


class Bearing(NamedTuple):
    """An amendment, with those of its figures that bear on a page."""

    amendment: Amendment
    figures: list[Stated]
    applies: bool  # it is part of the edition that the page shows


def paragraphs_of(figure: Figure) -> list[str]:
    """Return each paragraph that a figure bears on, in full. "7(c)(3)a, b" cites 7(c)(3)b too."""
    first, *others = figure.cites.split(", ")
    stems = (first[: first.rfind("(") if other[0] == "(" else first.rfind(")") + 1] for other in others)
    return [first, *map(str.__add__, stems, others), *ALSO_IN.get(figure.name, ())]


def names_under(citation: str) -> list[str]:
    """Return the names of the figures that bear on a citation, or with none on the whole Chapter."""
    return [
        name
        for name, figure in FIGURES.items()
        if any(within(cited, citation) or within(citation, cited) for cited in paragraphs_of(figure))
    ]


def stated(names: list[str], edition: Edition) -> list[Stated]:
    return [Stated(FIGURES[name].description, edition.in_words(name)) for name in names]


def amendments_on(citation: str, shown: ShownEdition) -> list[Bearing]:
    """Return the amendments that bear on a citation, in the order of their effect, those to come included."""
    names, in_edition = names_under(citation), amendments_in(shown.key)
    bearing = []
    for amendment in adopted():
        changed = [FIGURES[name] for name in names if name in amendment.figures]
        figures = [
            Stated(figure.description, figure.in_words(figure.parse(amendment.figures[figure.name])))
            for figure in changed
        ]
        if figures or not citation:
            bearing.append(Bearing(amendment, figures, applies=amendment in in_edition))
    return bearing
