"""The acts that every account shares: a returned check, a refund, and moving a payment."""

from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from django.db.models import QuerySet

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.kinds import subject_of
from casework.cases.locks import lock_rank
from casework.cases.models import Case
from casework.cases.subjects import Subject
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from casework.exceptions import Refused
from casework.ledger.accounts import accounts_of, all_accounts
from casework.ledger.forms import RefundForm, ReturnedCheckForm, TransferForm, movable
from casework.ledger.models import PAID_OUT, LedgerEntry
from casework.ledger.posting import move, refund, return_payment
from casework.ledger.queries import entries_of_record, payable, standing, surpluses
from casework.words import money
from ordinance.names import section

CITES = section("8(c)(7)")
TABS = ("money", "costs")

PAY_BACK = duty(
    "refund",
    "Pay back what was overpaid",
    CITES,
    owed_by=Role.CLERK,
    act="record_refund",
    days=30,
    target=True,
)


@derives(PAY_BACK)
def refunds_due(subject: Subject) -> Iterator[Due]:
    for name, surplus in surpluses(subject).items():
        title = f"Pay back {money(surplus)}, which is more than is due for {all_accounts()[name].toward}"
        yield Due(PAY_BACK, "it came to be owed back", key=name, title=title)


def refuse_if_refunds_uncovered(ctx: ActContext, subject: Subject) -> None:
    """Refuse to strike an entry that a later refund or move was paid out of."""
    for entry in entries_of_record(ctx.struck).filter(case=ctx.case) if ctx.struck else ():
        paid_out_since = any(out.pk > entry.pk for out in standing(subject, entry.account, *PAID_OUT))
        if paid_out_since and payable(subject, entry.account) > 0:
            raise Refused(
                "Some of that money has since been paid back or moved. If that is wrong too, strike it first."
            )


def ledger_rows(subject: Subject, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """Return the rows that money on this case can change, so that an act which moves some can be struck."""
    others = [rows for account in accounts_of(subject) for rows in account.also(subject)]
    return [subject.case.ledger.all(), *others]


@act(
    "Record a returned check",
    on=Subject,
    by=COUNTER,
    cites=CITES,
    form=ReturnedCheckForm,
    place="",
    tab=TABS,
    undo=struck(also=ledger_rows),
)
def record_returned_check(
    ctx: ActContext, subject: Subject, *, payment: LedgerEntry, returned_on: date
) -> None:
    """The amount is owed again from the day that the bank returned it, and the payer is told. No clock is
    reset, but an unpaid application fee is a ground for disapproval."""
    return_payment(ctx, subject, payment, on=returned_on)


@act(
    "Record a refund",
    on=Subject,
    by=COUNTER,
    cites=CITES,
    form=RefundForm,
    when=surpluses,
    place="more",
    tab=TABS,
    undo=struck(also=ledger_rows),
    writes=Writes.INSTRUMENT,
)
def record_refund(
    ctx: ActContext, subject: Subject, *, ledger: str, amount: Decimal, on: date, reference: str
) -> None:
    """Only what was paid beyond what is due goes back, so the application fee itself is never refunded.
    The case gets a receipt, which names who was paid back."""
    refund(ctx, subject, ledger, amount=amount, on=on, reference=reference)


def _case_numbered(number: str) -> Case | None:
    return Case.objects.filter(number=number.strip().upper()).first()


def _rows_of_both(subject: Subject, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    other = _case_numbered(inputs.get("to", ""))
    return [*ledger_rows(subject, inputs), *(ledger_rows(subject_of(other), inputs) if other else ())]


def _higher(subject: Subject, inputs: Mapping[str, Any]) -> list[int]:
    """Return the case that the payment goes to, if it must be locked before this one."""
    other = _case_numbered(inputs.get("to", ""))
    return [other.pk] if other and lock_rank(other) > lock_rank(subject.case) else []


@act(
    "Move a payment to another case",
    on=Subject,
    by=COUNTER,
    cites=CITES,
    form=TransferForm,
    when=movable,
    place="more",
    tab=TABS,
    undo=struck(also=_rows_of_both),
    above=_higher,
)
def transfer_payment(
    ctx: ActContext, subject: Subject, *, payment: str, to: str, toward: str, reason: str
) -> None:
    """A payment that was entered on the wrong case keeps the day on which it arrived. Its receipt here is
    void, the other case gets a new one, and the clocks of both are counted again. If some of it was paid
    back, only the rest moves."""
    if payment not in (choices := movable(subject)):
        raise Refused("That has already been moved, returned or canceled.", "payment")
    (account, moved), other, target = choices[payment], _case_numbered(to), all_accounts()[toward]
    if other is None or other.kind != target.kind or not other.roles_of(ctx.by) & set(COUNTER):
        raise Refused(f"No case of yours with that number can take a payment toward {target.toward}.", "to")
    if (other, toward) == (ctx.case, account):
        raise Refused("That is where it already is.", "to")
    move(ctx, subject, account, moved, to=other, toward=toward, reason=reason)
