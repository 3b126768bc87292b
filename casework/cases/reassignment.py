"""A case is never left assigned to someone who can no longer act on it."""

from collections.abc import Collection

from casework.accounts.models import STAFF, Role, User
from casework.acts.context import ActContext
from casework.cases.locks import lock_case
from casework.cases.models import Audience, Case
from casework.letters.outbox import notify_users


def hand_on(by: User | None, leaver: User, roles: Collection[Role], to: User | None = None) -> int:
    """Reassign a leaver's cases to `to`, or else to someone who holds one of their roles, and return how many
    there were."""
    cases = list(Case.objects.filter(assigned_to=leaver).order_by("pk").values_list("pk", flat=True))
    for case in map(lock_case, cases):
        free = [to] if to in case.staff(*STAFF) else case.staff(*roles) if roles else []
        case.assigned_to = successor = next(iter(free), None)
        case.save(update_fields=["assigned_to"])
        text = f"{leaver} has left, so the case was handed on to {successor or 'nobody in particular'}."
        ActContext(case, "hand_on", actor=by).record(text, audience=Audience.OFFICE)
        notify_users(case, [successor] if successor else [], "Assigned to you", text)
    return len(cases)
