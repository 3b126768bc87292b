"""The request for a determination as a kind of case: its states, status and page."""

from collections.abc import Iterator
from datetime import timedelta

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.cases.hooks import Hooks
from casework.cases.kinds import CaseKind, CaseStatus, Panel, step_for
from casework.cases.page.view import case_page
from casework.cases.state_machine import COMMON_ACTS, StateMachine, staying
from casework.editions.acts import duty_to_look_again
from casework.editions.history import key_on
from casework.editions.issued import Issued
from casework.words import day
from permits.land.tying import tie_to_land
from permits.screening.answers import edition_behind, in_words
from permits.screening.models import KIND, ApplicabilityRequest
from standards.screening import SCREENED_BY

State = ApplicabilityRequest.State
TARGET_TO_ANSWER = timedelta(days=10)  # the Chapter sets no time
STATE_MACHINE = StateMachine(
    {
        "determine": ((State.ASKED,), State.DETERMINED),
        "remand": ((State.DETERMINED,), State.ASKED),
        **staying((State.DETERMINED,), "settle_what_was_issued"),
        **staying(State.values, COMMON_ACTS),
    }
)


def _status(request: ApplicabilityRequest) -> CaseStatus:
    if request.state == State.ASKED:
        text, due_on = (
            "Say by letter whether this work needs a permit.",
            request.received_on + TARGET_TO_ANSWER,
        )
        return CaseStatus(step=step_for(Role.INSPECTOR, text, "determine", due_on, target=True))
    if request.needs_permit:
        return CaseStatus(
            status="Permit needed",
            meaning="No work may start without a permit. The determination can be appealed.",
        )
    return CaseStatus(
        status="No permit needed",
        meaning="The work may go ahead as it was described, with erosion control.",
    )


def _keep_edition(ctx: ActContext, request: ApplicabilityRequest) -> None:
    """Give the case the edition of the day on which it was first determined, which a remand keeps."""
    case, on = ctx.case, request.determined_on
    if (case.edition_day is None) != (on is None):
        case.edition_day, case.edition_key = on, key_on(on) if on else ""
        case.save(update_fields=["edition_day", "edition_key"])


def _issued(request: ApplicabilityRequest) -> Iterator[Issued]:
    if request.state == State.DETERMINED and (on := request.case.edition_day):
        yield Issued(f"Determination dated {day(on)}", on, request.case.edition_key, SCREENED_BY)


DETERMINATION_KIND = CaseKind[ApplicabilityRequest](
    name=KIND,
    lock_order=3,
    state_machine=STATE_MACHINE,
    subjects=ApplicabilityRequest.objects.all,
    status=_status,
    search_terms=lambda request: [request.name],
    page=lambda request, case: case_page(request, case, "casework/cases/case.html"),
    label="Determinations",
    states=State.choices,
    panels=[
        Panel(
            "The request",
            "permits/screening/panel.html",
            lambda request, roles: {
                "answers": in_words(request.screening, edition_behind(request.screening))
            },
        )
    ],
    act_order=["determine", "record_delivery", "pass_on_notices", "add_note", "assign"],
    issued=_issued,
    hooks=Hooks(followers=[tie_to_land, _keep_edition], deadlines=[duty_to_look_again]),
)
