"""Tell the case file what a request for a determination is."""

from datetime import timedelta

from permits.applicability.answers import in_words
from permits.applicability.models import KIND, ApplicabilityRequest
from somerset.core.accounts.models import Role
from somerset.core.acts.case_page import case_page
from somerset.core.cases.kinds import KINDS, CaseKind, Panel, Standing
from somerset.core.cases.life import COMMON_ACTS, LifeCycle, staying

State = ApplicabilityRequest.State
AIM = timedelta(days=10)  # the Chapter sets no time; this only gives it a place in the queue
LIFE = LifeCycle(
    {
        "determine": ((State.ASKED,), State.DETERMINED),
        "remand": ((State.DETERMINED,), State.ASKED),
        **staying(State.values, COMMON_ACTS),
    }
)


def _standing(asked: ApplicabilityRequest) -> Standing:
    if asked.state == State.ASKED:
        return Standing(
            waiting_on=Role.INSPECTOR,
            act="determine",
            next_step="Say by letter whether this work needs a permit.",
            urgency=asked.received_on + AIM,
        )
    if asked.needs_permit:
        return Standing(
            status="Permit needed",
            next_step="No work may start without a permit. The determination can be appealed.",
        )
    return Standing(
        status="No permit needed",
        next_step="The work may go ahead as it was described, with erosion control.",
    )


KINDS[KIND] = CaseKind(
    life=LIFE,
    subject=lambda case: ApplicabilityRequest.objects.get(case=case),
    standing=_standing,
    search_terms=lambda asked: [asked.name],
    page=lambda request, case: case_page(request, case, "cases/case.html"),
    related_name="applicability_request",
    label="Determinations",
    states=State.choices,
    panels=[
        Panel(
            "The request",
            "applicability/panel.html",
            lambda asked, roles: {"answers": in_words(asked.screening)},
        )
    ],
)
