"""Sending the outbox. A rare duplicate is better than a lost notice."""

import logging
from datetime import timedelta
from email.utils import formataddr, parseaddr
from threading import Lock
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.db import transaction
from django.db.models import F

from casework.accounts.models import STAFF, User
from casework.acts.context import ActContext
from casework.cases.locks import lock_case
from casework.cases.status import refresh_status
from casework.deadlines.sweep import catch_up
from casework.letters.issuing import mark_informed, pdf_of
from casework.letters.models import Letter, OutboxMessage
from casework.letters.outbox import FOLDER
from casework.localtime import now, today
from casework.mail import refusals
from casework.village.models import Village

log = logging.getLogger(__name__)

SMTP = "django.core.mail.backends.smtp.EmailBackend"
LEASE = timedelta(minutes=5)  # if a sender dies, another takes over after this long
MOST_IN_A_BATCH = 2000
MOST_ATTACHED = 10 * 2**20  # bytes of one enclosure
LONGEST_WAIT = timedelta(hours=1)
BATCH_TIME = timedelta(seconds=45)  # a mail server that hangs must not hold up the next sweep
_sending = Lock()


def backend(village: Village) -> str:
    return FOLDER if village.is_demo else settings.EMAIL_BACKEND


def deliver() -> int:
    """Send what is due. Returns the number sent."""
    if not _sending.acquire(blocking=False):  # a server that hangs may hold one thread, and no more
        return 0
    try:
        return _send_due(Village.current())
    finally:
        _sending.release()


def _send_due(village: Village) -> int:
    sent, stop_at = 0, now() + BATCH_TIME
    for _ in range(MOST_IN_A_BATCH):
        notice = OutboxMessage.objects.filter(try_at__lte=now()).order_by("try_at", "id").first()
        if notice is None or now() > stop_at:
            break
        mine = OutboxMessage.objects.filter(pk=notice.pk, try_at=notice.try_at)
        if not mine.update(try_at=now() + LEASE, attempts=F("attempts") + 1):
            continue
        message = None
        try:
            message = _message(notice, village)
            message.send()
        except Exception as error:
            log.warning("Notice %s was not sent: %r", notice.pk, error)
            _mark_failed(notice, error)
            if message and isinstance(error, OSError) and not refusals.is_about_one_message(error):
                for waiting in OutboxMessage.objects.filter(try_at__lte=now())[:MOST_IN_A_BATCH]:
                    _mark_failed(waiting, error)
        else:
            _mark_sent(notice, village)
            sent += 1
    return sent


def _mark_failed(notice: OutboxMessage, error: Exception) -> None:
    wait = min(timedelta(minutes=2 ** min(notice.attempts, 10)), LONGEST_WAIT)
    refused = refusals.is_for_good(error)
    OutboxMessage.objects.filter(pk=notice.pk, try_at__isnull=False).update(
        try_at=None if refused else now() + wait, refused=refused, error=refusals.in_words(error)
    )
    is_work_already = notice.letter is not None and notice.letter.must_inform and notice.informs
    to_staff = refused and User.objects.holding(*STAFF).filter(email__iexact=notice.to).exists()
    set_stranded(notice, notice.owed or (refused and not (is_work_already or to_staff)))


def message_to(address: str, subject: str, body: str, village: Village, **more: Any) -> EmailMessage:
    signature = "\n".join(filter(None, [village.name, village.address, village.phone]))
    name, sender = parseaddr(settings.DEFAULT_FROM_EMAIL or village.email or "permits@localhost")
    return EmailMessage(
        subject,
        f"{body}\n\n-- \n{signature}\n",
        formataddr((name or village.name, sender)),
        [address],
        reply_to=[village.email or sender],
        connection=get_connection(backend(village)),
        **more,
    )


def _message(notice: OutboxMessage, village: Village) -> EmailMessage:
    # The same on a second try, so that a mailbox can drop the duplicate.
    name = f"<{notice.pk}.{notice.written_at:%Y%m%d%H%M%S}@{urlsplit(settings.PORTAL_URL).hostname}>"
    message = message_to(notice.to, notice.subject, notice.body, village, headers={"Message-ID": name})
    if notice.letter:
        for document in (pdf_of(notice.letter), *notice.letter.enclosures.filter(size__lte=MOST_ATTACHED)):
            with document.file.open("rb") as file:
                message.attach(document.name, file.read())
    return message


@transaction.atomic
def set_stranded(notice: OutboxMessage, stranded: bool) -> None:
    if notice.case_id and notice.stranded != stranded:
        case = lock_case(notice.case_id)
        case.outbox_messages.filter(pk=notice.pk).update(stranded=stranded)
        refresh_status(case)


def _went_whole(letter: Letter, notice: OutboxMessage) -> bool:
    """Someone with an account can download an enclosure that was too large to attach."""
    too_large = letter.enclosures.filter(size__gt=MOST_ATTACHED).exists()
    return not too_large or letter.case.parties.filter(user__email=notice.to).exists()


@transaction.atomic
def _mark_sent(notice: OutboxMessage, village: Village) -> None:
    if notice.letter_id and notice.case_id and notice.informs and backend(village) == SMTP:
        case = lock_case(notice.case_id)
        letter = Letter.objects.filter(pk=notice.letter_id, must_inform=True, informed_on=None).first()
        if letter and _went_whole(letter, notice):
            ctx = ActContext(case, "mail_accepted")
            mark_informed(ctx, letter, today(), "accepted by the mail server for its addressee")
            catch_up(ctx)
    if backend(village) != FOLDER:
        set_stranded(notice, False)
    body = "" if notice.secret and not village.is_demo else notice.body
    OutboxMessage.objects.filter(pk=notice.pk).update(try_at=None, sent_at=now(), error="", body=body)
