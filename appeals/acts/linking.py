"""Saying which decision is meant, where a filing was about "something else"."""

from appeals.effects import take_effect
from appeals.forms.filing import LinkForm
from appeals.models import Appeal
from appeals.notifications import write_to_both_sides
from appeals.queries import linkable_decisions
from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.exceptions import Refused
from casework.words import day
from ordinance.names import section


def _is_unlinked(appeal: Appeal) -> bool:
    return not (appeal.letter_id or appeal.decision_id or appeal.rule)


def _refuse_if_in_effect(ctx: ActContext, appeal: Appeal) -> None:
    if appeal.changes_something:
        raise Refused("The outcome has taken effect on the decision that was linked, so the link stands.")


@act(
    "Link the decision that it contests",
    on=Appeal,
    by=(*COUNTER, Role.COMMISSION),
    cites=section("14"),
    form=LinkForm,
    when=_is_unlinked,
    place=lambda appeal: "next" if appeal.to_carry_out else "more",
    tab="appeal",
    undo=struck("letter_id decision_id rule finding_subject figures contests", then=_refuse_if_in_effect),
)
def link_decision(ctx: ActContext, appeal: Appeal, *, contested: str) -> None:
    """The outcome then takes effect on that decision by itself. If it has already been decided, it takes
    effect now, both sides get a letter, and it cannot be undone."""
    if (meant := linkable_decisions(appeal, ctx.by).get(contested)) is None:
        raise Refused("That decision no longer stands.", "contested")
    ctx.record(f'What was filed as "{appeal.contests}" is about: {meant.words}.')
    meant.put_on(appeal)
    appeal.save()
    if appeal.changes_something:
        follows = take_effect(ctx, appeal)
        lead = f"The decision of {day(appeal.decided_on or ctx.today)} has now taken effect. {follows}"
        write_to_both_sides(
            ctx, appeal, "appeal_effect", "Effect of the decision", lead, appealable=False, must_inform=True
        )
