"""The responsible party's access to a violation."""

from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver

from casework.accounts.models import User
from casework.acts.context import ActContext
from enforcement.models import Violation


def let_party_in(violation: Violation) -> None:
    """Add the responsible party's account to the case, so that they can follow it and appeal online. Until
    its first letter, the case is the office's own."""
    for user in User.objects.filter(email=violation.email.lower()):
        violation.case.parties.get_or_create(user=user)


@receiver(user_logged_in)
def let_party_in_at_sign_in(user: User, **_: object) -> None:
    """Add someone who signs in to the violations about which the Village wrote to them before they had an
    account."""
    for violation in Violation.objects.filter(email__iexact=user.email).exclude(case__parties__user=user):
        worked_on = violation.case.letters.filter(kind="village_work", voided_on=None).exists()
        if worked_on or any(order.binds for order in violation.orders.all()):
            let_party_in(violation)


def keep_party_in(ctx: ActContext, violation: Violation) -> None:
    """Let the party in again after a strike, if an order, work or a finding of compliance still stands."""
    assert ctx.struck is not None
    struck = [event.data["letter"] for event in ctx.struck.events.all() if "letter" in event.data]
    findings = ctx.case.letters.filter(kind="corrected", voided_on=None).exclude(pk__in=struck)
    if violation.orders.exists() or violation.works.exists() or findings.exists():
        let_party_in(violation)
