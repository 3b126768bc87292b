"""A legal deadline that is close, on a case that nobody has touched, goes to all staff."""

from datetime import timedelta

from django.db import transaction

from casework.accounts.models import OFFICE
from casework.cases.locks import lock_case
from casework.cases.models import Task, Weight
from casework.deadlines.models import office_calendar
from casework.letters.outbox import notify_users
from casework.localtime import now, today
from casework.words import day
from ordinance.edition import Period

CLOSE, UNTOUCHED_FOR = Period(3, business=True), timedelta(days=7)


def escalate() -> None:
    """E-mail all staff about each legal deadline that is close on an untouched case, once for each last
    day."""
    legal = Task.objects.filter(role__in=OFFICE, weight=Weight.LEGAL)
    close = legal.filter(
        due_on__range=(today(), office_calendar().last_day(today(), CLOSE)), case__isnull=False
    )
    for pk, due_on, text, consequence in close.values_list("case", "due_on", "text", "consequence"):
        subject = f"To all staff: a legal deadline ends on {day(due_on)}"
        with transaction.atomic():
            case = lock_case(pk)
            staff = case.staff(*OFFICE)
            touched = case.events.filter(actor__in=staff, recorded_at__gte=now() - UNTOUCHED_FOR)
            if not (touched.exists() or case.outbox_messages.filter(subject__startswith=subject).exists()):
                body = f"Nobody in the office has acted on this case for a week.\n\n{text} {consequence}"
                notify_users(case, staff, subject, body)
