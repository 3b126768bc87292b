"""The responsible party's access to a violation."""

from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver

from casework.accounts.models import User
from enforcement.models import Violation


def let_party_in(violation: Violation) -> None:
    """With its first letter, they can follow the case and appeal online. Until then it is the office's
    own."""
    for user in User.objects.filter(email=violation.email.lower()):
        violation.case.parties.get_or_create(user=user)


@receiver(user_logged_in)
def let_in_on_arrival(user: User, **_: object) -> None:
    """For someone who signs up after the Village has written to them."""
    for violation in Violation.objects.filter(email__iexact=user.email).exclude(case__parties__user=user):
        worked_on = violation.case.letters.filter(kind="village_work", voided_on=None).exists()
        if worked_on or any(order.binds for order in violation.orders.all()):
            let_party_in(violation)
