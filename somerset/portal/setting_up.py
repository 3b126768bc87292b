"""What a new portal still needs before it is used."""

from django.urls import reverse

from appeals.models import Member, Procedure
from somerset.core.accounts.models import OFFICE
from somerset.core.acts.interests import all_staff
from somerset.core.clocks.closures import unconfirmed_years
from somerset.core.notices.outbox import has_mail_server
from somerset.core.village.models import Village
from somerset.core.village.views import SET_UP, SetUpTask
from standards.findings import listed


def tasks() -> list[SetUpTask]:
    village, years = Village.current(), unconfirmed_years()
    held = {role for user in all_staff() for role in user.offices}
    vacant = [str(role.label) for role in OFFICE if role not in held]
    has_quorum = Member.objects.filter(serving=True).count() >= Procedure.current().quorum
    return [
        SetUpTask(
            "Enter the Village's address, telephone and e-mail",
            reverse("village_details"),
            bool(village.address and village.phone and village.email),
            "They are printed on every letter.",
        ),
        SetUpTask(
            "Give each role to someone",
            reverse("staff"),
            not vacant,
            f"Nobody is {listed(vacant, 'or')}." if vacant else "",
        ),
        SetUpTask(
            "Confirm the office calendar",
            reverse("calendar", args=years[:1]),
            not years,
            "Every deadline in business days depends on it.",
        ),
        SetUpTask(
            "List the members of the Plan Commission",
            reverse("commission"),
            has_quorum,
            "A hearing needs enough of them for a quorum.",
        ),
        SetUpTask(
            "Connect a mail server",
            reverse("undelivered"),
            has_mail_server(),
            "Whoever runs the portal does this. Until then, you must mail every letter.",
        ),
    ]


SET_UP.append(tasks)
