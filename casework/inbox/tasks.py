"""The tasks that incoming mail gives. Their words never quote a message, since anyone can write one."""

from collections.abc import Iterator
from datetime import timedelta

from django.utils.timezone import localdate

from casework.accounts.models import Role
from casework.cases.models import Case, Task, Weight
from casework.deadlines.models import office_calendar
from casework.inbox.matching import is_under_review
from casework.inbox.models import Email, Inbox
from casework.localtime import now
from casework.mail.models import Mailbox
from casework.words import counted, day
from ordinance.edition import Period

UNMATCHED, UNREAD = "incoming_mail", "incoming_mailbox"  # kinds of task
PATIENCE = timedelta(minutes=15)  # a mail server is often away for a moment
TO_SORT = Period(1, business=True)
MAY_START_A_CLOCK = "It may start a clock, which would already be running from the day that it arrived."


def _to_sort(waiting: list[Email], where: str, *, may_start_a_clock: bool, **details: object) -> Task:
    first = min(email.arrived_on for email in waiting)
    text = (
        f"Sort the e-mail that arrived on {day(first)}{where}."
        if len(waiting) == 1
        else f"Sort {counted(len(waiting), 'e-mail')}{where}. The first arrived on {day(first)}."
    )
    return Task(
        role=Role.INSPECTOR,
        shared_with=Role.CLERK,
        text=text,
        due_on=office_calendar().last_day(first, TO_SORT),
        target=True,
        weight=Weight.MAY_START_A_CLOCK if may_start_a_clock else Weight.AWAITED,
        consequence=MAY_START_A_CLOCK if may_start_a_clock else "",
        is_alert=True,
        **details,
    )


def email_tasks(case: Case) -> Iterator[Task]:
    """Yield the task of sorting the case's e-mail, if any waits."""
    if waiting := list(case.emails.filter(sorted_as="").defer("text", "headers")):
        yield _to_sort(waiting, "", may_start_a_clock=is_under_review(case), act="email")


def unmatched_tasks() -> Iterator[Task]:
    """Yield one task for all the e-mail that is on no case, however much there is."""
    waiting = Email.objects.unsorted().filter(case=None)
    if emails := list(waiting.only("arrived_at", "brought_by", "case")):
        possible = Case.objects.filter(pk__in=waiting.values("candidates")).only("kind", "state")
        may_start_a_clock = any(map(is_under_review, possible))
        yield _to_sort(
            emails, " with no case", may_start_a_clock=may_start_a_clock, kind=UNMATCHED, act="inbox"
        )


def why_unread(inbox: Inbox) -> str:
    """Return why the mailbox is not being read, once that has lasted. A reading that hangs or is killed
    leaves no fault, so this goes by when one last went well."""
    if not (Mailbox.current().is_read and inbox.trying_since and inbox.trying_since <= now() - PATIENCE):
        return ""
    return inbox.fault or "The mail server does not finish answering."


def unread_tasks() -> Iterator[Task]:
    inbox = Inbox.current()
    if inbox.trying_since and (why := why_unread(inbox)):
        yield Task(
            kind=UNREAD,
            role=Role.CLERK,
            text=f"The portal cannot read its mailbox. {why} Until it can, look in Outlook for answers and "
            "for letters that came back.",
            due_on=localdate(inbox.trying_since),
            target=True,
            weight=Weight.AWAITED,
            act="inbox",
        )
