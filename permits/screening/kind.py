"""The request for a determination as a kind of case: its states, status and page."""

from datetime import timedelta

from casework.accounts.models import Role
from casework.cases.hooks import Hooks
from casework.cases.kinds import CaseKind, CaseStatus, Panel, step_for
from casework.cases.page.view import case_page
from casework.cases.state_machine import COMMON_ACTS, StateMachine, staying
from permits.land.tying import tie_to_land
from permits.screening.answers import edition_behind, in_words
from permits.screening.models import KIND, ApplicabilityRequest

State = ApplicabilityRequest.State
TARGET_TO_ANSWER = timedelta(days=10)  # the Chapter sets no time
STATE_MACHINE = StateMachine(
    {
        "determine": ((State.ASKED,), State.DETERMINED),
        "remand": ((State.DETERMINED,), State.ASKED),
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
    hooks=Hooks(followers=[tie_to_land]),
)
