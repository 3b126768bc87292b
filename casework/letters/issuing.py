"""Issuing, printing and voiding letters, and recording that they reached their addressees."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from hashlib import sha256
from io import BytesIO
from typing import Any, NamedTuple

from django.conf import settings
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import FileResponse
from django.template.loader import render_to_string

from casework import words
from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.journal import Change
from casework.cases.kinds import subject_of
from casework.cases.locks import lock_case
from casework.cases.models import Audience, Document
from casework.cases.subjects import Subject
from casework.documents.uploads import store
from casework.letters.facts import Claim, columns_for
from casework.letters.models import Letter
from casework.letters.outbox import NOTICES_SUPPRESSED, notify, notify_parties, notify_staff, withdraw
from casework.letters.pdf import qr_code, render_pdf
from casework.localtime import today
from casework.query_cache import query_cache
from casework.village.models import Letterhead, Village
from ordinance.names import NAMES, section

# By kind of letter: whether the case shows that its addressee got it, whatever became of its e-mail.
WAS_RECEIVED: dict[str, Callable[[Letter], bool]] = {}


class Addressee(NamedTuple):
    name: str
    address: str
    email: str

    @property
    def on_envelope(self) -> str:
        return f"{self.name}\n{self.address}"


def _letterhead_context() -> dict[str, Any]:
    return {"portal": settings.PORTAL_URL, "letterhead": Letterhead.current}


@query_cache()
def issue_letter(
    ctx: ActContext,
    kind: str,
    title: str,
    *,
    template: str,
    announcement: str,
    context: dict[str, Any],
    signed_as: str = Role.INSPECTOR.label,
    must_inform: bool = False,
    inform_by: date | None = None,
    audience: Audience = Audience.RECORD,
    to: Addressee | None = None,
    appealable: bool = True,
    dated: date | None = None,  # if it first went out on paper
    enclosures: Sequence[Document] = (),
    served: bool = False,  # a duty of its own follows its service
    tells: Claim | None = None,  # if its kind does not say
) -> Letter:
    """Issue a letter: freeze the template's text, put it on the record and announce it by e-mail.

    It goes to the parties, or else only `to` this person."""
    if NOTICES_SUPPRESSED.get():
        return Letter(case=ctx.case, kind=kind, title=title)
    subject = subject_of(ctx.case)
    base_context = {
        "village": Village.current(),
        "case": ctx.case,
        "subject": subject,
        "addressee": to or subject.addressee,
        "title": title,
        "dated": dated or ctx.today,
        "enclosures": enclosures,
        "signer": ctx.actor if signed_as else None,
        "signed_as": signed_as,
    }
    base_context["added_paragraph"] = ctx.paragraph.for_letter(kind)
    html = render_to_string(template, _letterhead_context() | base_context | context)
    if 'class="added"' in html:  # not every layout has a place for it
        ctx.paragraph.taken_by = kind
    letter = ctx.case.letters.create(
        kind=kind,
        title=title,
        dated=dated or ctx.today,
        addressed_to=to,
        html=html,
        must_inform=must_inform,
        inform_by=inform_by,
        audience=audience,
        appealable=appealable,
    )
    _put_on_record(ctx, letter, enclosures, tells)
    body = f"{announcement}\n\nThe letter is attached as a PDF."
    owed = not (must_inform or served)  # otherwise it is already someone's work until it goes
    if to:
        reachable = bool(to.address or to.email)
        subject_line = f"{title}: {ctx.case}"
        notify(
            [to.email],
            subject_line,
            body,
            case=ctx.case,
            letter=letter,
            informs=True,
            owed=owed and reachable,
        )
    elif audience == Audience.RECORD:
        notify_parties(ctx.case, title, body, letter=letter, owed=owed)
    return letter


def _put_on_record(
    ctx: ActContext, letter: Letter, enclosures: Iterable[Document], tells: Claim | None = None
) -> None:
    """Keep with a new letter its enclosures and the fact that it tells, and record that it was issued."""
    columns = columns_for(ctx.case, tells, letter)
    vars(letter).update(columns)
    letter.save(update_fields=list(columns))
    letter.enclosures.add(*enclosures)
    ctx.record(
        f"Letter issued: {letter}.",
        audience=Audience(letter.audience),
        letter=letter.pk,
        sha256=sha256(letter.html.encode()).hexdigest(),
    )


def reissue(ctx: ActContext, letter: Letter, html: str) -> None:
    """Send the parties a copy of a withdrawn letter, in which what had changed is brought up to date."""
    names = ("kind", "title", "dated", "audience", "appealable", "must_inform", "inform_by")
    kept = {name: getattr(letter, name) for name in names}
    copy = ctx.case.letters.create(**kept, html=html, copy_of_id=letter.copy_of_id or letter.pk)
    _put_on_record(ctx, copy, letter.enclosures.all())
    notify_parties(
        ctx.case, copy.title, "The letter is attached as a PDF.", letter=copy, owed=not copy.must_inform
    )


def write_notice(
    ctx: ActContext,
    kind: str,
    title: str,
    lead: str,
    *,
    facts: Mapping[str, object] | None = None,
    sections: Mapping[str, str | Sequence[str]] | None = None,
    appealable: bool = True,
    link: str = "",
    **options: Any,
) -> Letter:
    """Issue a letter that has no layout of its own.

    It has a lead sentence, a table of facts, and sections of text or numbered points."""
    offices = ctx.actor.offices if ctx.actor and not ctx.by_party else []
    filled_sections = [
        (heading, text, isinstance(text, str)) for heading, text in (sections or {}).items() if text
    ]
    context = {
        "lead": lead,
        "facts": list((facts or {}).items()),
        "sections": filled_sections,
        "appealable": appealable,
        "link": link,
        "code": link and qr_code(link),
    }
    defaults: dict[str, Any] = {
        "signed_as": offices[0].label if offices else "",
        "must_inform": appealable,
        "appealable": appealable,
        "template": "casework/letters/notice.html",
    }
    options = defaults | options
    announcement = f"{lead}\n\nAnswer here, with no account: {link}" if link else lead
    return issue_letter(
        ctx, kind, title, announcement=announcement, context=context | options.pop("context", {}), **options
    )


def as_html(title: str, template: str, context: dict[str, Any]) -> str:
    """Render a template on the letterhead, dated today."""
    base_context = {"village": Village.current(), "title": title, "dated": today()}
    return render_to_string(template, _letterhead_context() | base_context | context)


def print_pdf(title: str, template: str, context: dict[str, Any]) -> bytes:
    """Return a PDF of how things stand today, which is no letter and is not kept."""
    return render_pdf(as_html(title, template, context))


def pdf_download(title: str, template: str, context: dict[str, Any]) -> FileResponse:
    """Return the PDF of `print_pdf` as a download."""
    name = f"{context['case'].number} {title}" if "case" in context else title
    return FileResponse(
        BytesIO(print_pdf(title, template, context)), as_attachment=True, filename=f"{name}.pdf"
    )


def pdf_of(letter: Letter) -> Document:
    """Return a letter's PDF, which is made from its frozen text and stored on first use."""
    if letter.pdf is None:
        name = f"{letter.case.number or 'Case'} {letter.title}.pdf"
        document = store(ContentFile(render_pdf(letter.html), name))
        with transaction.atomic():
            lock_case(letter.case_id)
            # Of two that are made at once, the first is kept; the other is swept away as unclaimed.
            if Letter.objects.filter(pk=letter.pk, pdf=None, html=letter.html).update(pdf=document):
                Document.objects.filter(pk=document.pk).update(
                    case=letter.case, title=letter.title, audience=letter.audience
                )
        letter.refresh_from_db()
        return pdf_of(letter)  # which makes it again if part of it was sealed meanwhile
    return letter.pdf


def void_letters(ctx: ActContext, **which: Any) -> None:
    """Void the case's letters that match this filter, and stop sending them.

    Each stays on the record as it was issued. Whoever downloads it later sees that it is void."""
    named = ctx.case.letters.filter(**which)
    letters = ctx.case.letters.filter(Q(pk__in=named) | Q(copy_of__in=named), voided_on=None)
    withdraw(ctx, ctx.case.outbox_messages.filter(letter__in=letters))
    if ctx.undo_record and ctx.undo_record.case_id != ctx.case.pk:  # its journal watches only its own case
        voided = {"voided_on": ctx.today.isoformat()}
        ctx.undo_record.changes += [
            Change(Letter._meta.label, letter.pk, {"voided_on": None}, voided)
            for letter in letters.only("pk")
        ]
    letters.update(voided_on=ctx.today)


def stamped_void(letter: Letter) -> bytes:
    """Return a voided letter's PDF, with the word VOID on every page."""
    return render_pdf(
        letter.html.replace("<body>", render_to_string("casework/letters/void.html", {"letter": letter}), 1)
    )


def refused_letter_mail(subject: Subject, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """Return the refused e-mails that `mark_informed` may clear, for an act's `undo`."""
    mail = subject.case.outbox_messages
    refused = mail.filter(informs=True, refused=True).exclude(letter=None)
    return [mail.filter(pk__in=list(refused.values_list("pk", flat=True)))]


def mark_informed(ctx: ActContext, letter: Letter, on: date, how: str) -> None:
    """Record that a letter reached its addressee, and tell the office if that was too late."""
    letter.informed_on = on
    letter.save(update_fields=["informed_on"])
    letter.outbox_messages.filter(informs=True, refused=True).update(refused=False)
    ctx.record(f'"{letter}" was {how}.', on=on, citation=section("8(c)(2)") if letter.inform_by else "")
    if letter.informed_late and letter.inform_by:
        text = (
            f'For the {NAMES.attorney}: "{letter}" was issued on {words.day(letter.dated)} but went out on '
            f"{words.day(on)}, after the last day to inform the applicant, {words.day(letter.inform_by)}. "
            "It stands."
        )
        ctx.record(text, on=on, audience=Audience.OFFICE)
        notify_staff(ctx.case, [Role.INSPECTOR, Role.CLERK], "A letter went out late", text)
