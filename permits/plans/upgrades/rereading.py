"""Putting right what rests on an earlier release's wrong reading of a file."""

import re
from contextlib import suppress
from decimal import Decimal
from math import isclose
from pathlib import Path

from casework.acts.context import ActContext
from casework.cases.models import Audience, Document
from casework.cases.subjects import Subject
from casework.documents.photographs import redraw_if_deep_gray
from casework.documents.sheets import SheetSet
from drawings.earlier_sizes import earlier_sizes
from drawings.marks import CrossedOutline, measurement
from drawings.sandbox import Unreadable, run_in_sandbox
from drawings.sheets import Sheet
from permits.plans.models import Scale, SizeToCheck
from permits.review.models import Comment

SCALE_USED = re.compile(r"at 1 in = ([\d,.e+-]+) ft")
CLOSE = 0.02  # how near to the stated scale a person's two points come


def true_scale(feet_an_inch: float, growth: float, sheet: Sheet) -> float:
    """Return a scale for the sheet's true size. One that was typed from the sheet was right all along. One
    that was taken from a known length, and so is seldom a whole number, made up for the wrong size."""
    rescaled = feet_an_inch / growth
    agrees_with_sheet = sheet.stated_scale and isclose(rescaled, sheet.stated_scale, rel_tol=CLOSE)
    was_typed = feet_an_inch == sheet.stated_scale or (feet_an_inch.is_integer() and not agrees_with_sheet)
    return feet_an_inch if was_typed else rescaled


def _move(ctx: ActContext, comment: Comment, across: float, down: float, sheet: Sheet) -> None:
    """Stretch a comment's mark to the sheet's true size, and record any change in its measurement."""
    comment.points = [(round(x * across, 2), round(y * down, 2)) for x, y in comment.points]
    if used := SCALE_USED.search(was := comment.measurement):
        scale = true_scale(float(used[1].replace(",", "")), across, sheet)
        try:
            comment.measurement = measurement(comment.shape, comment.points, scale)
        except CrossedOutline:
            comment.measurement = "no area, since the outline crosses itself"
        ctx.record(
            f"The portal had mistaken the size of {sheet}. The measurement in comment {comment.number} was "
            f"{was}, and is now {comment.measurement}.",
            audience=Audience.BOTH if comment.sent_on else Audience.OFFICE,
        )
    comment.save(update_fields=["points", "measurement"])


def _fit_to_true_sizes(ctx: ActContext, document: Document) -> None:
    drawing = SheetSet(document)
    sizes = (
        run_in_sandbox(earlier_sizes, Path(document.file.path), document.is_picture) if len(drawing) else []
    )
    for number, (width, height) in enumerate(sizes, 1):
        sheet = drawing.sheet(number)
        across, down = sheet.width / width, sheet.height / height
        if sheet.problem or all(isclose(growth, 1, rel_tol=0.001) for growth in (across, down)):
            continue
        comments = Comment.objects.filter(drawing=document, sheet=number)
        scales = Scale.objects.filter(document=document, sheet=number)
        if comments or scales:
            drawing.read([number])  # for the scale that it states
        for comment in comments:
            _move(ctx, comment, across, down, drawing.sheet(number))
        for scale in scales:
            feet = true_scale(float(scale.feet_an_inch), across, drawing.sheet(number))
            scale.feet_an_inch = Decimal(f"{feet:.3f}")
            scale.save(update_fields=["feet_an_inch"])


def read_files_again(ctx: ActContext, subject: Subject) -> None:
    """Refit places and scales to sheets whose size was mistaken, and redraw gray photographs shown white."""
    for marked in SizeToCheck.objects.filter(document__case=ctx.case).select_related("document"):
        with suppress(Unreadable):  # on a sheet that cannot be shown, nothing is out of place
            _fit_to_true_sizes(ctx, marked.document)
        marked.delete()
    for photograph in ctx.case.documents.exclude(preview="").filter(name__iendswith=".png"):
        redraw_if_deep_gray(photograph)
