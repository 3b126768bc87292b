"""A duty is a deadline that someone owes. It reminds them, tells the office when it is missed, and gives them
a task."""

from collections.abc import Callable

from casework.accounts.models import STAFF, Role
from casework.acts.context import ActContext
from casework.deadlines.clocks import Clock, register
from casework.deadlines.models import Countdown
from casework.deadlines.reminders import reminding_of
from casework.letters.outbox import notify_parties, notify_staff
from casework.words import day
from ordinance.edition import Period

Tell = Callable[[ActContext, Countdown, str, str], None]  # given a subject and a body


def tell_whoever_owes(ctx: ActContext, deadline: Countdown, subject: str, body: str) -> None:
    if deadline.owed_by == Role.COMMISSION:  # whose secretary the clerk is
        notify_staff(ctx.case, [Role.COMMISSION, Role.CLERK], subject, body)
    elif deadline.owed_by in STAFF:
        notify_staff(ctx.case, [Role(deadline.owed_by)], subject, body)
    else:
        notify_parties(ctx.case, subject, body)


def duty(
    name: str,
    title: str,
    citation: str,
    *,
    owed_by: Role,
    act: str = "",
    days: int = 0,
    business: bool = False,
    figure: str = "",  # the Chapter's period, in place of those two
    reminders: tuple[int, ...] = (3,),
    target: bool = False,
    consequence: str = "",
    with_the_clerk: bool = False,
    is_awaited: bool = False,
    for_the_party: str = "",
    tell: Tell = tell_whoever_owes,
    when_missed: Callable[[ActContext, Countdown], None] = lambda ctx, deadline: None,
) -> Clock:
    """Declare a clock that a role owes. A function under `@derives` says when it runs."""

    def remind(ctx: ActContext, deadline: Countdown, left: int) -> None:
        if left <= max(reminders, default=-1):  # a stored day to wake may come before any reminder
            last_day = day(deadline.due_on)
            tell(ctx, deadline, f"Due {last_day}", f"{deadline.title}. This is due by {last_day}.")

    def run_out(ctx: ActContext, deadline: Countdown) -> None:
        text = f"{deadline.title}. This was due by {day(deadline.due_on)}."
        if not target:
            ctx.record(f"Overdue: {text}", on=deadline.first_day_over)
        with reminding_of(deadline):
            tell(ctx, deadline, "Overdue", text)
        if deadline.owed_by not in STAFF:
            notify_staff(ctx.case, [Role.INSPECTOR], "Overdue on a site", text)
        when_missed(ctx, deadline)

    return register(
        Clock(
            name,
            title,
            citation,
            figure or Period(days, business),
            run_out,
            remind,
            reminders,
            owed_by=owed_by,
            act=act,
            target=target,
            consequence=consequence,
            with_the_clerk=with_the_clerk,
            is_awaited=is_awaited,
            for_the_party=for_the_party,
        )
    )
