"""Extending one of the Village's deadlines, by the written agreement of whoever filed the case."""

from datetime import date

from appeals.deadlines.clocks import extendable_deadline
from appeals.forms.hearings import ExtensionAgreementForm, ExtensionOfferForm
from appeals.models import SECRETARY, Appeal
from appeals.queries import hearings_held
from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Document
from casework.deadlines.calendar import DAY
from casework.deadlines.models import Deadline
from casework.exceptions import Refused, refuse_if_before
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_staff
from casework.words import day
from ordinance.names import NAMES

LONGEST_EXTENSION = 180 * DAY


def _deadline_to_extend(ctx: ActContext, until: date) -> Deadline:
    """Return the deadline to extend. Refuse a day that is not later than it, or is too far off."""
    deadline = extendable_deadline(ctx.case)
    assert deadline is not None
    refuse_if_before(until, deadline.due_on + DAY, "The time now allowed is over", "until")
    if until > deadline.due_on + LONGEST_EXTENSION:
        raise Refused(
            f"Check the date. One extension can add at most {LONGEST_EXTENSION.days} days.", "until"
        )
    return deadline


@act(
    "Ask for more time",
    on=Appeal,
    by=(*SECRETARY, Role.INSPECTOR),
    cites="Wis. Stat. ch. 68",
    form=ExtensionOfferForm,
    when=lambda appeal: extendable_deadline(appeal.case),
    place="more",
    undo=struck("offered_until"),
    writes=Writes.LETTER,
)
def offer_extension(ctx: ActContext, appeal: Appeal, *, until: date) -> None:
    """Whoever filed it gets a letter, and can agree online or sign and return it. No deadline moves until
    they agree."""
    deadline = _deadline_to_extend(ctx, until)
    appeal.offered_until = until
    appeal.save(update_fields=["offered_until"])
    lead = (
        f"The Village asks you to agree that it may have until {day(until)} to {deadline.title.lower()}, "
        f"which is now due by {day(deadline.due_on)}."
    )
    ctx.record(f"The {appeal.party_noun} was asked to extend the time to {day(until)}.")
    how = (
        "You do not have to agree. To agree, use the case page online, or sign below and return this to "
        f"the {NAMES.clerk}.\n\nI agree: ______________________________  Date: ______________"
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
    recorded_as="Record their agreement to more time",
    by=(Role.LEAD, *SECRETARY, Role.INSPECTOR),
    cites="Wis. Stat. ch. 68",
    form=ExtensionAgreementForm,
    when=lambda appeal: extendable_deadline(appeal.case),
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
    """This is the written agreement of whoever filed it. The Village's deadline moves to the day entered."""
    if not (ctx.by_party or document):
        raise Refused(f"Attach the {appeal.party_noun}'s written agreement.", "document")
    on = ctx.received(received_on)
    refuse_if_before(on, appeal.filed_on, "It was filed", "received_on")
    deadline = _deadline_to_extend(ctx, until)
    appeal.offered_until = None
    appeal.save(update_fields=["offered_until"])
    ctx.attach(document, "Agreement to more time")
    text = (
        f"The {appeal.party_noun} agreed that the Village may have until {day(until)} to "
        f"{deadline.title.lower()}."
    )
    ctx.record(text, on=on, until=until.isoformat(), held=len(hearings_held(appeal)))
    notify_staff(ctx.case, [Role.INSPECTOR, *SECRETARY], "More time was agreed", text)
