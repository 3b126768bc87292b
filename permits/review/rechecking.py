"""A plan that is under review is judged by today's engine and its case's edition. A decided review stays as
it was."""

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.editions.history import differences
from casework.letters.outbox import notify_staff
from casework.words import counted
from ordinance.names import NAMES
from permits.applications.models import Application
from permits.plans.hydrology.runs import recomputation_of, settings_behind
from permits.plans.versions import check_without_an_act
from permits.plans.working_data import is_under_review
from permits.review.acts.findings import REVIEW_CITATION
from permits.review.findings import ReviewedFinding, reviewed_findings
from standards.hydrology.results import ENGINE_VERSION
from standards.validation import validate_plan

MOST_CHANGES_NAMED = 10


def _changes(before: list[ReviewedFinding], after: list[ReviewedFinding]) -> list[str]:
    """Return a sentence for each finding whose result is no longer the same, or that is a new concern, and
    one on those that the engineer must look at again."""
    results = {row.title: row.verdict for row in before}
    changes = [
        f"{row.title} was “{results[row.title].label}” and is now “{row.verdict.label}”."
        if row.title in results
        else f"{row.title} is a new check, and is “{row.verdict.label}”."
        for row in after
        if (results[row.title] != row.verdict if row.title in results else row.needs_a_person)
    ]
    if (others := len(changes) - MOST_CHANGES_NAMED) > 0:
        changes = [*changes[:MOST_CHANGES_NAMED], f"{others:,} more changed too."]
    fresh = len({row.key for row in after if not row.disposition} - {row.key for row in before})
    if fresh and any(row.disposition for row in before):
        changes.append(f"New or reworded since the {NAMES.engineer}'s review: {counted(fresh, 'finding')}.")
    return changes


def check_with_the_current_engine(ctx: ActContext, application: Application) -> None:
    """Check the version under review again if an earlier engine or another edition judged it, with the
    settings that it was first checked against, and tell the office of any result that changes."""
    if not is_under_review(application) or (version := application.plan) is None:
        return
    last = version.checks.values_list("recomputation__engine", "recomputation__digest", "edition_key").last()
    if last is None:
        return
    engine, digest, edition_key = last
    has_moved = differences(edition_key, ctx.case.key_in_use)
    if engine == ENGINE_VERSION and not has_moved:
        return
    plan, before = validate_plan(version.data), reviewed_findings(application)
    run = recomputation_of(plan, keep=True, year=settings_behind(plan, engine, digest))
    check_without_an_act(version, run)
    if run.hydrology is None:
        changes = ["It is a large plan, so its results will follow in a few minutes, and may differ."]
    else:
        changes = _changes(before, reviewed_findings(application))
    why = (
        "The case is under another edition of the Chapter"
        if has_moved
        else "The portal's checks have changed"
    )
    opening = f"{why}, so plan version {version.number} was checked again."
    text = "\n".join([opening, *(changes or ["No result changed."])])
    ActContext(ctx.case, "recomputed", REVIEW_CITATION).record(text)
    if changes:
        notify_staff(ctx.case, [Role.ENGINEER, Role.INSPECTOR], "The plan's findings have changed", text)
