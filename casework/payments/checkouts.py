"""Beginning a payment. A balance has at most one page open at Stripe, so two tabs cannot pay it twice."""

from django.db import transaction

from casework.accounts.models import User
from casework.cases.locks import lock_case
from casework.cases.models import Case
from casework.exceptions import Refused
from casework.ledger.accounts import all_accounts
from casework.localtime import now
from casework.payments import gateway
from casework.payments.lookups import close, look_up
from casework.payments.models import Checkout, StripeAccount
from casework.payments.queries import payable
from casework.words import money


def _under_way(case: Case, account: str) -> Checkout | None:
    return (
        Checkout.objects.filter(case=case, account=account, state__in=Checkout.UNDER_WAY)
        .not_given_up()
        .first()
    )


def _suits(checkout: Checkout, payer: User) -> bool:
    """Say whether this person can go on with a checkout that was begun earlier."""
    return (
        checkout.state == Checkout.State.OPEN
        and checkout.payer_id == payer.pk
        and checkout.amount == payable(checkout.case, checkout.account)
        and now() < checkout.opened_at + gateway.OPEN_FOR / 2
    )


def begin_checkout(case: Case, account: str, payer: User) -> Checkout:
    """Return a checkout for the whole balance of an account, or refuse."""
    stripe_account = StripeAccount.current()
    if not stripe_account.is_offered:
        raise Refused("The Village is not taking payments online just now.")
    if earlier := _under_way(case, account):
        look_up(earlier)
        if _suits(earlier, payer):
            return earlier
        if earlier.state == Checkout.State.OPEN:
            close(earlier)
        if earlier.state in Checkout.UNDER_WAY:
            raise Refused("A payment of that balance is already under way. Do not pay it twice.")
    amount = payable(case, account)
    if amount <= 0:
        raise Refused("There is nothing left to pay.")
    if not gateway.LEAST <= amount <= gateway.MOST:
        raise Refused(
            f"Only amounts from {money(gateway.LEAST)} to {money(gateway.MOST)} can be paid online."
        )
    checkout = Checkout(case=case, account=account, amount=amount, payer=payer)
    session = gateway.open_session(
        stripe_account.key,
        amount=amount,
        title=f"Storm water case {case.number}: {all_accounts()[account].toward}",
        back_to=checkout.get_absolute_url(),
        reference=str(case.number),
        email=payer.email,
    )
    checkout.session_id, checkout.url = session.id, session.url or ""
    return _keep(checkout)


@transaction.atomic
def _keep(checkout: Checkout) -> Checkout:
    """Store a new checkout, unless another tab or a payment came first. Nobody is then given its address, so
    it expires unpaid."""
    case = lock_case(checkout.case_id)
    rival = _under_way(case, checkout.account)
    if rival and _suits(rival, checkout.payer):
        return rival
    if rival:
        raise Refused("Someone else has just begun to pay that balance. Do not pay it twice.")
    if payable(case, checkout.account) != checkout.amount:
        raise Refused("The balance has just changed. Check it, and choose to pay again.")
    checkout.save()
    return checkout
