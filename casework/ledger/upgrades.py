"""Correcting what an earlier release left wrong in a case's accounts."""

from decimal import Decimal

from casework.acts.context import ActContext
from casework.acts.journal import Change
from casework.acts.related_cases import lock_related_case
from casework.cases.models import Audience, UndoRecord
from casework.cases.subjects import Subject
from casework.ledger.models import Group, Kind, LedgerEntry, Method
from casework.ledger.posting import enter
from casework.ledger.queries import entries_of_record, total
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import void_letters
from casework.letters.outbox import notify_parties
from casework.words import day, money


def void_receipts_of_reversed_refunds(ctx: ActContext, subject: Subject) -> None:
    reversed_refunds = ctx.case.ledger.filter(kind=Kind.REFUND, reversal__isnull=False)
    void_letters(ctx, pk__in=reversed_refunds.values("receipt"))


def note_days_of_reversals(ctx: ActContext, subject: Subject) -> None:
    """Record each reversal that a report used to count in another month.

    The fees report had it on the day that it was made, and the treasurer's on the day of what it reversed."""
    for reversal in ctx.case.ledger.filter(kind=Kind.REVERSAL, group=Group.MONEY).select_related("reverses"):
        undone = reversal.reverses
        if undone is None or f"{undone.on:%Y-%m}" == f"{reversal.on:%Y-%m}":
            continue
        is_changed = reversal.account == "fee" or reversal.booked_on != undone.on
        if is_changed and not ctx.case.events.filter(data__reversal=reversal.pk).exists():
            text = (
                f"Every report now counts the reversal of {money(abs(reversal.amount))}, which was entered "
                f"on {day(reversal.on)}, under {day(reversal.booked_on)}."
            )
            ctx.record(text, audience=Audience.OFFICE, reversal=reversal.pk)


def take_back_what_moved_twice(ctx: ActContext, subject: Subject) -> None:
    """Where a whole payment was moved after part of it was paid back, bring that part back."""
    moves = ctx.case.undo_records.filter(struck_on=None, events__name="transfer_payment").distinct()
    for move in moves:
        made = entries_of_record(move)
        reversal = made.filter(case=ctx.case, kind=Kind.REVERSAL, group=Group.MONEY).first()
        moved = made.filter(kind=Kind.PAYMENT, reversal=None).first()
        if not (reversal and moved) or made.filter(kind=Kind.MOVED).exists():
            continue
        until_then = ctx.case.ledger.filter(account=reversal.account, pk__lte=reversal.pk)
        if (amount := min(total(until_then, Group.MONEY, Group.GUARANTEE), moved.paid)) > 0:
            _take_back(ctx, subject, move, reversal.account, moved, amount)


def _take_back(
    ctx: ActContext, subject: Subject, move: UndoRecord, account: str, moved: LedgerEntry, amount: Decimal
) -> None:
    text = (
        f"{money(moved.paid)} was moved from {ctx.case.number} to {moved.case.number}, though "
        f"{money(amount)} of it had already been paid back. That part has now been taken off the move."
    )
    with lock_related_case(ctx, moved.case) as (there, its_subject):
        details = {"method": Method.CREDIT, "reference": f"Credit to {ctx.case.number}", "payment": moved}
        out = enter(its_subject, moved.account, Kind.MOVED, amount, ctx.today, **details)
        there.record(text)
        notify_parties(there.case, "A payment was corrected", text, tells=AN_EVENT)
    details = {"method": Method.CREDIT, "reference": f"From {moved.case.number}"}
    back = enter(subject, account, Kind.PAYMENT, -amount, moved.on, booked_on=ctx.today, **details)
    ctx.record(text)
    move.changes += [Change(LedgerEntry._meta.label, entry.pk, None, {}) for entry in (out, back)]
    move.save(update_fields=["changes"])  # so that striking the move takes these with it
