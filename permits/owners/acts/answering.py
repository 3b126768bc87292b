"""The Village's answers to an owner, and a new link for one who has lost theirs."""

from collections.abc import Sequence
from datetime import date, timedelta

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Audience
from casework.exceptions import Refused, refuse_if_before
from casework.letters.facts import Claim, Fact, as_issued
from casework.letters.issuing import write_notice
from casework.words import day
from ordinance.names import section
from permits.applications.models import Application
from permits.maintenance.facts import CORRECTIVE_ACTION, RESPONSIBLE
from permits.maintenance.responsibility import authority_over
from permits.owners.forms import AnswerForm, DecideMoreTimeForm
from permits.owners.holders import Holder, holder_for, holders_of
from permits.owners.models import OwnerRequest
from permits.owners.queries import awaiting_answer, awaiting_decision, awaiting_reply

LINK_LETTER = "owner_link"
# How long a link that was asked for on the home page must do, so that nobody can flood an owner or the clerk.
AGAIN_BY_EMAIL, AGAIN_BY_MAIL = timedelta(days=1), timedelta(days=14)


def _asker_is_responsible(application: Application, pk: str) -> bool:
    request = application.owner_requests.filter(pk=pk).first()
    return bool(request and holder_for(application, request.person))


def _who_is_responsible(application: Application, pk: str) -> str:
    if _asker_is_responsible(application, pk):
        return "The Village's record shows that you are responsible."
    return "Someone else has become responsible, so the link in this letter no longer opens your page."


ANSWERED = Fact("owner_answer", _asker_is_responsible, holds=as_issued, postscript=_who_is_responsible)


def _still_waiting(application: Application, request: OwnerRequest) -> OwnerRequest:
    """Read the request again under the case's lock, and refuse if it needs no answer now."""
    waiting = awaiting_answer(application)
    if request not in waiting:
        raise Refused("That has been answered, or no longer needs an answer.")
    return waiting[waiting.index(request)]


def _send_answer(
    ctx: ActContext,
    application: Application,
    request: OwnerRequest,
    answer: Sequence[str],
    *,
    tells: Claim | None = None,
    appealable: bool = False,
) -> None:
    """Keep the answer, and write it to whoever asked. It has a link only while they are responsible."""
    request.answer, request.answered_on = "\n".join(filter(None, answer)), ctx.today
    request.save()
    ctx.record(f"{request}, was answered.\n{request.answer}", audience=Audience.OFFICE)
    holder, to = holder_for(application, request.person), request.person.addressee
    write_notice(
        ctx,
        "owner_answer",
        "The Village's answer",
        f"This answers your message of {day(request.received_on)}.",
        sections={"The answer": request.answer, "What you sent": request.in_full},
        appealable=appealable,
        link=holder.link if holder else "",
        to=to,
        audience=Audience.OFFICE,
        must_inform=appealable or not to.email,
        tells=tells or ANSWERED(request.pk),
    )


@act(
    "Answer the owner",
    on=Application,
    by=(*COUNTER, Role.ENGINEER),
    form=AnswerForm,
    when=awaiting_reply,
    place="",
    tab=("upkeep", "construction"),
    undo=struck("owner_requests"),
    writes=Writes.LETTER,
)
def answer_owner(ctx: ActContext, application: Application, *, request: OwnerRequest, answer: str) -> None:
    """They get your answer as a letter, and see it on their page. It moves no date and changes no name."""
    _send_answer(ctx, application, _still_waiting(application, request), [answer])


@act(
    "Decide a request for more time",
    on=Application,
    by=(Role.INSPECTOR, Role.ENGINEER),
    cites=section("10(c)(7)"),
    form=DecideMoreTimeForm,
    when=awaiting_decision,
    place="",
    tab=("upkeep", "construction"),
    undo=struck("owner_requests inspections__corrective_actions"),
    writes=Writes.LETTER,
)
def decide_more_time(
    ctx: ActContext,
    application: Application,
    *,
    request: OwnerRequest,
    outcome: str,
    due_on: date | None = None,
    reason: str = "",
) -> None:
    """They get your answer as a letter, and see it on their page."""
    request = _still_waiting(application, request)
    assert request.action is not None
    action, is_granted = request.action, outcome == "granted"
    if is_granted:
        if due_on is None or due_on <= action.due_on:
            raise Refused(f"Enter a new due date after {day(action.due_on)}.", "due_on")
        refuse_if_before(due_on, ctx.today, "You are deciding it", "due_on")
        action.due_on = due_on
        action.save(update_fields=["due_on"])
        ctx.record(f"A corrective action is now due by {day(due_on)}.\n{action}")
    elif not reason:
        raise Refused("Tell them why the date stands.", "reason")
    decision = "You have more time. The new date is" if is_granted else "The date stands. It is"
    _send_answer(
        ctx,
        application,
        request,
        [f"{decision} {day(action.due_on)}.", reason],
        tells=CORRECTIVE_ACTION(action.pk),
        appealable=authority_over(application).binds and action.due_on < (request.on or date.min),
    )


def _was_sent_lately(ctx: ActContext, holder: Holder) -> bool:
    to = holder.person.addressee
    since = ctx.today - (AGAIN_BY_EMAIL if to.email else AGAIN_BY_MAIL)
    sent = ctx.case.letters.filter(kind=LINK_LETTER, voided_on=None, dated__gt=since)
    return list(to) in sent.values_list("addressed_to", flat=True)


@act(
    "Send each owner the link to their page",
    on=Application,
    by=COUNTER,
    when=holders_of,
    place="",
    tab=("upkeep", "construction"),
    undo=struck(),
    writes=Writes.LETTER,
)
def send_owner_links(ctx: ActContext, application: Application, *, only_to: str = "") -> None:
    """Each gets a letter at the address on record, with the link to their own page."""
    holders = [
        holder
        for holder in holders_of(application)
        if holder.person.can_be_reached
        and only_to.lower() in ("", holder.person.email.lower())
        and not (ctx.by_party and _was_sent_lately(ctx, holder))
    ]
    if not holders:
        raise Refused("No owner has an address on record.")
    for holder in holders:
        to = holder.person.addressee
        ctx.record(f"The link to their page was sent to {to.name}.", audience=Audience.OFFICE)
        asked = "Someone asked the Village for it. If that was not you, there is nothing that you need to do."
        write_notice(
            ctx,
            LINK_LETTER,
            "The link to your page",
            f"Here is the link to your page for {holder.title}. Keep it among those who speak for you.",
            sections={"Why we are writing": asked if ctx.by_party else ""},
            appealable=False,
            link=holder.link,
            to=to,
            audience=Audience.OFFICE,
            must_inform=not to.email,
            tells=RESPONSIBLE(to.name),
        )
