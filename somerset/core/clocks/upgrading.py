"""A case from a release that kept its duties by hand is compared with its facts once, on the record."""

from collections import defaultdict

from somerset.core.cases.following import EVERY_KIND, Follower, registers
from somerset.core.cases.kinds import subject_of
from somerset.core.cases.models import Audience, Case
from somerset.core.cases.record import Step
from somerset.core.clocks.outlook import Outlook
from somerset.core.clocks.reconciling import reconcile
from somerset.core.clocks.standing import refresh_standing

UPGRADES: dict[str, list[Follower]] = defaultdict(list)
# Declare a correction of something that an earlier release stored wrongly. One for every kind of case
# reaches drafts too.
upgrades = registers(UPGRADES)


def upgrade(case: Case) -> None:
    """The case is locked."""
    if not case.awaits_upgrade:
        return
    case.awaits_upgrade = False
    case.save(update_fields=["awaits_upgrade"])
    step, before = Step(case, "upgrade", "15-8-8(c)(7)"), Outlook(case)
    for correct in (*UPGRADES[EVERY_KIND], *(UPGRADES[case.kind] if case.number else ())):
        correct(step, subject_of(case))
    reconcile(step)
    for write in step.later:
        write()
    refresh_standing(case)
    if changes := list(Outlook(case).changes_from(before)):
        text = "When the portal was upgraded, it compared this case with its facts and corrected it."
        step.record("\n".join([text, *changes]), audience=Audience.BOTH)
