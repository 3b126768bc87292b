"""Recording a meeting's public notice, agenda, proof of posting and minutes."""

from datetime import date, datetime

from django.db import transaction
from django.utils.formats import date_format

from appeals.models import PUBLIC_NOTICE_HOURS, Hearing, Meeting
from casework.accounts.models import User
from casework.acts.context import ActContext
from casework.cases.locks import lock_case
from casework.cases.models import Audience, Document
from casework.deadlines.sweep import catch_up
from casework.exceptions import Refused
from casework.localtime import now
from casework.village.models import OfficeChange
from casework.words import day


def _give_notice(meeting: Meeting, how: str, at: datetime, corrects: bool) -> str:
    """Record a meeting's public notice, and return it in words. A timely notice goes on counting for what it
    named, whatever notice follows it."""
    if at > now():
        raise Refused("Enter a time that has passed.", "noticed_at")
    timely = at <= meeting.notice_due_at
    if timely or corrects or not meeting.duly_noticed:
        meeting.noticed_how, meeting.noticed_at = how, at
    for hearing in meeting.hearings.filter(state=Hearing.State.SET, appeal__filed_on__lte=at.date()):
        if corrects or not hearing.duly_noticed:
            hearing.noticed_at = at
            hearing.save(update_fields=["noticed_at"])
    text = f"{Meeting.Notice(how).label} on {date_format(at, 'DATETIME_FORMAT')}"
    if not timely:
        text += f" That is less than {PUBLIC_NOTICE_HOURS} hours ahead, leaving out any Sunday or holiday."
    return text


@transaction.atomic
def record_papers(
    meeting: Meeting,
    by: User,
    *,
    how: str = "",
    at: datetime | None = None,
    corrects: bool = False,
    newspaper_told_on: date | None = None,
    **papers: Document | None,
) -> None:
    """Record a meeting's public notice, agenda, proof of posting or minutes, and note it on each case on its
    agenda."""
    sentences = [_give_notice(meeting, how, at, corrects)] if at else []
    if newspaper_told_on:
        meeting.newspaper_told_on = newspaper_told_on
        sentences.append(f"The notice went to the official newspaper on {day(newspaper_told_on)}.")
    meeting.save()
    for kind, document in papers.items():
        if document:
            Document.objects.filter(pk=document.pk, case=None).update(
                audience=Audience.RECORD, uploaded_by=by
            )
            sentences.append(
                f"{meeting.papers.create(kind=kind, document=document).get_kind_display()} added."
            )
    if not sentences:
        raise Refused("Enter the public notice, or choose a file.")
    text = f"Meeting of {meeting}: {' '.join(sentences)}"
    OfficeChange.objects.create(by=by, text=text)
    for pk in sorted(set(meeting.hearings.values_list("appeal__case", flat=True))):
        ctx = ActContext(lock_case(pk), "record_papers", "Wis. Stat. 19.84", by)
        ctx.record(text)
        catch_up(ctx)
