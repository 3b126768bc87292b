"""The acts that are done from the drawings, besides commenting on them."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.urls import reverse

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.undo import WORKING_COPY, corrected, struck
from casework.acts.wrapper import act
from casework.cases.models import Audience, Document
from casework.documents.sheets import DocumentSheet
from casework.exceptions import Refused
from casework.words import counted
from drawings.frames import Point
from drawings.stamping import box_at, may_cover_title_block
from permits.applications.models import Application
from permits.plans.forms.sheets import MarkedFileForm, StampForm, WhichSheetsForm
from permits.plans.stamping import EVERY_SHEET
from permits.plans.versions import working_copy_page
from permits.review.acts.comments import create_comment
from permits.review.acts.findings import ENGINEER, REVIEW_CITATION, review_page


@act(
    "Say which sheet shows each pond and device",
    on=Application,
    by=(Role.APPLICANT,),
    form=WhichSheetsForm,
    place="",
    tab="plan",
    then=working_copy_page,
    undo=WORKING_COPY,
)
def say_which_sheets(
    ctx: ActContext, application: Application, *, shown_on: Mapping[str, Sequence[int]]
) -> None:
    """Each finding about it then links to that sheet, which speeds the review. The link follows the sheet
    into your later versions."""
    application.shown_on = shown_on
    application.save(update_fields=["shown_on"])


@act(
    "Bring in marks from a PDF",
    on=Application,
    by=ENGINEER,
    cites=REVIEW_CITATION,
    form=MarkedFileForm,
    place="",
    tab="plan",
    then=review_page,
    undo=struck("comments"),
)
def import_marks(
    ctx: ActContext, application: Application, *, document: Document, comments: Sequence[Mapping[str, Any]]
) -> None:
    """Each annotation becomes a comment that has not been sent, in its place on the matching sheet of the
    plan, with its replies. Hidden and canceled ones are left out, and so are those that were brought in
    before."""
    existing = {
        (comment.text, comment.drawing_id, comment.sheet, str(comment.points))
        for comment in application.comments.all()
    }

    def is_new(mark: Mapping[str, Any]) -> bool:
        points = str([list(point) for point in mark.get("points", ())])
        return (
            mark["text"],
            getattr(mark.get("drawing"), "pk", None),
            mark.get("sheet"),
            points,
        ) not in existing

    added = [create_comment(ctx, application, **mark) for mark in comments if is_new(mark)]
    if not added:
        flattened = "Marks that were flattened into the sheets cannot be read."
        why = "All of them were brought in before." if comments else flattened
        raise Refused(f"It has no new annotations. {why}", "document")
    ctx.attach(document, "Marked in another program", Audience.OFFICE)
    text = f"{counted(len(added), 'comment')} came from {document}. None has been sent."
    if lost := sum(comment.drawing_id is None for comment in added):
        text += f" {lost} of them are on a sheet that is not in the plan, so they have no place."
    ctx.record("\n".join([text, *map(str, added)]), audience=Audience.OFFICE)


@act(
    "Place the approval stamp",
    on=Application,
    by=(Role.INSPECTOR, Role.ENGINEER),
    form=StampForm,
    place="",
    tab="plan",
    then=lambda application: reverse("case", args=[application.case_id]),
    undo=corrected("place_stamp"),
)
def place_stamp(
    ctx: ActContext,
    application: Application,
    *,
    sheets: str,
    on: DocumentSheet | None = None,
    at: Point | None = None,
) -> None:
    """The stamp covers what is under it, on the approved copy only. If the plan is already approved, a new
    copy is stamped, and copies that were already printed stay good."""
    text = "The portal will find a clear place for the stamp on each sheet."
    places: dict[str, list[float]] = {}
    if sheets != "clear" and on and at:
        size = on.sheet.width, on.sheet.height
        center = [at[0] / size[0], at[1] / size[1]]
        if may_cover_title_block(box_at((center[0], center[1]), size), size):
            ctx.effects.append(
                "The stamp will lie where a title block usually is, and hide what is under it."
            )
        by_sheet = {**application.stamp_places, on.key: center}
        places = {EVERY_SHEET: center} if sheets == "every" else by_sheet
        text = f"The stamp's place was chosen for {'every sheet' if sheets == 'every' else on.sheet}."
    application.stamp_places = places
    application.save(update_fields=["stamp_places"])
    ctx.record(text, audience=Audience.OFFICE)
