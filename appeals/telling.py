"""Keeping the case that was appealed, and its own parties, informed."""

from typing import Any

from appeals.models import Appeal
from somerset.core.acts.linked import reaching
from somerset.core.cases.kinds import subject_of
from somerset.core.cases.record import Step
from somerset.core.notices.letters import Addressee, write_notice
from somerset.core.notices.outbox import notify_parties
from somerset.core.words import same_name


def is_same(person: Addressee, name: str, email: str) -> bool:
    if person.email and email:
        return person.email.lower() == email.lower()
    return same_name(person.name, name)


def has_other_side(appeal: Appeal) -> bool:
    """Whether someone besides the appellant holds the permit or is under the order."""
    same = is_same(subject_of(appeal.source).addressee, appeal.name, appeal.email)
    return appeal.source.kind != "complaint" and not same


def note_on_source(step: Step, appeal: Appeal, text: str, *, tell: bool = False) -> None:
    with reaching(step, appeal.source) as (there, _):
        there.record(text)
        if tell and has_other_side(appeal):
            notify_parties(there.case, "An appeal that concerns you", text)


def write_to_both_sides(step: Step, appeal: Appeal, kind: str, title: str, lead: str, **details: Any) -> None:
    details["facts"] = {"About": f"{appeal.source.number}: {appeal.contests}"} | details.get("facts", {})
    write_notice(step, kind, title, lead, **details)
    with reaching(step, appeal.source) as (there, _):
        there.record(f"{step.case.number}: {lead}")
        if has_other_side(appeal):
            details["facts"] |= {"Filed by": f"{appeal.name}, as {step.case.number}"}
            details["must_inform"] = True
            write_notice(there, kind, title, lead, **details)
