"""Taking a payment toward a debt that has its own ledger, and voiding its receipt."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from django import forms

from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.cases.record import next_number
from casework.cases.subjects import S
from casework.exceptions import Refused
from casework.forms import AmountField, PastDayField, radios
from casework.letters.issuing import void_letters, write_notice
from casework.words import day, money

METHODS = [("check", "Check"), ("cash", "Cash"), ("online", "Online")]
CREDIT = "credit"  # an overpayment that moved between cases, so that no money came or went


class PaymentTowardForm(ActForm[S]):
    button = "Record it and issue a receipt"
    amount = AmountField("Amount, in dollars", max_value=10**9)
    on = PastDayField("Day it reached the Village")
    method = radios("Paid by", METHODS, required=False, help_text="For the treasurer's report.")
    reference = forms.CharField(label="How it was paid, with any check number", max_length=100)


def issue_receipt(
    ctx: ActContext, kind: str, toward: str, owed: Decimal, amount: Decimal, on: date, reference: str
) -> str:
    """Record a payment and issue its receipt. Return the words for the ledger's entry, which start with the
    receipt's title."""
    if not 0 < amount <= owed:
        raise Refused(f"Only {money(owed)} is owed.", "amount")
    title = f"Receipt {next_number('R', ctx.today.year)}"
    ctx.record(lead := f"The Village received {money(amount)} toward {toward} on {day(on)}.", on=on)
    facts = {"Paid by": reference, "Still owed": money(owed - amount)}
    write_notice(ctx, kind, title, lead, facts=facts, appealable=False)
    return f"{title}: {reference}"


def void_receipt(ctx: ActContext, entry_words: str) -> None:
    void_letters(ctx, title=entry_words.partition(":")[0])


def is_the_same_payment(entry_words: str, reference: str) -> bool:
    return entry_words.partition(": ")[2].casefold() == reference.casefold()


def question_twin_payment(
    ctx: ActContext, entries_words: Iterable[str], amount: Decimal, reference: str
) -> None:
    """Have the actor confirm a payment that repeats another. `entries_words` are those of the ledger's
    payments of the same amount on the same day."""
    is_twin = any(is_the_same_payment(words, reference) for words in entries_words)
    ctx.question_twin(is_twin, f"That payment of {money(amount)}")


def refuse_to_lose_credit(ctx: ActContext, method: str) -> None:
    """Refuse to take off money that was moved between cases, since its other half is in another case's
    ledger."""
    if method == CREDIT and ctx.name != "transfer_payment":
        raise Refused(
            "That money was moved between cases, so taking it off one would lose it. Strike the move in the "
            "history of the case that it came from, or move the money again."
        )
