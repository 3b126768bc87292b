"""Messages between the parties and the office. They move no clock."""

from casework.accounts.models import OFFICE, Role
from casework.acts.context import ActContext
from casework.acts.undo import final
from casework.acts.wrapper import act
from casework.cases.forms import MessageForm
from casework.cases.models import Audience, Document
from casework.cases.subjects import Subject
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_parties, notify_staff, notify_users

INFORMAL = "This is a message. It is not a formal request, answer or decision, and it moves no deadline."


@act(
    "Send a message",
    on=Subject,
    by=(Role.APPLICANT, *OFFICE),
    form=MessageForm,
    when=lambda subject: subject.case.before_village,
    place="",
    tab="messages",
    undo=final("A message cannot be called back once it is sent.", "send_message"),
)
def send_message(ctx: ActContext, subject: Subject, *, text: str, document: Document | None = None) -> None:
    """The Village's staff and everyone on the applicant's side can read it, and it stays on the case. A
    message is never a formal request for information or an answer to one, and it moves no deadline."""
    case = ctx.case
    from_office = Role.APPLICANT not in case.roles_of(ctx.by)
    if from_office:
        case.messages.update(awaits_reply=False)
    case.messages.create(
        by=ctx.by, from_office=from_office, text=text, document=document, awaits_reply=not from_office
    )
    ctx.attach(document, "Sent with a message", Audience.BOTH)
    ctx.record("A message was sent.", audience=Audience.BOTH, message=text)
    attached = f"\n\nA file came with it: {document}" if document else ""
    body = f"{ctx.by} wrote:\n\n{text}{attached}\n\n{INFORMAL}"
    if from_office and document and not case.parties.exists():  # who cannot open the case to fetch it
        lead = "The Village sends you the enclosed file."
        sections = {"Message": f"{text}\n\n{INFORMAL}"}
        write_notice(
            ctx,
            "enclosure",
            "Message from the Village",
            lead,
            sections=sections,
            appealable=False,
            must_inform=True,
            audience=Audience.RECORD,
            enclosures=[document],
        )
        return
    if from_office:
        notify_parties(case, "Message from the Village", body, tells=AN_EVENT)
        return
    notify_staff(case, [Role.INSPECTOR], "Message from the applicant", body)
    if last := case.messages.filter(from_office=True, by__is_inspector=False).last():
        notify_users(case, {last.by} & set(case.staff(*OFFICE)), "Message from the applicant", body)


@act(
    "Mark as needing no reply",
    on=Subject,
    by=OFFICE,
    when=lambda subject: subject.case.messages.filter(awaits_reply=True),
    place="",
    tab="messages",
    undo=final("It only took a reminder off the list of work.", "send_message"),
)
def close_messages(ctx: ActContext, subject: Subject) -> None:
    """The reminder leaves "Your work". The applicant is not told."""
    ctx.case.messages.update(awaits_reply=False)
