"""A duty is a deadline that someone owes. It reminds them, tells the office when it is missed, and sits in
a queue."""

from collections.abc import Callable

from somerset.core.accounts.models import STAFF, Role
from somerset.core.cases.record import Step
from somerset.core.clocks.calendar import Period
from somerset.core.clocks.deadlines import Clock, register
from somerset.core.clocks.models import Deadline
from somerset.core.clocks.reminders import reminding_of
from somerset.core.clocks.standing import QUEUED_DAYS_AHEAD
from somerset.core.notices.outbox import notify_parties, notify_staff
from somerset.core.words import day

Tell = Callable[[Step, Deadline, str, str], None]  # given a subject and a body


def tell_whoever_owes(step: Step, deadline: Deadline, subject: str, body: str) -> None:
    if deadline.owed_by == Role.COMMISSION:  # whose secretary the clerk is
        notify_staff(step.case, [Role.COMMISSION, Role.CLERK], subject, body)
    elif deadline.owed_by in STAFF:
        notify_staff(step.case, [Role(deadline.owed_by)], subject, body)
    else:
        notify_parties(step.case, subject, body)


def duty(
    name: str,
    title: str,
    citation: str,
    *,
    owed_by: Role,
    act: str = "",
    days: int = 0,
    business: bool = False,
    reminders: tuple[int, ...] = (3,),
    target: bool = False,
    consequence: str = "",
    with_the_clerk: bool = False,
    for_the_party: str = "",
    tell: Tell = tell_whoever_owes,
    when_missed: Callable[[Step, Deadline], None] = lambda step, deadline: None,
) -> Clock:
    def remind(step: Step, deadline: Deadline, left: int) -> None:
        if left <= max(reminders, default=-1):  # an earlier waking only brings it into the queue
            last_day = day(deadline.due_on)
            with reminding_of(deadline):
                tell(step, deadline, f"Due {last_day}", f"{deadline.title}. This is due by {last_day}.")

    def run_out(step: Step, deadline: Deadline) -> None:
        text = f"{deadline.title}. This was due by {day(deadline.due_on)}."
        if not target:
            step.record(f"Overdue: {text}", on=deadline.first_day_over)
        with reminding_of(deadline):
            tell(step, deadline, "Overdue", text)
        if deadline.owed_by not in STAFF:
            notify_staff(step.case, [Role.INSPECTOR], "Overdue on a site", text)
        when_missed(step, deadline)

    wakes = (QUEUED_DAYS_AHEAD, *reminders)
    return register(
        Clock(
            name,
            title,
            citation,
            Period(days, business),
            run_out,
            remind,
            wakes,
            owed_by=owed_by,
            act=act,
            target=target,
            consequence=consequence,
            with_the_clerk=with_the_clerk,
            for_the_party=for_the_party,
        )
    )
