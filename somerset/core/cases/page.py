"""What a case's page shows to one person."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from somerset.core.accounts.access import SignedInRequest
from somerset.core.accounts.models import OFFICE, Role, User
from somerset.core.cases.acts import ACTS, Act
from somerset.core.cases.interests import barred_staff
from somerset.core.cases.kinds import KINDS
from somerset.core.cases.models import Case, audiences
from somerset.core.cases.typing import unsent
from somerset.core.clocks.deadlines import CLOCKS
from somerset.core.clocks.models import office_calendar
from somerset.core.reading.related import fetch_related

EVERY_CASE_READS = (
    "site__parcels assigned_to parties__user invitations interests messages__by messages__document deadlines "
    "letters documents__letter events__actor typing"
)


def read_whole(case: Case) -> Any:
    """Fetch all that the case's page shows, and return its subject."""
    name = KINDS[case.kind].related_name or case.kind
    shown = [f"{name}__{each}" for panel in KINDS[case.kind].panels for each in panel.reads.split()]
    fetch_related(case, (name, *EVERY_CASE_READS.split(), *shown))
    return getattr(case, name)


def open_acts(subject: Any, roles: set[Role]) -> dict[str, Act]:
    return {name: act for name, act in ACTS.items() if act.open_to(subject, roles)}


def working_together(user: User, case: Case, roles: set[Role]) -> dict[str, Any]:
    in_touch = roles & {Role.APPLICANT, *OFFICE}
    return {
        "parties": case.parties.select_related("user")
        if in_touch and (case.number or Role.APPLICANT in roles)
        else [],
        "invitations": case.invitations.all() if Role.APPLICANT in roles else [],
        "case_messages": case.messages.select_related("by", "document") if in_touch else [],
        "unsent_typing": [
            each
            for each in unsent(case, user).exclude(title="")
            if case.state in KINDS[case.kind].life.table[each.act][0]
        ],
    }


def case_page(request: SignedInRequest, case: Case, template: str) -> HttpResponse:
    subject, roles = read_whole(case), case.roles_of(request.user)
    may_see = audiences(roles)
    acts = open_acts(subject, roles)
    panels = [(panel, panel.context(subject, roles)) for panel in KINDS[case.kind].panels]
    deadlines = list(case.deadlines.filter(audience__in=may_see).exclude(state="stopped"))
    context = {
        "case": case,
        "subject": subject,
        "roles": roles,
        "calendar": office_calendar(),
        "barred": barred_staff(case) if request.user.offices else [],
        "acts": acts,
        **working_together(request.user, case, roles),
        "next_acts": [act for act in acts.values() if act.place_on(subject) == "next"],
        "more_acts": [act for act in acts.values() if act.place_on(subject) == "more"],
        "panels": [{"panel": panel, **shown} for panel, shown in panels if shown is not None],
        "duties": [
            (each, CLOCKS[each.clock].act) for each in deadlines if each.owed_by and each.state in each.OPEN
        ],
        "deadlines": [each for each in deadlines if not each.owed_by],
        "letters": case.letters.filter(audience__in=may_see).defer("html"),
        "documents": case.documents.filter(audience__in=may_see, letter=None, preview=""),
        "events": case.events.filter(audience__in=may_see).select_related("actor").reverse(),
    }
    return render(request, template, context)
