"""A letter in staff's own words, and one that the post office has sent back."""

from datetime import date

from casework.accounts.models import COUNTER, OFFICE
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Audience, Document
from casework.cases.subjects import Subject
from casework.exceptions import refuse_if_before
from casework.letters.forms import LetterForm, ReturnForm
from casework.letters.issuing import Addressee, write_notice
from casework.letters.models import Letter
from casework.words import day


@act(
    "Write a letter",
    on=Subject,
    by=OFFICE,
    form=LetterForm,
    when=lambda subject: subject.case.number,
    place="",
    tab="letters",
    undo=struck(),
    writes=Writes.INSTRUMENT,
)
def write_letter(
    ctx: ActContext,
    subject: Subject,
    *,
    name: str,
    address: str,
    heading: str,
    text: str,
    email: str = "",
    enclosure: Document | None = None,
) -> None:
    """It goes on the Village's letterhead over your name, and stays on the case, where the parties can read
    it. It is not a decision, an order or a request for information, and it moves no deadline."""
    ctx.attach(enclosure, f"Enclosed with: {heading}")
    write_notice(
        ctx,
        "free",
        heading,
        "The Village has written to you.",
        appealable=False,
        must_inform=True,
        to=Addressee(name, address, email),
        enclosures=[enclosure] if enclosure else [],
        template="casework/letters/free.html",
        context={"text": text},
    )


@act(
    "Record that it came back in the mail",
    on=Subject,
    by=COUNTER,
    form=ReturnForm,
    place="",
    tab="letters",
    undo=struck(
        "case__letters__returned_on",
        also=lambda subject, inputs: [subject.case.outbox_messages.exclude(post_to="").exclude(letter=None)],
    ),
)
def record_return(
    ctx: ActContext, subject: Subject, *, letter: Letter, on: date, why: str, post_to: str = ""
) -> None:
    """The day on which it was mailed stands, and no deadline moves. If it is an order, ask the
    {attorney} whether to serve it again. With a new address, it joins today's mail, and an order goes
    certified again. That does not change the address on the case."""
    refuse_if_before(on, letter.dated, "The letter was written", "on")
    letter = ctx.case.letters.defer("html").get(pk=letter.pk)
    ctx.confirm_if_duplicate(letter.returned_on == on, "Its return on that day")
    letter.returned_on = on
    letter.save(update_fields=["returned_on"])
    lines = [f'"{letter}" of {day(letter.dated)} came back in the mail.', why]
    if post_to:
        lines.append(f"It is to go to: {', '.join(post_to.splitlines())}")
    ctx.record("\n".join(lines), on=on, audience=Audience.OFFICE)
    if post_to:
        ctx.case.outbox_messages.create(
            letter=letter, subject=str(letter), post_to=post_to, try_at=None, owed=True, stranded=True
        )
