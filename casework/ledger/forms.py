"""Forms for what can be done on any account."""

from decimal import Decimal

from django import forms
from django.db.models import QuerySet
from django.utils.text import capfirst

from casework.acts.forms import ActForm
from casework.cases.subjects import S, Subject
from casework.exceptions import Refused
from casework.forms import AmountField, PastDayField, ProseField, radios, set_choices
from casework.ledger.accounts import accounts_of, all_accounts
from casework.ledger.models import Kind, LedgerEntry, Method
from casework.ledger.posting import movable_amount, paid_by
from casework.ledger.queries import payable, standing, surpluses
from casework.words import day, money

METHODS = [(method.value, method.label) for method in Method if method not in (Method.REFUND, Method.CREDIT)]


class PaymentTowardForm(ActForm[S]):
    button = "Record it and issue a receipt"
    account: str
    amount = AmountField("Amount, in dollars", max_value=10**9)
    on = PastDayField("Day it reached the Village")
    method = radios("Paid by", METHODS, required=False, help_text="For the treasurer's report.")
    reference = forms.CharField(label="How it was paid, with any check number", max_length=100)

    def prepare(self) -> None:
        self.initial["amount"] = payable(self.subject, self.account)


def refuse_more_than_is_owed(subject: Subject, account: str, amount: Decimal) -> None:
    if not 0 < amount <= (left := payable(subject, account)):
        raise Refused(f"Only {money(left)} is owed.", "amount")


def reversible(rows: QuerySet[LedgerEntry]) -> QuerySet[LedgerEntry]:
    """Return the entries that stand, and that neither undo nor follow from another."""
    return rows.filter(reversal=None, reverses=None, payment=None).exclude(kind=Kind.SET_ASIDE)


class ReturnedCheckForm(ActForm):
    returned_on = PastDayField("Day the bank returned it")

    def prepare(self) -> None:
        payment = self.pick(self.subject.case.ledger.filter(kind=Kind.PAYMENT, reversal=None))
        self.about, self.chosen = str(payment), {"payment": payment}


class RefundForm(ActForm):
    button = "Record it and issue a receipt"
    ledger = radios("What is paid back?", ())
    amount = AmountField("Amount, in dollars", max_value=10**9)
    on = PastDayField("Day it was paid back")
    reference = forms.CharField(label="How it was paid back, with any check number", max_length=100)

    def prepare(self) -> None:
        owed = surpluses(self.subject)
        set_choices(
            self,
            "ledger",
            [(name, f"{money(surplus)} for {all_accounts()[name].toward}") for name, surplus in owed.items()],
        )
        if first := (self.item if self.item in owed else next(iter(owed), "")):
            self.initial |= {"ledger": first, "amount": owed[first]}
            self.about = f"It goes back to {paid_by(self.subject, first)}."


def movable(subject: Subject) -> dict[str, tuple[str, LedgerEntry | None]]:
    """Return what can be moved to another case, by a key for its form: each payment with its account, and
    each account that has a surplus."""
    payments: dict[str, tuple[str, LedgerEntry | None]] = {
        f"{account.name}-{payment.pk}": (account.name, payment)
        for account in accounts_of(subject)
        for payment in standing(subject, account.name, Kind.PAYMENT)
        if movable_amount(subject, account.name, payment)
    }
    return payments | {name: (name, None) for name in surpluses(subject)}


class TransferForm(ActForm):
    button = "Move it and issue a receipt"
    payment = radios("What should be moved?", ())
    to = forms.CharField(label="Number of the case that it belongs to", max_length=20)
    toward = radios("What does it pay there?", ())
    reason = ProseField("Why?", rows=2)

    def prepare(self) -> None:
        choices = [(key, self._in_words(*what)) for key, what in movable(self.subject).items()]
        set_choices(self, "payment", choices)
        set_choices(self, "toward", [(name, capfirst(to.toward)) for name, to in all_accounts().items()])

    def _in_words(self, account: str, payment: LedgerEntry | None) -> str:
        amount = movable_amount(self.subject, account, payment)
        if payment is None:
            return f"The {money(amount)} overpaid"
        whole = f"payment of {money(payment.paid)} on {day(payment.on)}"
        return (
            f"The {whole}" if amount == payment.paid else f"The {money(amount)} that is left of the {whole}"
        )
