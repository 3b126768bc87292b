"""The fact that a notice tells when it says what is owed."""

from casework.acts.context import ActContext
from casework.cases.subjects import Subject
from casework.letters.facts import Fact, balance_of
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
