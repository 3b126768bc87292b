"""A party who pays one balance online."""

from dataclasses import dataclass

from django.test import Client
from django.urls import reverse

from casework.cases.models import Case
from casework.ledger.queries import balance
from casework.payments.queries import balance_url
from tests.stripe_server import Stripe
from tests.support import text_of


@dataclass
class Payer:
    browser: Client
    case: Case
    account: str
    stripe: Stripe

    @property
    def url(self):
        return reverse("pay_online", args=[self.case.pk, self.account])

    def begin(self):
        return self.browser.post(self.url, follow=True)

    def come_back(self):
        return text_of(self.browser.get(self.stripe.session["success_url"], follow=True))

    def pay(self):
        self.begin()
        self.stripe.pay_by_card()
        return self.come_back()

    def panel(self):
        return text_of(self.browser.get(balance_url(self.case)))

    @property
    def owes(self):
        return balance(self.case, self.account)

    @property
    def lines(self):
        """Return the day and amount of each entry on the account, after the first charge."""
        return [(str(entry.on), entry.amount) for entry in self.case.ledger.filter(account=self.account)][1:]
