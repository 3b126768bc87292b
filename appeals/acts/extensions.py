"""Extending one of the Village's times, by the appellant's written agreement."""

from datetime import date

from appeals.deadlines.clocks import SECRETARY, extendable
from appeals.deadlines.derivers import hearings_held
from appeals.forms.hearings import AgreementForm, OfferForm
from appeals.models import Appeal
from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Document
from casework.deadlines.calendar import DAY
from casework.deadlines.models import Deadline
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_staff
from casework.pages import Refused, not_before
from casework.words import day

LONGEST_EXTENSION = 180 * DAY


def _later(ctx: ActContext, until: date) -> Deadline:
    deadline = extendable(ctx.case)
    assert deadline is not None
    not_before(until, deadline.due_on + DAY, "The time now allowed is over", "until")
    if until > deadline.due_on + LONGEST_EXTENSION:
        raise Refused(
            f"Check the date. One extension can add at most {LONGEST_EXTENSION.days} days.", "until"
        )
    return deadline


@act(
    "Ask the appellant for more time",
    on=Appeal,
    by=(*SECRETARY, Role.INSPECTOR),
    cites="Wis. Stat. ch. 68",
    form=OfferForm,
    when=lambda appeal: extendable(appeal.case),
    place="more",
    undo=struck("offered_until"),
    writes=Writes.LETTER,
)
def offer_extension(ctx: ActContext, appeal: Appeal, *, until: date) -> None:
    """They get a letter, and can agree online or sign and return it. No deadline moves until they agree."""
    deadline = _later(ctx, until)
    appeal.offered_until = until
    appeal.save(update_fields=["offered_until"])
    lead = (
        f"The Village asks you to agree that it may have until {day(until)} to {deadline.title.lower()}, "
        f"which is now due by {day(deadline.due_on)}."
    )
    ctx.record(f"The appellant was asked to extend the time to {day(until)}.")
    how = (
        "You do not have to agree. To agree, use the case page online, or sign below and return this to "
        "the Village Clerk.\n\nI agree: ______________________________  Date: ______________"
    )
    write_notice(
        ctx,
        "extension_request",
        "Request for more time",
        lead,
        sections={"How to answer": how},
        appealable=False,
        must_inform=True,
    )


@act(
    "Agree to more time",
    on=Appeal,
    recorded_as="Record the appellant's agreement to more time",
    by=(Role.LEAD, *SECRETARY, Role.INSPECTOR),
    cites="Wis. Stat. ch. 68",
    form=AgreementForm,
    when=lambda appeal: extendable(appeal.case),
    place=lambda appeal: "next" if appeal.is_more_time_wanted else "more",
    undo=struck("offered_until"),
)
def agree_to_extension(
    ctx: ActContext,
    appeal: Appeal,
    *,
    until: date,
    document: Document | None = None,
    received_on: date | None = None,
) -> None:
    """This is the appellant's written agreement. The Village's deadline moves to the day entered."""
    if not (ctx.by_party or document):
        raise Refused("Attach the appellant's written agreement.", "document")
    on = ctx.received(received_on)
    not_before(on, appeal.filed_on, "It was filed", "received_on")
    deadline = _later(ctx, until)
    appeal.offered_until = None
    appeal.save(update_fields=["offered_until"])
    ctx.attach(document, "Agreement to more time")
    text = f"The appellant agreed that the Village may have until {day(until)} to {deadline.title.lower()}."
    ctx.record(text, on=on, until=until.isoformat(), held=len(hearings_held(appeal)))
    notify_staff(ctx.case, [Role.INSPECTOR, *SECRETARY], "More time was agreed", text)
