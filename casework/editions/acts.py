"""Looking again at what was issued under the wrong edition, because an amendment was entered late."""

from collections.abc import Iterator

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.kinds import KINDS
from casework.cases.models import Audience
from casework.cases.subjects import Subject
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from casework.editions.issued import Issued
from casework.forms import ProseField

LOOK_AGAIN = duty(
    "look_again",
    "Look again at what was issued under the wrong edition of the Chapter",
    "",
    owed_by=Role.INSPECTOR,
    with_the_clerk=True,
    act="settle_what_was_issued",
    days=2,
    business=True,
    reminders=(),
    target=True,
    is_awaited=True,
)


def _mark(issued: Issued) -> list[object]:
    return [issued.name, issued.right_figures]


def wrongly_issued(subject: Subject) -> list[Issued]:
    """Return what stands on the case with the wrong figures, and has not been looked at since."""
    case = subject.case
    wrong = [issued for issued in KINDS[case.kind].issued(subject) if issued.right_figures]
    events = case.events.of("settle_what_was_issued") if wrong else ()
    settled = [mark for event in events for mark in event.data["settled"]]
    return [issued for issued in wrong if _mark(issued) not in settled]


@derives(LOOK_AGAIN)
def duty_to_look_again(subject: Subject) -> Iterator[Due]:
    if wrongly_issued(subject):
        yield Due(LOOK_AGAIN, "the amendment was entered")


class SettlementForm(ActForm[Subject]):
    outcome = ProseField(
        "What was done, or why does it stand?", rows=3, help_text="Only the office sees this."
    )

    def prepare(self) -> None:
        self.about = " ".join(map(str, wrongly_issued(self.subject)))


@act(
    "Settle what was issued under the wrong edition",
    on=Subject,
    by=COUNTER,
    form=SettlementForm,
    when=wrongly_issued,
    undo=struck(),
)
def settle_what_was_issued(ctx: ActContext, subject: Subject, *, outcome: str) -> None:
    """An amendment was entered late, so this went out with other figures than the Chapter gave. It stays as
    it is, with any last day that it set. To replace an order, retract it and issue another. To correct
    anything else, write a letter. Then record here what you did."""
    wrong = wrongly_issued(subject)
    ctx.record(
        "\n".join(
            ["What was issued under the wrong edition was looked at again.", *map(str, wrong), outcome]
        ),
        audience=Audience.OFFICE,
        settled=list(map(_mark, wrong)),
    )
