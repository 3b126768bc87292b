"""The duty to check an approved set that is in doubt."""

from collections.abc import Iterator

from casework.accounts.models import Role
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from ordinance.names import section
from permits.applications.models import Application, State
from permits.plans.approved_set import current_set

CHECK_SET = duty(
    "approved_set",
    "Check the approved set, which may have been stamped from the wrong sheets",
    section("8(d)(13)"),
    owed_by=Role.INSPECTOR,
    act="choose_sheets",
    days=5,
    business=True,
    target=True,
)


@derives(CHECK_SET)
def duty_to_check_the_set(application: Application) -> Iterator[Due]:
    approved, permit = current_set(application), application.permit
    may_be_built_from = application.state == State.APPROVED or (permit and permit.is_open)
    if approved and approved.in_doubt and may_be_built_from:
        yield Due(CHECK_SET, "the portal doubted it")
