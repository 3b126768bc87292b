"""Keeping the case that was appealed, and its own parties, informed."""

from typing import Any

from appeals.models import Appeal
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.cases.kinds import subject_of
from casework.letters.issuing import Addressee, write_notice
from casework.letters.outbox import notify_parties
from casework.words import same_name


def is_same(person: Addressee, name: str, email: str) -> bool:
    if person.email and email:
        return person.email.lower() == email.lower()
    return same_name(person.name, name)


def has_other_side(appeal: Appeal) -> bool:
    """Whether someone besides the appellant holds the permit or is under the order."""
    same = is_same(subject_of(appeal.source).addressee, appeal.name, appeal.email)
    return appeal.source.kind != "complaint" and not same


def note_on_source(ctx: ActContext, appeal: Appeal, text: str, *, tell: bool = False) -> None:
    with lock_related_case(ctx, appeal.source) as (there, _):
        there.record(text)
        if tell and has_other_side(appeal):
            notify_parties(there.case, "An appeal that concerns you", text)


def write_to_both_sides(
    ctx: ActContext, appeal: Appeal, kind: str, title: str, lead: str, **details: Any
) -> None:
    details["facts"] = {"About": f"{appeal.source.number}: {appeal.contests}"} | details.get("facts", {})
    write_notice(ctx, kind, title, lead, **details)
    with lock_related_case(ctx, appeal.source) as (there, _):
        there.record(f"{ctx.case.number}: {lead}")
        if has_other_side(appeal):
            details["facts"] |= {"Filed by": f"{appeal.name}, as {ctx.case.number}"}
            details["must_inform"] = True
            write_notice(there, kind, title, lead, **details)
