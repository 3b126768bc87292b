"""Settling a case that was judged under the wrong edition, because an amendment was entered late."""

from collections.abc import Iterator

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.undo import final, struck
from casework.acts.wrapper import act
from casework.cases.editions import changes_between
from casework.cases.kinds import subject_of
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from casework.deadlines.snapshots import CaseSnapshot
from casework.deadlines.sweep import catch_up
from casework.forms import ProseField
from casework.letters.facts import AN_EVENT
from casework.letters.outbox import notify_parties
from casework.words import day
from ordinance.names import NAMES, section
from permits.amending.queries import has_wrong_edition, must_settle_edition, sooner_last_day
from permits.applications.completeness import last_days_in_words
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


def _less_time(application: Application) -> str:
    last_day = sooner_last_day(application)
    return f"The right edition gives less time: its last day to decide is {day(last_day)}" if last_day else ""


@derives(SETTLE_EDITION)
def duty_to_settle_edition(application: Application) -> Iterator[Due]:
    if must_settle_edition(application):
        title = ". ".join(filter(None, [SETTLE_EDITION.title, _less_time(application)]))
        yield Due(SETTLE_EDITION, "the amendment was entered", title=title)


def _differences(application: Application) -> list[str]:
    case = application.case
    return list(map(str, changes_between(case.edition_key, case.right_key)))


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
    case.edition_key = case.right_key
    case.save(update_fields=["edition_key"])
    ctx.record(text)
    catch_up(ctx)
    settled = f"No longer due: {SETTLE_EDITION.title}"
    after = CaseSnapshot(case)
    changes = [change for change in after.changes_from(before) if not change.startswith(settled)]
    ctx.effects += [*changes, *after.days_moved_from(before)] or ["No deadline moves."]
    told = "\n".join([text, *last_days_in_words(subject_of(case, Application))])
    notify_parties(case, "An amendment applies to this application", told, tells=AN_EVENT)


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
    if less_time := _less_time(application):
        ctx.effects.append(
            f"{less_time}. The portal will remind you of that day, but will count the longer time toward "
            f"deemed approval. Ask the {NAMES.attorney}."
        )
    ctx.record(
        f"This application keeps its edition of the Chapter, though an amendment was entered late.\n{reason}",
        kept=ctx.case.edition_key,
        over=ctx.case.right_key,
    )
