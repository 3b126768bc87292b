"""Correcting a date that staff typed in. The wrong one stays in the timeline."""

from datetime import date

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import corrected
from casework.acts.wrapper import act
from casework.cases.models import Document
from casework.letters.outbox import notify_parties
from casework.pages import Refused
from casework.words import day
from permits.applications.completeness import recount
from permits.applications.forms.corrections import DateCorrectionForm
from permits.applications.models import Application
from permits.applications.queries import correctable_dates
from permits.decisions.models import Permit
from permits.decisions.permit import recount_permit
from permits.fees.calculation import refigure_fee_for_arrival


@act(
    "Correct a date",
    on=Application,
    by=COUNTER,
    cites="15-8-8(c)(7)",
    form=DateCorrectionForm,
    place="more",
    tab="application",
    undo=corrected("correct_date"),
)
def correct_date(
    ctx: ActContext,
    application: Application,
    *,
    which: str,
    arrived_on: date,
    reason: str,
    evidence: Document | None = None,
) -> None:
    """The clocks are counted again and the applicant is told. If this would bring about a deemed approval, or
    void one, you are asked to confirm first."""
    wrong = next((dated for dated in correctable_dates(application) if dated.key == which), None)
    if wrong is None:
        raise Refused("That date is no longer on the record.", "which")
    if arrived_on == (was := wrong.on):
        raise Refused("That is the date already on the record.", "arrived_on")
    if arrived_on < wrong.earliest:
        raise Refused(
            f"It follows a step of {day(wrong.earliest)}. Enter that day or a later one.", "arrived_on"
        )
    setattr(wrong.row, wrong.field, arrived_on)
    wrong.row.save(update_fields=[wrong.field])
    text = f"{wrong.happened} on {day(arrived_on)}, not on {day(was)}."
    ctx.attach(evidence, "Evidence for a corrected date")
    ctx.record(f"A date was corrected. {text}\n{reason}", which=which, was=str(was), now=str(arrived_on))
    notify_parties(ctx.case, "A date was corrected", f"{text}\n\n{reason}")
    if isinstance(wrong.row, Permit):
        recount_permit(ctx, wrong.row)
    if which == "form":
        refigure_fee_for_arrival(ctx, application)
    recount(ctx, application, f"{text} {reason}")
