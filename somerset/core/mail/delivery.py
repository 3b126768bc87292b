"""Sending the outbox. A rare duplicate is better than a lost notice."""

import logging
from datetime import timedelta
from email.utils import formataddr
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.db import transaction
from django.db.models import F

from somerset.core.cases.locks import lock_case
from somerset.core.cases.record import Step
from somerset.core.clocks.standing import refresh_standing
from somerset.core.clocks.sweep import catch_up
from somerset.core.localtime import now, today
from somerset.core.notices.letters import mark_informed, pdf_of
from somerset.core.notices.models import Letter, Notice
from somerset.core.notices.outbox import FOLDER
from somerset.core.village.models import Village

log = logging.getLogger(__name__)

SMTP = "django.core.mail.backends.smtp.EmailBackend"
LEASE = timedelta(minutes=5)  # if a sender dies, another takes over after this long
MOST_IN_A_BATCH = 2000
MOST_ATTACHED = 10 * 2**20  # bytes of one enclosure
LONGEST_WAIT = timedelta(hours=1)
BATCH_TIME = timedelta(seconds=45)  # a mail server that hangs must not hold up the next sweep


def backend(village: Village) -> str:
    return FOLDER if village.is_demo else settings.EMAIL_BACKEND


def deliver() -> int:
    """Send what is due. Returns the number sent."""
    village, sent, stop_at = Village.current(), 0, now() + BATCH_TIME
    for notice in Notice.objects.filter(try_at__lte=now()).order_by("try_at", "id")[:MOST_IN_A_BATCH]:
        if now() > stop_at:
            break
        mine = Notice.objects.filter(pk=notice.pk)
        if not mine.filter(try_at=notice.try_at).update(try_at=now() + LEASE, attempts=F("attempts") + 1):
            continue
        try:
            _message(notice, village).send()
        except Exception as error:
            log.warning("Notice %s was not sent: %r", notice.pk, error)
            wait = min(timedelta(minutes=2 ** min(notice.attempts, 10)), LONGEST_WAIT)
            mine.update(try_at=now() + wait, error=f"{type(error).__name__}: {error}"[:1000])
            set_stranded(notice, notice.owed)
        else:
            _mark_sent(notice, village)
            sent += 1
    return sent


def _message(notice: Notice, village: Village) -> EmailMessage:
    signature = "\n".join(filter(None, [village.name, village.address, village.phone]))
    sender = settings.DEFAULT_FROM_EMAIL or village.email or "permits@localhost"
    message = EmailMessage(
        notice.subject,
        f"{notice.body}\n\n-- \n{signature}\n",
        formataddr((village.name, sender)),
        [notice.to],
        reply_to=[village.email or sender],
        # The same on a second try, so that a mailbox can drop the duplicate.
        headers={
            "Message-ID": (
                f"<{notice.pk}.{notice.written_at:%Y%m%d%H%M%S}@{urlsplit(settings.PORTAL_URL).hostname}>"
            )
        },
        connection=get_connection(backend(village)),
    )
    if notice.letter:
        for document in (pdf_of(notice.letter), *notice.letter.enclosures.filter(size__lte=MOST_ATTACHED)):
            with document.file.open("rb") as file:
                message.attach(document.name, file.read())
    return message


@transaction.atomic
def set_stranded(notice: Notice, stranded: bool) -> None:
    if notice.case_id and notice.stranded != stranded:
        case = lock_case(notice.case_id)
        case.notices.filter(pk=notice.pk).update(stranded=stranded)
        refresh_standing(case)


def _went_whole(letter: Letter, notice: Notice) -> bool:
    """Someone with an account can download an enclosure that was too large to attach."""
    too_large = letter.enclosures.filter(size__gt=MOST_ATTACHED).exists()
    return not too_large or letter.case.parties.filter(user__email=notice.to).exists()


@transaction.atomic
def _mark_sent(notice: Notice, village: Village) -> None:
    if notice.letter_id and notice.case_id and notice.informs and backend(village) == SMTP:
        case = lock_case(notice.case_id)
        letter = Letter.objects.filter(pk=notice.letter_id, must_inform=True, informed_on=None).first()
        if letter and _went_whole(letter, notice):
            step = Step(case, "mail_accepted")
            mark_informed(step, letter, today(), "accepted by the mail server for its addressee")
            catch_up(step)
    if backend(village) != FOLDER:
        set_stranded(notice, False)
    body = "" if notice.secret and not village.is_demo else notice.body
    Notice.objects.filter(pk=notice.pk).update(try_at=None, sent_at=now(), error="", body=body)
