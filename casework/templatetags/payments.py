"""What a balance's panel and a letter say of paying online."""

from typing import Any

from django import template

from casework.accounts.models import COUNTER, Role
from casework.ledger.queries import balance
from casework.payments import gateway
from casework.payments.models import Checkout, StripeAccount
from casework.payments.queries import how_to_pay, payable

register = template.Library()
register.filter(how_to_pay)


@register.inclusion_tag("casework/payments/panel.html", takes_context=True)
def online_payment(context: template.Context, account: str, unless: object = False) -> dict[str, Any]:
    """Show an account's online payments that have not ended, and offer a party the button."""
    case, request = context["case"], context["request"]
    roles, amount = case.roles_of(request.user), payable(case, account)
    checkouts = list(case.checkouts.filter(account=account))
    states = {checkout.state for checkout in checkouts}
    is_offered = (
        Role.APPLICANT in roles
        and not unless
        and gateway.LEAST <= amount <= gateway.MOST
        and Checkout.State.VERIFYING not in states
        and StripeAccount.current().is_offered
    )
    at_counter = bool(checkouts and roles & set(COUNTER))
    questions = case.discrepancies.filter(checkout__account=account, settled_on=None)
    return {
        "case": case,
        "acts": context["acts"],
        "account": account,
        "amount": amount if is_offered else None,
        "checkouts": checkouts,
        "questions": questions if at_counter else (),
        "refunds_at_stripe": at_counter and Checkout.State.PAID in states and balance(case, account) < 0,
    }
