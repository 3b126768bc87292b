"""The Village's duties to rule on extensions, modifications and disputed misses in the log."""

from collections.abc import Iterator

from casework.accounts.models import Role
from casework.deadlines.calendar import DAY
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from casework.words import day
from ordinance.names import section
from permits.applications.models import Application, plan_to_rule_on
from permits.construction.deadlines.log import LOG_CITES
from permits.construction.models import open_permit
from permits.construction.queries import pending_extension, undecided_misses
from permits.review.models import Modification

DECIDE_EXTENSION = duty(
    "extension",
    "Decide the request to extend the permit",
    section("8(f)(2)"),
    owed_by=Role.INSPECTOR,
    act="decide_extension",
    target=True,
)
DECIDED_WITHIN = 14 * DAY


@derives(DECIDE_EXTENSION)
def duty_to_decide_extension(application: Application) -> Iterator[Due]:
    if extension := pending_extension(application):
        due_on = min(extension.requested_on + DECIDED_WITHIN, extension.permit.valid_through)
        yield Due(DECIDE_EXTENSION, "the request arrived", extension.requested_on, due_on=due_on)


RULE_ON_MISS = duty(
    "disputed_miss",
    "Confirm whether a missed erosion log entry was owed",
    LOG_CITES,
    owed_by=Role.INSPECTOR,
    act="rule_on_miss",
    days=10,
    target=True,
)


@derives(RULE_ON_MISS)
def duty_to_rule_on_miss(application: Application) -> Iterator[Due]:
    for miss in undecided_misses(application) if application.permit else ():
        title = f"Confirm whether the erosion log entry missed on {day(miss.due_on)} was owed"
        yield Due(RULE_ON_MISS, "the permittee's entry put it in doubt", key=miss.pk, title=title)


MODIFICATION_REVIEW = duty(
    "modification_review",
    "Review the plan modification, and make a recommendation",
    section("8(d)(6)"),
    owed_by=Role.ENGINEER,
    days=7,
    business=True,
    target=True,
)
RULE_ON_MODIFICATION = duty(
    "modification",
    "Rule on the plan modification",
    section("8(d)(6)"),
    owed_by=Role.INSPECTOR,
    act="rule_on_modification",
    days=10,
    business=True,
    target=True,
)


@derives(RULE_ON_MODIFICATION, MODIFICATION_REVIEW)
def modification_duties(application: Application) -> Iterator[Due]:
    version = plan_to_rule_on(application) if open_permit(application) else None
    if version is None:
        return
    if version.modification.outcome == Modification.Outcome.NEEDS_APPROVAL:
        held_on = application.case.events.of("rule_on_modification").latest("sequence").happened_on
        yield Due(
            RULE_ON_MODIFICATION,
            "approval was required",
            held_on,
            title="Approve the plan modification, or refuse it",
        )
    else:
        yield Due(RULE_ON_MODIFICATION, "the modification arrived", version.received_on)
    if not version.recommendations.exists():
        yield Due(MODIFICATION_REVIEW, "the modification arrived", version.received_on)
