"""Issuing letters, and recording that they reached the applicant."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from hashlib import sha256
from io import BytesIO
from typing import Any, NamedTuple

from django.conf import settings
from django.core.files.base import ContentFile
from django.db import transaction
from django.http import FileResponse
from django.template.loader import render_to_string

from somerset.core import words
from somerset.core.accounts.models import Role
from somerset.core.cases.following import EVERY_KIND, follows
from somerset.core.cases.journal import Change
from somerset.core.cases.kinds import subject_of
from somerset.core.cases.locks import lock_case
from somerset.core.cases.models import Audience, Document
from somerset.core.cases.record import Step
from somerset.core.cases.uploads import store
from somerset.core.localtime import today
from somerset.core.notices.models import Letter, unsent_letters
from somerset.core.notices.outbox import IN_SILENCE, notify, notify_parties, notify_staff
from somerset.core.notices.pdf import qr_code, render_pdf
from somerset.core.reading import remembering
from somerset.core.village.models import Letterhead, Village

# What higher apps add to every letter, such as the times to appeal.
FRAMING: dict[str, Callable[[], object]] = {
    "portal": lambda: settings.PORTAL_URL,
    "letterhead": Letterhead.current,
}


class Addressee(NamedTuple):
    name: str
    address: str
    email: str

    @property
    def on_envelope(self) -> str:
        return f"{self.name}\n{self.address}"


@remembering()
def issue_letter(
    step: Step,
    kind: str,
    title: str,
    *,
    announcement: str,
    context: dict[str, Any],
    signed_as: str = Role.INSPECTOR.label,
    must_inform: bool = False,
    inform_by: date | None = None,
    audience: Audience = Audience.RECORD,
    to: Addressee | None = None,
    template: str = "",
    appealable: bool = True,
    dated: date | None = None,  # if it first went out on paper
    enclosures: Sequence[Document] = (),
    served: bool = False,  # a duty of its own follows its service
) -> Letter:
    """Freeze `letters/<kind>.html`, put it on the record and announce it by e-mail: to the parties, or else
    only `to` this person."""
    if IN_SILENCE.get():
        return Letter(case=step.case, kind=kind, title=title)
    subject = subject_of(step.case)
    frame = {
        "village": Village.current(),
        "case": step.case,
        "subject": subject,
        "addressee": to or subject.addressee,
        "title": title,
        "dated": dated or step.today,
        "enclosures": enclosures,
        "signer": step.actor if signed_as else None,
        "signed_as": signed_as,
    }
    frame["added_paragraph"] = step.paragraph.for_letter(kind)
    html = render_to_string(f"letters/{template or kind}.html", FRAMING | frame | context)
    if 'class="added"' in html:  # not every layout has a place for it
        step.paragraph.taken_by = kind
    letter = step.case.letters.create(
        kind=kind,
        title=title,
        dated=dated or step.today,
        addressed_to=to,
        html=html,
        must_inform=must_inform,
        inform_by=inform_by,
        audience=audience,
        appealable=appealable,
    )
    letter.enclosures.add(*enclosures)
    step.record(
        f"Letter issued: {title}.",
        audience=audience,
        letter=letter.pk,
        sha256=sha256(html.encode()).hexdigest(),
    )
    body = f"{announcement}\n\nThe letter is attached as a PDF."
    owed = not (must_inform or served)  # otherwise it is already someone's work until it goes
    if to:
        reachable = bool(to.address or to.email)
        subject_line = f"{title}: {step.case}"
        notify(
            [to.email],
            subject_line,
            body,
            case=step.case,
            letter=letter,
            informs=True,
            owed=owed and reachable,
        )
    elif audience == Audience.RECORD:
        notify_parties(step.case, title, body, letter=letter, owed=owed)
    return letter


def write_notice(
    step: Step,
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
    """A letter with no layout of its own: a lead sentence, a table of facts, and sections of text or
    numbered points."""
    offices = step.actor.offices if step.actor and not step.by_party else []
    shown = [(heading, text, isinstance(text, str)) for heading, text in (sections or {}).items() if text]
    context = {
        "lead": lead,
        "facts": list((facts or {}).items()),
        "sections": shown,
        "appealable": appealable,
        "link": link,
        "code": link and qr_code(link),
    }
    usual: dict[str, Any] = {
        "signed_as": offices[0].label if offices else "",
        "must_inform": appealable,
        "appealable": appealable,
        "template": "notice",
    }
    options = usual | options
    announcement = f"{lead}\n\nAnswer here, with no account: {link}" if link else lead
    return issue_letter(
        step, kind, title, announcement=announcement, context=context | options.pop("context", {}), **options
    )


def as_html(title: str, template: str, context: dict[str, Any]) -> str:
    frame = {"village": Village.current(), "title": title, "dated": today()}
    return render_to_string(f"letters/{template}.html", FRAMING | frame | context)


def print_now(title: str, template: str, context: dict[str, Any]) -> bytes:
    """A PDF of how things stand today, which is no letter and is not kept."""
    return render_pdf(as_html(title, template, context))


def pdf_download(title: str, template: str, context: dict[str, Any]) -> FileResponse:
    name = f"{context['case'].number} {title}" if "case" in context else title
    return FileResponse(
        BytesIO(print_now(title, template, context)), as_attachment=True, filename=f"{name}.pdf"
    )


def pdf_of(letter: Letter) -> Document:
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


def void_letters(step: Step, **which: Any) -> None:
    """The letter stays on the record as it was issued. Whoever downloads it later sees that it is void."""
    letters = step.case.letters.filter(voided_on=None, **which)
    step.case.notices.filter(letter__in=letters).update(try_at=None, stranded=False, refused=False)
    if step.entry and step.entry.case_id != step.case.pk:  # its journal watches only its own case
        voided = {"voided_on": step.today.isoformat()}
        step.entry.changes += [
            Change(Letter._meta.label, each.pk, {"voided_on": None}, voided) for each in letters.only("pk")
        ]
    letters.update(voided_on=step.today)


# For a kind of letter that can be overtaken before it goes out: whether it must still go.
STILL_TO_GO: dict[str, Callable[[Any, Letter], bool]] = {}


def is_the_latest(subject: Any, letter: Letter) -> bool:
    return not subject.case.letters.filter(
        kind=letter.kind,
        pk__gt=letter.pk,
        voided_on=None,
        **({"addressed_to": letter.addressed_to} if letter.addressed_to else {}),
    ).exists()


@follows(EVERY_KIND)
def withdraw_overtaken_letters(step: Step, subject: Any) -> None:
    for letter in unsent_letters(step.case):
        if letter.kind in STILL_TO_GO and not STILL_TO_GO[letter.kind](subject, letter):
            void_letters(step, pk=letter.pk)
            step.record(
                f'"{letter}" of {words.day(letter.dated)} was withdrawn before it went out.',
                audience=Audience(letter.audience),
            )


def stamped_void(letter: Letter) -> bytes:
    return render_pdf(
        letter.html.replace("<body>", render_to_string("letters/void.html", {"letter": letter}), 1)
    )


def mark_informed(step: Step, letter: Letter, on: date, how: str) -> None:
    letter.informed_on = on
    letter.save(update_fields=["informed_on"])
    letter.notices.filter(informs=True, refused=True).update(refused=False)
    step.record(f'"{letter}" was {how}.', on=on, citation="15-8-8(c)(2)" if letter.inform_by else "")
    if letter.informed_late and letter.inform_by:
        text = (
            f'For the Village Attorney: "{letter}" was issued on {words.day(letter.dated)} but went out on '
            f"{words.day(on)}, after the last day to inform the applicant, {words.day(letter.inform_by)}. "
            "It stands."
        )
        step.record(text, on=on, audience=Audience.OFFICE)
        notify_staff(step.case, [Role.INSPECTOR, Role.CLERK], "A letter went out late", text)
