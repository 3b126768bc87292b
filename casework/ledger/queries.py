"""Reading the ledger: what is owed on a case, and the money that every report counts."""

from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal

from django.db.models import QuerySet, Sum

from casework.acts.journal import Change
from casework.cases.kinds import subject_of
from casework.cases.models import Case, UndoRecord
from casework.cases.state_machine import STRUCK
from casework.cases.subjects import Subject
from casework.ledger.accounts import accounts_of, all_accounts
from casework.ledger.models import PAID_OUT, Group, Kind, LedgerEntry
from casework.query_cache import cached


@cached
def _entries_of_case(case_id: int) -> list[LedgerEntry]:
    return list(LedgerEntry.objects.filter(case=case_id))


def entries(subject: Subject, account: str) -> list[LedgerEntry]:
    return [entry for entry in _entries_of_case(subject.case_id) if entry.account == account]


def standing(subject: Subject, account: str, *kinds: str) -> list[LedgerEntry]:
    """Return the entries of these kinds that have been neither returned nor reversed."""
    found = entries(subject, account)
    undone = {entry.reverses_id for entry in found}
    return [entry for entry in found if entry.kind in kinds and entry.pk not in undone]


def total(rows: Iterable[LedgerEntry], *groups: Group) -> Decimal:
    """Add up the entries, or only those in these groups. SQLite would add them as floats."""
    return sum((entry.amount for entry in rows if not groups or entry.group in groups), Decimal("0.00"))


def on_roll(subject: Subject, account: str) -> Decimal:
    """Return what is on the tax roll and has not been paid at the office."""
    return 0 - total(entries(subject, account), Group.TAX_ROLL)


def owed(subject: Subject, account: str) -> Decimal:
    """Return what the Village itself has to collect, which leaves out what is on the tax roll."""
    return total(entries(subject, account)) - all_accounts()[account].lapsed(subject)


def payable(subject: Subject, account: str) -> Decimal:
    """Return what can be paid, which includes what is on the tax roll. If it is negative, it is owed back."""
    off_roll = (entry for entry in entries(subject, account) if entry.group != Group.TAX_ROLL)
    return total(off_roll) - all_accounts()[account].lapsed(subject)


def balance(case: Case, account: str) -> Decimal:
    """Return what can be paid on a case's account. If it is negative, it is owed back."""
    return payable(subject_of(case), account)


def surpluses(subject: Subject) -> dict[str, Decimal]:
    """Return what the Village owes back, by the name of each account."""
    balances = {account.name: payable(subject, account.name) for account in accounts_of(subject)}
    return {name: -left for name, left in balances.items() if left < 0}


def kept_of_payments(subject: Subject, account: str) -> dict[LedgerEntry, Decimal]:
    """Return each payment that was really made, with how much of it has been neither paid back nor moved.

    Money goes back out of the latest payments that the Village had by then, and last out of returned ones."""
    found = entries(subject, account)
    undone = {entry.reverses_id: entry.kind for entry in found}
    payments = [entry for entry in found if entry.kind == Kind.PAYMENT]
    kept = {payment: payment.paid for payment in payments if undone.get(payment.pk) != Kind.REVERSAL}
    for out in standing(subject, account, *PAID_OUT):
        left = out.amount
        ranks = {
            payment: (
                payment.pk == out.payment_id,
                payment.on <= out.on,
                payment.pk not in undone,
                payment.on,
            )
            for payment in kept
        }
        for payment in sorted(kept, key=lambda payment: (ranks[payment], payment.pk), reverse=True):
            part = min(left, kept[payment])
            kept[payment] -= part
            left -= part
    return kept


def entries_of_record(undo_record: UndoRecord) -> "QuerySet[LedgerEntry]":
    """Return the entries that one act made, on any case, whether or not it has been struck."""
    changes = (Change(*stored) for stored in undo_record.changes)
    made = [change.pk for change in changes if change.model == LedgerEntry._meta.label]
    return LedgerEntry.with_struck.filter(pk__in=made)


def money_moved(first: date, last: date) -> "QuerySet[LedgerEntry]":
    """Return the money that came in or went out in a period, in order of day. Every report reads this."""
    moved = LedgerEntry.with_struck.filter(group=Group.MONEY, booked_on__range=(first, last))
    return moved.select_related("case").order_by("booked_on", "id")


def debts(cases: "QuerySet[Case] | None" = None) -> Iterator[tuple[Subject, str, Decimal]]:
    """Yield each subject that owes the Village something, with the account and the amount."""
    rows = LedgerEntry.objects.all() if cases is None else LedgerEntry.objects.filter(case__in=cases)
    sums = rows.exclude(case__state=STRUCK).values("case", "account").annotate(left=Sum("amount"))
    for row in sums.filter(left__gt=0).order_by("case", "account"):
        subject = subject_of(Case.objects.get(pk=row["case"]))
        if (left := owed(subject, row["account"])) > 0:
            yield subject, row["account"], left
