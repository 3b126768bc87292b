"""The responsible party's access to a violation."""

from enforcement.models import Violation
from somerset.core.accounts.models import User


def let_party_in(violation: Violation) -> None:
    """With its first letter, they can follow the case and appeal online. Until then it is the office's
    own."""
    for user in User.objects.filter(email=violation.email.lower()):
        violation.case.parties.get_or_create(user=user)
