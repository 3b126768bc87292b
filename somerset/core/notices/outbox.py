"""Writing notices. Nothing here talks to a mail server."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import transaction

from somerset.celery import wake
from somerset.core.accounts.models import COUNTER, OFFICE, Role, User
from somerset.core.cases.kinds import subject_of
from somerset.core.cases.models import Case
from somerset.core.notices.models import Notice

IN_SILENCE = ContextVar("in_silence", default=False)


@contextmanager
def in_silence() -> Iterator[None]:
    """For entering the past, about which no letter or notice may go out."""
    token = IN_SILENCE.set(True)
    try:
        yield
    finally:
        IN_SILENCE.reset(token)


def notify(addresses: Iterable[str], subject: str, body: str, **details: Any) -> None:
    if IN_SILENCE.get():
        return
    subject = " ".join(subject.split())  # a header is one line
    unique = dict.fromkeys(address.lower() for address in addresses if address)
    Notice.objects.bulk_create(Notice(to=to, subject=subject, body=body, **details) for to in unique)
    transaction.on_commit(_wake_worker, robust=True)


def _wake_worker() -> None:
    wake("deliver_notices")


def has_email(case: Case) -> bool:
    return bool(subject_of(case).addressee.email) or case.parties.exists()


def notify_parties(case: Case, subject: str, body: str, **details: Any) -> None:
    if not has_email(case):
        ask = "The applicant gave no e-mail address. Mail or telephone this to them:"
        notify_staff(case, COUNTER, f"Pass this on to the applicant: {subject}", f"{ask}\n\n{body}")
        return
    accounts = {party.user.email: party.leads for party in case.parties.select_related("user")}
    subject = f"{subject}: {case}"
    for email, leads in accounts.items():  # a copy to the contractor does not inform the applicant
        notify([email], subject, f"{body}\n\nOpen the case: {case.link}", case=case, informs=leads, **details)
    # Whoever filed on paper has no account to open the case with.
    if (on_paper := subject_of(case).addressee.email.lower()) not in accounts:
        notify([on_paper], subject, body, case=case, informs=True, **details)


def notify_users(case: Case, people: Iterable[User], subject: str, body: str) -> None:
    addresses = (user.email for user in people)
    notify(addresses, f"{subject}: {case}", f"{body}\n\nOpen the case: {case.link}", case=case)


def notify_staff(case: Case, roles: Iterable[Role], subject: str, body: str) -> None:
    """If nobody who is free to act holds these roles, the clerk is told instead."""
    people = case.staff(*roles) or case.staff(Role.CLERK) or case.non_parties(*OFFICE)
    notify_users(case, people, subject, body)
