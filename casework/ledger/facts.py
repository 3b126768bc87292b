"""The fact that a notice tells when it says what is owed."""

from decimal import Decimal

from casework.acts.context import ActContext
from casework.cases.subjects import Subject
from casework.ledger.accounts import accounts_of
from casework.ledger.queries import payable
from casework.letters.facts import Fact
from casework.letters.models import Telling
from casework.letters.outbox import notify_parties
from casework.words import money


def balance_in_words(subject: Subject) -> str:
    owed = balance_of(subject)
    return f"You now owe {money(owed)} on this case." if owed else "You now owe nothing on this case."


def _tell_balance(ctx: ActContext, subject: Subject, withdrawn: Telling) -> None:
    if balance_of(subject):
        notify_parties(ctx.case, "What you owe has changed", balance_in_words(subject), tells=BALANCE())


BALANCE: Fact[Subject] = Fact("balance", lambda subject, about: balance_of(subject), retell=_tell_balance)


def balance_of(subject: Subject) -> Decimal:
    """Return all that is owed to the Village on a case."""
    owed = (max(payable(subject, account.name), Decimal(0)) for account in accounts_of(subject))
    return sum(owed, Decimal(0)).quantize(Decimal("0.01"))
