"""Settling a case that was judged under the wrong edition, because an amendment was entered late."""

from collections.abc import Iterator

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.undo import final, struck
from casework.acts.wrapper import act
from casework.cases.editions import changes_between
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from casework.deadlines.snapshots import CaseSnapshot
from casework.deadlines.sweep import catch_up
from casework.forms import ProseField
from casework.letters.facts import AN_EVENT
from casework.letters.outbox import notify_parties, notify_staff
from ordinance.names import NAMES, section
from permits.amending.queries import has_wrong_edition, must_settle_edition, right_key, would_have_less_time
from permits.applications.models import Application

SETTLE_EDITION = duty(
    "settle_edition",
    "Settle which edition of the Chapter applies, since an amendment was entered late",
    section("8(c)(2)"),
    owed_by=Role.INSPECTOR,
    with_the_clerk=True,
    act="move_to_right_edition keep_wrong_edition",
    days=2,
    business=True,
    reminders=(),
    target=True,
    is_awaited=True,
)
LESS_TIME = "The right edition gives less time to decide, so the last day shown may be too late"


def _warn_of_less_time(ctx: ActContext) -> None:
    text = f"{SETTLE_EDITION.title}. {LESS_TIME}."
    notify_staff(ctx.case, COUNTER, "A decision may be due sooner", text)


@derives(SETTLE_EDITION)
def duty_to_settle_edition(application: Application) -> Iterator[Due]:
    if not must_settle_edition(application):
        return
    why = "the amendment was entered"
    if would_have_less_time(application):
        yield Due(
            SETTLE_EDITION, why, title=f"{SETTLE_EDITION.title}. {LESS_TIME}", on_start=_warn_of_less_time
        )
    else:
        yield Due(SETTLE_EDITION, why)


def _differences(application: Application) -> list[str]:
    case = application.case
    return list(map(str, changes_between(case.edition_key, right_key(case))))


class EditionForm(ActForm[Application]):
    def prepare(self) -> None:
        self.about = " ".join(["The right edition differs in this:", *_differences(self.subject)])


class KeepEditionForm(EditionForm):
    reason = ProseField("Why does it keep its edition?", rows=3, help_text="The applicant can read this.")


@act(
    "Move it to the right edition",
    on=Application,
    by=COUNTER,
    cites=section("8(c)(2)"),
    form=EditionForm,
    when=has_wrong_edition,
    place=lambda application: "next" if must_settle_edition(application) else "more",
    tab="application",
    undo=final("It follows from the amendment. If that was entered wrongly, correct the amendment."),
)
def move_to_right_edition(ctx: ActContext, application: Application) -> None:
    """Its deadlines are counted again, a plan under review is checked again, and the applicant is told.
    Letters already issued stay as they are. You are shown the effect, and confirm it, before anything
    changes."""
    case, before = ctx.case, CaseSnapshot(ctx.case)
    text = "\n".join(
        [
            "This application now follows the Chapter as it stood on the day that it was complete.",
            *_differences(application),
        ]
    )
    case.edition_key = right_key(case)
    case.save(update_fields=["edition_key"])
    ctx.record(text)
    catch_up(ctx)
    settled = f"No longer due: {SETTLE_EDITION.title}"
    after = CaseSnapshot(case)
    changes = [change for change in after.changes_from(before) if not change.startswith(settled)]
    ctx.effects += [*changes, *after.days_moved_from(before)] or ["No deadline moves."]
    notify_parties(case, "An amendment applies to this application", text, tells=AN_EVENT)


@act(
    "Keep its edition",
    on=Application,
    by=COUNTER,
    cites=section("8(c)(2)"),
    form=KeepEditionForm,
    when=must_settle_edition,
    tab="application",
    undo=struck(),
)
def keep_wrong_edition(ctx: ActContext, application: Application, *, reason: str) -> None:
    """Its findings and deadlines stay as they are, and your reason goes on the record. It can still be moved
    later."""
    if would_have_less_time(application):
        ctx.effects.append(
            f"{LESS_TIME}. The portal will go on counting the longer time. Ask the {NAMES.attorney}."
        )
    ctx.record(
        f"This application keeps its edition of the Chapter, though an amendment was entered late.\n{reason}",
        kept=ctx.case.edition_key,
        over=right_key(ctx.case),
    )
