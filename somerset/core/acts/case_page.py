"""What a case's page shows to one person."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.http import HttpResponse
from django.shortcuts import render

from somerset.core.accounts.access import SignedInRequest
from somerset.core.accounts.models import OFFICE, Role, User
from somerset.core.acts.interests import barred_staff
from somerset.core.acts.wrapper import ACTS, Act
from somerset.core.cases.kinds import KINDS
from somerset.core.cases.models import Case, Event, audiences
from somerset.core.cases.typing import unsent
from somerset.core.clocks.deadlines import CLOCKS
from somerset.core.clocks.models import Deadline, office_calendar
from somerset.core.clocks.standing import QUEUED_DAYS_AHEAD
from somerset.core.localtime import today
from somerset.core.reading.related import fetch_related

MOST_DUTY_BUTTONS = 2
EVERY_CASE_READS = (
    "site__parcels assigned_to parties__user invitations interests messages__by messages__document deadlines "
    "letters documents__letter events__entry typing"
)


def read_whole(case: Case) -> Any:
    """Fetch all that the case's page shows, and return its subject."""
    name = KINDS[case.kind].related_name or case.kind
    shown = [f"{name}__{each}" for panel in KINDS[case.kind].panels for each in panel.reads.split()]
    fetch_related(case, (name, *EVERY_CASE_READS.split(), *shown))
    return getattr(case, name)


def open_acts(subject: Any, roles: set[Role]) -> dict[str, Act]:
    return {name: act.as_seen_by(roles) for name, act in ACTS.items() if act.open_to(subject, roles)}


class Duty(NamedTuple):
    deadline: Deadline
    act: Act | None  # with which this person can discharge it
    target: bool


def _duty(deadline: Deadline, acts: dict[str, Act]) -> Duty:
    clock = CLOCKS[deadline.clock]
    return Duty(
        deadline, next((acts[name] for name in clock.act.split() if name in acts), None), clock.target
    )


def _buttons(subject: Any, acts: dict[str, Act], own: list[Duty]) -> list[tuple[Act, str]]:
    """Each with its item. An unsent letter comes first, then this person's own duties, and last what they
    only record for someone else."""
    buttons: dict[str, tuple[Act, str]] = {}
    for deadline, act, _ in own[:MOST_DUTY_BUTTONS]:
        if act and not (callable(act.place) and act.place_on(subject) == "more"):  # which says "not yet"
            buttons.setdefault(act.name, (act, deadline.key))
    for act in acts.values():
        if act.place_on(subject) == "next":
            buttons.setdefault(act.name, (act, ""))
    return sorted(
        buttons.values(),
        key=lambda each: (each[0].name != "record_delivery", each[0].title == each[0].recorded_as),
    )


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


def _correctable(events: list[Event]) -> set[int]:
    """The first event of each act that a person did, and that still stands."""
    first: dict[tuple[str, datetime, int | None], int] = {}
    for event in events:
        if event.name in ACTS and not event.struck_on and "letter" not in event.data:
            first.setdefault((event.name, event.recorded_at, event.entry_id), event.pk)
    return set(first.values())


def case_page(request: SignedInRequest, case: Case, template: str) -> HttpResponse:
    subject, roles = read_whole(case), case.roles_of(request.user)
    may_see = audiences(roles)
    acts = open_acts(subject, roles)
    panels = [(panel, panel.context(subject, roles)) for panel in KINDS[case.kind].panels]
    deadlines = list(case.deadlines.filter(audience__in=may_see).exclude(state="stopped"))
    duties = [_duty(each, acts) for each in deadlines if each.owed_by and each.state in each.OPEN]
    horizon = today() + timedelta(days=QUEUED_DAYS_AHEAD)
    own = [each for each in duties if each.deadline.owed_by in roles and each.deadline.due_on <= horizon]
    buttons = _buttons(subject, acts, own)
    events = list(case.events.filter(audience__in=may_see).select_related("entry"))
    in_box = {act.name for act, _ in buttons}
    context = {
        "case": case,
        "subject": subject,
        "roles": roles,
        "calendar": office_calendar(),
        "barred": barred_staff(case) if request.user.offices else [],
        "acts": acts,
        **working_together(request.user, case, roles),
        "buttons": buttons,
        "more_acts": [
            act for act in acts.values() if act.name not in in_box and act.place_on(subject) == "more"
        ],
        "panels": [{"panel": panel, **shown} for panel, shown in panels if shown is not None],
        "duties": duties,
        "own_duty": own[0].deadline if own and case.waiting_on not in roles else None,
        "deadlines": [each for each in deadlines if not each.owed_by],
        "letters": case.letters.filter(audience__in=may_see).defer("html"),
        "documents": case.documents.filter(audience__in=may_see, letter=None, preview=""),
        "events": events[::-1],
        "correctable": _correctable(events) if "strike_entry" in acts else (),
    }
    return render(request, template, context)
