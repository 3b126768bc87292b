"""Filing an appeal, a request for review or a variance request. A late one is flagged, never refused."""

from collections.abc import Collection
from datetime import date
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction

from appeals.acts.scheduling import call_off_hearing
from appeals.contested import Contested, is_own_case
from appeals.facts import STANDING
from appeals.filing_days import last_day_to_file
from appeals.forms.filing import AppealForm, WithdrawalForm
from appeals.models import SECRETARY, Appeal, Procedure
from appeals.notifications import is_same_person, note_on_source
from appeals.state_machine import PENDING, STATE_MACHINE
from casework.accounts.models import COUNTER, Role, User
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.conflicts_of_interest import inherit_conflicts, note_conflict
from casework.cases.models import Case, Document
from casework.cases.record import next_number
from casework.deadlines.calendar import DAY
from casework.exceptions import Refused, refuse_if_before
from casework.letters.issuing import write_notice
from casework.letters.outbox import notify_parties, notify_staff
from casework.words import day
from ordinance.names import NAMES, section


def filing_roles(source: Case, user: User, *, own: bool) -> Collection[Role]:
    """Return the roles in which a user files. The counter enters what came on paper, unless its member says
    that the filing is their own."""
    return COUNTER if source.roles_of(user) & set(COUNTER) and not own else [Role.APPLICANT]


@transaction.atomic
def create_appeal(actor: User, *, source: Case, on_paper: bool = False, **inputs: Any) -> Appeal:
    """Create an appeal and its case, and file it with the inputs of `file_appeal`."""
    if on_paper and not source.roles_of(actor) & set(COUNTER):
        raise PermissionDenied
    case = Case.objects.create(kind="appeal", site=source.site, before_village=True, judged_with=source)
    if not on_paper:
        case.parties.create(user=actor)
    appeal = Appeal.objects.create(case=case, source=source)
    file_appeal(appeal, actor, **inputs)
    return appeal


def _after_review(ctx: ActContext, appeal: Appeal, contested: Contested) -> Contested:
    """Point an appeal from a review at the decision that the review left standing, and return that."""
    with lock_related_case(ctx, appeal.source) as (review_ctx, review):
        review_ctx.record(f"It was appealed to the {NAMES.commission}, as {ctx.case.number}.")
    appeal.source = review.source
    changed = "changed on review" if review.replacement else "reviewed"
    return contested._replace(
        words=f"{review.contests}, as {changed} in {review.case.number}",
        letter=review.letter,
        decision=review.replacement or review.decision,
    )


def _send_receipt(ctx: ActContext, appeal: Appeal, procedure: Procedure) -> None:
    filed_on = appeal.filed_on
    if appeal.kind == Appeal.Kind.REVIEW:
        what_next = (
            f"The {NAMES.inspector} will review it by {day(filed_on + procedure.days_to_review * DAY)}."
        )
    else:
        due_on = filed_on + procedure.days_to_hear * DAY
        what_next = (
            f"The {NAMES.commission} will hear it by {day(due_on)}, unless you agree in writing to a later "
            f"day. You will have {procedure.days_of_notice} days' notice."
        )
    if appeal.late and appeal.last_day:
        what_next += (
            f" It arrived after the last day to file, {day(appeal.last_day)}, and may be turned down for "
            "that reason."
        )
    sections = {
        "Your grounds": appeal.grounds,
        "What you ask for": appeal.relief,
        "What happens next": what_next,
    }
    write_notice(
        ctx,
        "appeal_receipt",
        f"Receipt of {appeal.noun}",
        f"The Village received it on {day(filed_on)}.",
        facts={"About": f"{appeal.source.number}: {appeal.contests}"},
        sections=sections,
        appealable=False,
        signed_as="",
    )


@act(
    "File an appeal",
    on=Appeal,
    by=(Role.APPLICANT, *COUNTER),
    cites=section("14"),
    form=AppealForm,
    when=lambda appeal: not appeal.case.number,
    place="",
    tab="appeal",
    undo=struck(then=lambda ctx, appeal: STATE_MACHINE.move(appeal, "strike_filing")),
)
def file_appeal(
    ctx: ActContext,
    appeal: Appeal,
    *,
    kind: str,
    contested: Contested,
    learned_on: date | None = None,
    received_on: date | None = None,
    document: Document | None = None,
    by_holder: bool = False,
    mailed_on: date | None = None,
    **written: str,
) -> None:
    """There is no fee. You will get a receipt, and notice of any hearing. Filing does not put an order or
    a permit's term on hold. What you write here is a public record."""
    case, procedure, filed_on = ctx.case, Procedure.current(), ctx.received(received_on)
    if mailed_on and not ctx.by_party:
        refuse_if_before(filed_on, mailed_on, "It was mailed", "received_on")
        refuse_if_before(mailed_on, learned_on, "The decision was received", "mailed_on")
        appeal.mailed_on = mailed_on
    if learned_on:
        decided_on = contested.decision.decided_on if contested.decision else contested.on
        refuse_if_before(learned_on, decided_on, "It was decided", "learned_on")
        refuse_if_before(filed_on, learned_on, "The decision was received", "received_on")
        review = appeal.source.appeal if appeal.source.kind == "appeal" else None
        if review and is_same_person(review.addressee, written["name"], written.get("email", "")):
            learned_on = min(learned_on, review.decision_received_on or date.max)  # as the Village has it
        appeal.last_day = last_day_to_file(
            learned_on, procedure.days_to_ask if kind == Appeal.Kind.REVIEW else procedure.days_to_appeal
        )
    case.number = next_number("A", ctx.today.year)
    if appeal.source.kind == "appeal":
        contested = _after_review(ctx, appeal, contested)
    vars(appeal).update(written, kind=kind, filed_on=filed_on)
    contested.put_on(appeal)
    among_parties = appeal.source.parties.filter(user__email=appeal.email.lower())
    appeal.by_holder = (
        is_own_case(appeal.source, ctx.by) if ctx.by_party else by_holder or among_parties.exists()
    )
    appeal.save()
    label = appeal.get_kind_display()
    twins = appeal.source.appeals.filter(kind=kind, contests=appeal.contests, state__in=PENDING)
    for twin in twins.exclude(pk=appeal.pk):
        is_same_filer = is_same_person(twin.addressee, appeal.name, appeal.email)
        ctx.confirm_if_duplicate(is_same_filer, f"The same {appeal.noun}, {twin.case.number},")
    case.title = f"{label}: {appeal.source.title}"[:200]  # public, so it does not name who filed it
    case.save()
    for party in among_parties:  # who filed on paper
        case.parties.get_or_create(user=party.user)
    inherit_conflicts(case, appeal.source)
    note_conflict(case, appeal.email, f"the {appeal.party_noun}")
    ctx.attach(document, "Filed with it")
    text = f"{label} filed, as {case.number}.\n{contested.words}"
    ctx.record(text, on=filed_on, grounds=appeal.grounds, relief=appeal.relief)
    if kind == Appeal.Kind.REVIEW:
        STATE_MACHINE.move(appeal, "ask_for_review")
    _send_receipt(ctx, appeal, procedure)
    notify_staff(case, [Role.INSPECTOR, *SECRETARY], f"New {appeal.noun}", contested.words)
    note_on_source(ctx, appeal, f"{label} {case.number} was filed, about: {contested.words}.", tell=True)


@act(
    "Withdraw it",
    on=Appeal,
    by=(Role.LEAD, *COUNTER),
    cites=section("14"),
    form=WithdrawalForm,
    place="more",
    tab="appeal",
    undo=struck("state hearings"),
)
def withdraw_appeal(
    ctx: ActContext,
    appeal: Appeal,
    *,
    reason: str = "",
    received_on: date | None = None,
    document: Document | None = None,
) -> None:
    """The decision stands as it was, and any hearing is called off."""
    if not (ctx.by_party or document):
        raise Refused(f"Only the {appeal.party_noun} can withdraw it. Attach what they wrote.", "document")
    refuse_if_before(on := ctx.received(received_on), appeal.filed_on, "It was filed", "received_on")
    call_off_hearing(ctx, appeal)
    ctx.attach(document, "Withdrawal")
    ctx.record(f"It was withdrawn.\n{reason}".strip(), on=on)
    notify_staff(ctx.case, [Role.INSPECTOR, *SECRETARY], "Withdrawn", reason)
    notify_parties(
        ctx.case, "Withdrawn", "It is withdrawn, and the decision stands as it was.", tells=STANDING()
    )
    note_on_source(ctx, appeal, f"{ctx.case.number} was withdrawn.", tell=True)
