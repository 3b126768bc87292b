"""The Village Engineer's design review: ticks on each practice's checklist, and comments from it."""

from collections.abc import Mapping

from casework.acts.context import ActContext
from casework.acts.undo import struck
from casework.acts.wrapper import act
from casework.cases.models import Audience
from casework.exceptions import Refused
from casework.village.models import Wording
from casework.words import counted
from permits.applications.models import Application
from permits.plans.working_data import is_under_review
from permits.review.acts.comments import create_comment
from permits.review.acts.findings import ENGINEER
from permits.review.design import DesignLine, design_review, lines_of
from permits.review.forms.design import DesignCommentForm, DesignForm, Tick
from permits.review.forms.places import place_on
from permits.review.queries import unchanged_plan
from standards.design.criteria import CITATION

CHANGED = "The plan or its design checks changed while you were working. Look at them again."


def _is_already_given(tick: Tick, line: DesignLine) -> bool:
    if line.answer is None:
        return False
    is_same_sheet = (tick.sheet and tick.sheet.key) == (line.sheet and line.sheet.key)
    return is_same_sheet and (tick.answer, tick.note) == (line.answer.answer, line.answer.note)


@act(
    "Check a practice's design",
    on=Application,
    by=ENGINEER,
    cites=CITATION,
    form=DesignForm,
    when=is_under_review,
    place="",
    tab="plan",
    undo=struck("versions__checklist"),
)
def answer_design(
    ctx: ActContext, application: Application, *, version: int, ticks: Mapping[str, Tick]
) -> None:
    """Answer as many as you can now, and the rest later. An answer carries to later versions until the
    practice or its sheet changes. The applicant sees it only in a comment or a memorandum that is sent."""
    plan = unchanged_plan(application, version)
    lines = {line.item: line for line in lines_of(design_review(application)) if line.takes_an_answer}
    if not ticks.keys() <= lines.keys():
        raise Refused(CHANGED)
    said = []
    for item, tick in ticks.items():
        line, on = lines[item], tick.sheet
        if _is_already_given(tick, line):
            continue
        answer = plan.checklist.create(
            clause=line.key,
            seen=line.seen,
            answer=tick.answer,
            note=tick.note,
            drawing=on.document if on else None,
            sheet=on.sheet.number if on else None,
            sheet_name=str(on.sheet)[:150] if on else "",
            sheet_digest=on.sheet.digest if on else "",
        )
        where = answer.sheet_name and f", on {answer.sheet_name}"
        said.append(f"{line.title}. {answer.get_answer_display()}{where}. {tick.note}".strip())
    if not said:
        raise Refused("There is nothing new to save. Choose an answer, or change one.")
    ctx.record(
        "\n".join([f"{counted(len(said), 'design check')} answered.", *said]), audience=Audience.OFFICE
    )


@act(
    "Comment on a design shortfall",
    on=Application,
    by=ENGINEER,
    cites=CITATION,
    form=DesignCommentForm,
    place="",
    tab="plan",
    undo=struck("comments"),
)
def comment_on_design(ctx: ActContext, application: Application, *, item: str) -> None:
    """It becomes a numbered comment, with its figures, your note and the office's wording for this check. The
    applicant sees it when the Village next sends its comments."""
    line = next((line for line in lines_of(design_review(application)) if line.item == item), None)
    if line is None or not line.is_short:
        raise Refused(CHANGED)
    if not line.awaits_a_comment:
        raise Refused(f"Comment {line.comments[-1].number} already says this.")
    check, answer = line.check, line.answer
    wording = Wording.objects.filter(design_check=check.criterion.name).first()
    sentences = [
        f"The Village looks for {check.required}.",
        check.provided and f"Found: {check.provided}.",
        answer.note if answer else "",
    ]
    comment = create_comment(
        ctx,
        application,
        about=line.title,
        citation=(wording and wording.citation) or CITATION,
        text=f"{' '.join(filter(None, sentences))}\n{wording.text if wording else check.criterion.comment}",
        design_check=line.key,
        seen=line.seen,
        **place_on(line.sheet, "", []) if answer and line.sheet else {},
    )
    ctx.record(
        f"Comment {comment.number} was added. It has not been sent.\n{comment.in_full}",
        audience=Audience.OFFICE,
    )
