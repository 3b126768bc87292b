"""Putting a stand-in in the place of a file or a message, wherever the record holds it, and back."""

from io import BytesIO
from pathlib import PurePath

from django.core.files.base import ContentFile
from django.utils.html import linebreaks
from PIL import Image, ImageDraw

from casework.acts.context import ActContext
from casework.cases.models import Audience, Document, Event, Message
from casework.documents.photographs import photograph_data_url, store_photograph
from casework.documents.uploads import store
from casework.jobs.models import Job
from casework.letters.issuing import print_pdf
from casework.letters.models import Letter, Seal
from casework.letters.pdf import render_pdf
from ordinance.names import NAMES

CONTENT_FIELDS = ("name", "file", "preview", "size", "sha256")
PLACEHOLDER = "Sealed"
PLACEHOLDER_TEXT = f"This was sealed by the Village. The {NAMES.clerk} holds the original."


def is_placeholder(stand_in: Document) -> bool:
    """Say whether what stands in for a sealed file only says so, and is no redacted copy."""
    return PurePath(stand_in.name).stem == PLACEHOLDER


def placeholder_for(document: Document) -> Document:
    """Store a PDF, or for a photograph a picture, that says only that the file is sealed."""
    if not document.preview:
        return store(
            ContentFile(
                print_pdf("Sealed", "casework/letters/sealed.html", {"text": PLACEHOLDER_TEXT}),
                f"{PLACEHOLDER}.pdf",
            )
        )
    picture = Image.new("RGB", (600, 400), "#dfe1e2")
    ImageDraw.Draw(picture).text((300, 200), "Sealed by the Village", "black", anchor="mm", font_size=44)
    picture.save(jpeg := BytesIO(), "JPEG")
    return store_photograph(ContentFile(jpeg.getvalue(), f"{PLACEHOLDER}.jpg"))


def _archive(document: Document) -> Document:
    """Return a new document with the same content, which is on no case and is never discarded."""
    return Document.objects.create(
        audience=Audience.RECORD, **{name: getattr(document, name) for name in CONTENT_FIELDS}
    )


def _replace(seal: Seal, document: Document, replacement: Document) -> Document:
    """Put other content into a document, and return a kept copy of what it held."""
    original = _archive(document)
    seal.fingerprints.append([document.pk, document.sha256])
    for name in CONTENT_FIELDS:
        setattr(document, name, getattr(replacement, name))
    document.save(update_fields=CONTENT_FIELDS)
    return original


def _reword(seal: Seal, letter: Letter, old: str, new: str) -> None:
    """Replace some of a letter's HTML, and make its PDF again."""
    letter.html = letter.html.replace(old, new)
    letter.save(update_fields=["html"])
    if letter.pdf:
        _replace(seal, letter.pdf, store(ContentFile(render_pdf(letter.html), letter.pdf.name)))


def _take_out_of_letters(ctx: ActContext, seal: Seal, old: str, new: str, **filters: str) -> None:
    """Replace `old` with `new` in the site's letters, and note each on the seal.

    `new` names its seal, so that lifting one seal cannot uncover what another covers.
    """
    # SQLite takes no pattern as long as a picture.
    for letter in Letter.objects.filter(case__site=ctx.case.site, html__contains=old[:2000], **filters):
        if old in letter.html:
            _reword(seal, letter, old, new)
            seal.in_letters.append([letter.pk, old, new])


def seal_document(
    ctx: ActContext, document: Document, stand_in: Document, reason: str, follows: Seal | None = None
) -> Seal:
    """Put a stand-in in a file's place, on the case and in letters.

    Return the seal, which keeps the original.
    """
    seal = ctx.case.seals.create(on=ctx.today, reason=reason, document=document, follows=follows)
    Job.objects.filter(key__startswith=document.sha256).delete()  # their results hold the file's words
    if document.preview:
        marked = f'data-seal="{seal.pk}" src="{photograph_data_url(stand_in)}"'
        _take_out_of_letters(ctx, seal, f'src="{photograph_data_url(document)}"', marked)
    seal.original = _replace(seal, document, stand_in)
    seal.save()
    ctx.attach(document, audience=Audience(document.audience))
    return seal


def as_if_sealed(ctx: ActContext, copy: Document, original: Document, follows: Seal) -> Seal:
    """Return a seal for a copy that was made of a stand-in, so that lifting it brings in the original."""
    return ctx.case.seals.create(
        on=ctx.today,
        reason=follows.reason,
        document=copy,
        original=(kept_original := _archive(original)),
        fingerprints=[[copy.pk, kept_original.sha256]],
        follows=follows,
    )


def carry_seal(ctx: ActContext, source_id: int, copy: Document) -> None:
    """Put a new copy under the seal that its source is under, if there is one."""
    seal = Seal.objects.in_force().filter(document=source_id).first()
    if seal and seal.original:
        first = seal.follows if seal.follows and not seal.follows.lifted_on else seal
        as_if_sealed(ctx, copy, seal.original, first)


def _quote(events: list[int], text: str) -> None:
    """Set the message that these events quote."""
    for event in Event.objects.filter(pk__in=events):
        Event.objects.filter(pk=event.pk).update(data=event.data | {"message": text})


def seal_text(ctx: ActContext, message: Message, left: str, reason: str) -> None:
    """Replace a message with what is `left` in view, and do so in its event, letters and e-mails too."""
    original, stand_in = (
        message.text,
        f"{left}\n\n[Part of this was sealed by the Village.]" if left else PLACEHOLDER_TEXT,
    )
    # Each message has one event, in the same order.
    earlier = ctx.case.messages.filter(pk__lt=message.pk).count()
    events = [ctx.case.events.filter(data__has_key="message")[earlier].pk]
    seal = ctx.case.seals.create(on=ctx.today, reason=reason, message=message, text=original, events=events)
    _quote(events, stand_in)
    marked = f'<div data-seal="{seal.pk}">{linebreaks(stand_in, autoescape=True)}</div>'
    _take_out_of_letters(ctx, seal, linebreaks(original, autoescape=True), marked, kind="enclosure")
    quoted = f"wrote:\n\n{original}\n\n"
    for email in ctx.case.outbox_messages.filter(body__contains=quoted[:2000]):
        body = email.body.replace(quoted, f"wrote:\n\n{stand_in}\n\n")
        ctx.case.outbox_messages.filter(pk=email.pk).update(body=body)
    ctx.case.messages.filter(pk=message.pk).update(text=stand_in)
    seal.save()


def lift(ctx: ActContext, seal: Seal) -> None:
    """Put back the file or the words that a seal replaced, on the case and in letters."""
    for pk, old, new in seal.in_letters:
        _reword(seal, Letter.objects.get(pk=pk), new, old)
    if seal.document and seal.original:
        _replace(seal, seal.document, seal.original)
        ctx.attach(seal.document, audience=Audience(seal.document.audience))
    _quote(seal.events, seal.text)
    ctx.case.messages.filter(pk__in=[seal.message_id]).update(text=seal.text)
    seal.lifted_on = ctx.today
    seal.save()
