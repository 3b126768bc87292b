"""Sealing what should not be in view, with a redacted copy in its place (15-8-8(c)(7))."""

from collections.abc import Mapping, Sequence
from typing import Any

from casework.accounts.models import OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import corrected, final
from casework.acts.wrapper import act
from casework.cases.locks import lock_case
from casework.cases.models import Audience, Case, Document, Message
from casework.cases.subjects import Subject
from casework.documents import seals
from casework.documents.copies import Copy, CopyKind, copied_photographs, is_sealed, with_its_copies
from casework.documents.forms import LiftSealForm, SealFileForm, SealMessageForm
from casework.documents.photographs import without_location
from casework.exceptions import Refused
from casework.letters.models import Seal
from ordinance.names import NAMES, section

CITES = section("8(c)(7)")


def _cases_with_its_photograph(subject: Subject, inputs: Mapping[str, Any]) -> set[int]:
    """Return the ids of the other cases that a photograph was copied to.

    Those are violations, which are locked before the case that it came from.
    """
    document = inputs["seal"].document if "seal" in inputs else inputs.get("document")
    copies = copied_photographs(document) if document else Document.objects.none()
    return {copy.case_id for copy in copies if copy.case_id and copy.case_id != subject.case_id}


def _context_for(ctx: ActContext, document: Document) -> ActContext:
    """Return the act's context on the case that has this document, which is locked if it is another."""
    assert document.case_id is not None
    return ctx if document.case_id == ctx.case.pk else ctx.on_case(lock_case(document.case_id))


def _warn_of_other_cases(ctx: ActContext, document: Document, family: Sequence[Copy]) -> None:
    """Warn of each other case that shows the same file, and that this seal does not reach."""
    related = Document.objects.filter(sha256=document.sha256) | document.made_from.exclude(preview="")
    staying = related.exclude(pk__in=[copy.document.pk for copy in family]).values("pk")
    elsewhere = Case.objects.visible_to(ctx.by).filter(documents__in=staying, number__isnull=False)
    for number in elsewhere.exclude(pk=ctx.case.pk).values_list("number", flat=True).distinct():
        ctx.effects.append(f"The same file stays in view on {number}, until you seal it there too.")


def _seal_copies(ctx: ActContext, seal: Seal, copies: Sequence[Copy], stand_in: Document) -> None:
    """Seal each copy of a file that was just sealed, and record that on the copy's own case."""
    visible = set(Case.objects.visible_to(ctx.by).filter(documents__in=[copy.document for copy in copies]))
    other_cases = set()
    for document, kind in copies:
        copy_ctx = _context_for(ctx, document)
        is_known = copy_ctx.case in visible and copy_ctx.case.number
        label = f'"{document}" on {copy_ctx.case.number}' if is_known else "A file on another case"
        label = f'"{document}"' if copy_ctx is ctx else label
        if is_sealed(document):
            ctx.effects.append(
                f"{label} was made from it, and is already sealed. Check what its stand-in shows."
            )
            continue
        if kind is CopyKind.FROM_SHEETS:
            ctx.effects.append(
                f"{label} was made from it, so all of that is sealed too. To keep part of it in view, go "
                "back and redact it first."
            )
            seals.seal_document(copy_ctx, document, seals.placeholder_for(document), seal.reason)
        else:
            copy_stand_in = stand_in if kind is CopyKind.IDENTICAL else without_location(stand_in)
            seals.seal_document(copy_ctx, document, copy_stand_in, seal.reason, follows=seal)
        if copy_ctx is not ctx:
            copy_ctx.record(
                "A file was sealed, with the one that it came from.", audience=Audience(document.audience)
            )
            other_cases.add(str(copy_ctx.case.number) if is_known else "another case")
    if other_cases:
        text = f"Copies were sealed too, on {', '.join(sorted(other_cases))}."
        ctx.afterward(lambda: ctx.record(text, audience=Audience.OFFICE))


@act(
    "Seal a file",
    on=Subject,
    by=OFFICE,
    cites=CITES,
    form=SealFileForm,
    place="",
    tab="letters",
    undo=corrected("lift_seal"),
    above=_cases_with_its_photograph,
)
def seal_file(
    ctx: ActContext,
    subject: Subject,
    *,
    document: Document,
    reason: str,
    copy: Document | None = None,
    taken_out: str = "",
    unsearched: Sequence[str] = (),
) -> None:
    """The original stays in the record, where only the {clerk} can open it. Everyone else gets the redacted
    copy, or else a sheet that says it is sealed. What was already sent or downloaded cannot be called back.
    Whatever the portal has made from it is sealed too, on any case."""
    document.refresh_from_db()
    if document.case_id != ctx.case.pk:
        raise Refused("That file is no longer on this case.")
    if copy and copy.sha256 == document.sha256:
        raise Refused("That copy is the same file as the original.", "copy")
    if is_sealed(document):
        raise Refused(
            f"It is already sealed. To redact it differently, the {NAMES.clerk} first lifts the seal."
        )
    if unsearched:
        ctx.effects.append(
            f"Your words may stay readable where the portal could not search. {' '.join(unsearched)} Read "
            "those pages first."
        )
    family = with_its_copies(document)
    _warn_of_other_cases(ctx, document, family)
    stand_in = copy or seals.placeholder_for(document)
    _seal_copies(ctx, seals.seal_document(ctx, document, stand_in, reason), family[1:], stand_in)
    replaced = ", and a redacted copy was put in its place" if copy else ""
    ctx.record(f"A file was sealed{replaced}.", audience=Audience(document.audience))
    ctx.record(f"Why it was sealed: {reason}\n{taken_out}".strip(), audience=Audience.OFFICE)


@act(
    "Seal a message",
    on=Subject,
    by=OFFICE,
    cites=CITES,
    form=SealMessageForm,
    place="",
    tab="messages",
    undo=corrected("lift_seal"),
)
def seal_message(ctx: ActContext, subject: Subject, *, message: Message, reason: str, left: str = "") -> None:
    """Its words stay in the record, where only the {clerk} can read them. An e-mail that has already gone
    cannot be called back. A file that came with it is sealed apart, under “Letters and history”."""
    if ctx.case.seals.in_force().filter(message=message).exists():
        raise Refused("It is already sealed.")
    seals.seal_text(ctx, ctx.case.messages.get(pk=message.pk), left, reason)
    ctx.record("A message was sealed.", audience=Audience.BOTH)
    ctx.record(f"Why it was sealed: {reason}", audience=Audience.OFFICE)


def _copied_while_sealed(seal: Seal) -> list[Copy]:
    """Return the copies that were made of a sealed file's stand-in, and that nobody has sealed since."""
    if seal.document is None or (seal.follows and not seal.follows.lifted_on):
        return []
    same = Document.objects.filter(file=seal.document.file.name).exclude(case=None)
    photographs = seal.document.copies.exclude(preview="").exclude(case=None)
    copies = [
        *(Copy(document, CopyKind.IDENTICAL) for document in same),
        *(Copy(document, CopyKind.WITHOUT_LOCATION) for document in photographs),
    ]
    return [copy for copy in copies if not copy.document.seals.exists()]


def _is_copy_of_a_sealed_file(seal: Seal) -> bool:
    """Say whether the seal is on a copy of a file that is still sealed."""
    if seal.follows:
        return not seal.follows.lifted_on
    return bool(seal.document and any(map(is_sealed, seal.document.made_from.all())))


def _restore_copies(ctx: ActContext, seal: Seal, later: Sequence[Copy]) -> None:
    """Lift the seals that follow this one, and put the original into the copies that were made `later`."""
    assert seal.original is not None
    followers = list(seal.followers.filter(lifted_on=None).exclude(document__case=None))
    for document, kind in later:  # each is put on the record as if it had been sealed with the rest
        copy_ctx = _context_for(ctx, document)
        original = seal.original if kind is CopyKind.IDENTICAL else without_location(seal.original)
        followers.append(seals.as_if_sealed(copy_ctx, document, original, seal))
    for follower in followers:
        assert follower.document is not None
        if follower.case_id == ctx.case.pk:
            seals.lift(ctx, follower)
            continue
        with lock_related_case(ctx, follower.case) as (copy_ctx, _):
            seals.lift(copy_ctx, follower)
            text = "A seal was lifted, with that of the file that it came from."
            copy_ctx.record(text, audience=Audience(follower.document.audience))


@act(
    "Lift the seal",
    on=Subject,
    by=(Role.CLERK,),
    cites=CITES,
    form=LiftSealForm,
    when=lambda subject: subject.case.seals.in_force(),
    place="",
    tab="letters",
    undo=final("It can be sealed again."),
    above=_cases_with_its_photograph,
)
def lift_seal(ctx: ActContext, subject: Subject, *, seal: Seal, reason: str) -> None:
    """The original goes back in view, for everyone who could see it before. So do its copies on other
    cases."""
    if (in_force := ctx.case.seals.in_force().filter(pk=seal.pk).first()) is None:
        raise Refused("That seal has already been lifted.")
    if _is_copy_of_a_sealed_file(in_force):
        ctx.effects.append(
            f'"{in_force}" is a copy of a file that is still sealed. Lifting this seal puts what that one '
            "hides back in view here."
        )
    later = _copied_while_sealed(in_force)
    seals.lift(ctx, in_force)
    if in_force.document:
        _restore_copies(ctx, in_force, later)
        for copy in ctx.case.seals.in_force().filter(document__made_from=in_force.document):
            ctx.effects.append(f'"{copy}" was made from it, and stays sealed until you lift that seal too.')
    audience = Audience(in_force.document.audience) if in_force.document else Audience.BOTH
    ctx.record(f"A seal was lifted.\n{reason}", audience=audience)
