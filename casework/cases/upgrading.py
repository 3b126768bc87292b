"""Comparing a case that an earlier release stored with its facts, once and on the record."""

from casework.acts.context import ActContext
from casework.cases.hooks import EVERY_KIND
from casework.cases.kinds import KINDS, subject_of
from casework.cases.models import Audience, Case
from casework.cases.status import refresh_status
from casework.deadlines.reconciling import reconcile
from casework.deadlines.snapshots import CaseSnapshot
from casework.letters.waiting import keep_true
from ordinance.names import section


def upgrade(case: Case) -> None:
    """Run the upgrade hooks on a locked case that awaits them, and record whatever changed."""
    if not case.awaits_upgrade:
        return
    case.awaits_upgrade = False
    case.save(update_fields=["awaits_upgrade"])
    ctx, before = ActContext(case, "upgrade", section("8(c)(7)")), CaseSnapshot(case)
    for correct in (*EVERY_KIND.upgrades, *(KINDS[case.kind].hooks.upgrades if case.number else ())):
        correct(ctx, subject_of(case))
    reconcile(ctx)
    for write in ctx.later:
        write()
    keep_true(ctx)
    refresh_status(case)
    if changes := list(CaseSnapshot(case).changes_from(before)):
        text = "When the portal was upgraded, it compared this case with its facts and corrected it."
        ctx.record("\n".join([text, *changes]), audience=Audience.BOTH)
