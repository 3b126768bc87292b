"""Amending the Chapter in one line."""

from datetime import date

from casework.editions.history import restamp
from casework.editions.models import Amendment
from casework.localtime import now
from ordinance.edition import FIGURES


def draft(effective_on, number="Ordinance 2027-1", text="The Village Board ordains as follows.", **figures):
    return Amendment.objects.create(
        number=number,
        text=text,
        effective_on=date.fromisoformat(str(effective_on)),
        figures={name: FIGURES[name].as_data(FIGURES[name].parse(value)) for name, value in figures.items()},
    )


def amend(effective_on, *words, **figures):
    """Adopt an amendment, whose figures are as the clerk would type them."""
    amendment = draft(effective_on, *words, **figures)
    amendment.state, amendment.adopted_at = Amendment.State.ADOPTED, now()
    amendment.save()
    restamp()
    return amendment
