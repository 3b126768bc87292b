"""Keeping the contested case, and its own parties, informed."""

from typing import Any

from appeals.models import Appeal
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.cases.kinds import subject_of
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import Addressee, write_notice
from casework.letters.outbox import notify_parties
from casework.words import same_name


def is_same_person(person: Addressee, name: str, email: str) -> bool:
    """Say whether this is the same person: by e-mail address if both have one, and otherwise by name."""
    if person.email and email:
        return person.email.lower() == email.lower()
    return same_name(person.name, name)


def has_other_side(appeal: Appeal) -> bool:
    """Say whether someone besides whoever filed it holds the permit or is under the order."""
    same = is_same_person(subject_of(appeal.source).addressee, appeal.name, appeal.email)
    return appeal.source.kind != "complaint" and not same


def note_on_source(ctx: ActContext, appeal: Appeal, text: str, *, tell: bool = False) -> None:
    """Record an event on the contested case. With `tell`, e-mail it to the other side, if there is one."""
    with lock_related_case(ctx, appeal.source) as (source_ctx, _):
        source_ctx.record(text)
        if tell and has_other_side(appeal):
            article = "An" if appeal.noun[0] in "aeiou" else "A"
            notify_parties(
                source_ctx.case, f"{article} {appeal.noun} that concerns you", text, tells=AN_EVENT
            )


def write_to_both_sides(
    ctx: ActContext, appeal: Appeal, kind: str, title: str, lead: str, **details: Any
) -> None:
    """Issue a letter, note it on the contested case, and issue it there too if there is another side."""
    details["facts"] = {"About": f"{appeal.source.number}: {appeal.contests}"} | details.get("facts", {})
    write_notice(ctx, kind, title, lead, **details)
    with lock_related_case(ctx, appeal.source) as (source_ctx, _):
        source_ctx.record(f"{ctx.case.number}: {lead}")
        if has_other_side(appeal):
            details["facts"] |= {"Filed by": f"{appeal.name}, as {ctx.case.number}"}
            details["must_inform"] = True
            write_notice(source_ctx, kind, title, lead, **details)
