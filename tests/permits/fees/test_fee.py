"""The application fee."""

from permits.applications.acts.filing import withdraw
from permits.fees import ledger
from tests.support import mail_to


def test_withdrawal_refunds_no_fee(story):
    withdraw(story.application, story.applicant)
    assert (ledger.fee(story.application), ledger.balance(story.application)) == (300, 0)
    assert "The fee is not refunded" in mail_to("applicant", "withdrawn")[0].body
