"""Where an application is on its way from a draft to a site in maintenance."""

from casework.cases.progress import Progress
from permits.applications.models import Application, State
from permits.decisions.models import SiteStatus

STEPS = ("Apply", "Review", "Permit", "Build", "Sign-off", "Maintain")
APPLY, REVIEW, PERMIT, BUILD, SIGN_OFF, MAINTAIN = range(len(STEPS))
STEP_OF_STATE = {
    State.DRAFT: APPLY,
    State.INCOMPLETE: APPLY,
    State.UNDER_REVIEW: REVIEW,
    State.AWAITING_INFORMATION: REVIEW,
    State.APPROVED: PERMIT,
}
# What stands in the place of "Build" while no work is allowed.
HALTS: dict[str, str] = {
    SiteStatus.EXPIRED: "Expired",
    SiteStatus.STOPPED: "Stopped",
    SiteStatus.SUSPENDED: "Suspended",
}


def progress_of(application: Application) -> Progress | None:
    """Return the application's step, or None for a discarded draft or a case that was entered in error."""
    state = State(application.state)
    if state in STEP_OF_STATE:
        return Progress(STEPS, STEP_OF_STATE[state])
    if state is State.DISAPPROVED:
        return Progress.ended(STEPS, PERMIT, state.label)
    if state is State.WITHDRAWN:
        return Progress.ended(STEPS, REVIEW, state.label)
    if state is State.STRUCK or (permit := application.permit) is None:
        return None
    if application.maintained_since:
        return Progress(STEPS, MAINTAIN)
    if permit.renewed_on:
        return Progress.ended(STEPS, BUILD, "Renewed")
    if permit.revoked_on:
        return Progress.ended(STEPS, BUILD, "Revoked")
    if permit.completed_on:
        return Progress(STEPS, SIGN_OFF)
    return Progress((*STEPS[:BUILD], HALTS.get(permit.status, STEPS[BUILD]), *STEPS[SIGN_OFF:]), BUILD)
