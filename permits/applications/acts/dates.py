"""Correcting a date that staff typed in. The wrong one stays in the timeline."""

from datetime import date

from casework.accounts.models import COUNTER
from casework.acts.context import ActContext
from casework.acts.undo import corrected
from casework.acts.wrapper import act
from casework.cases.models import Document
from casework.letters.outbox import notify_parties
from casework.pages import Refused
from casework.words import day, money
from permits.applications.completeness import recount
from permits.applications.forms.corrections import DateCorrectionForm
from permits.applications.models import Application
from permits.applications.queries import dates
from permits.decisions.models import Permit
from permits.decisions.periods import submittals_of
from permits.decisions.permit import recount_permit
from permits.fees import ledger
from permits.fees.models import rate_on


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
    wrong = next((dated for dated in dates(application) if dated.key == which), None)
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
        refigure_fee(ctx, application)
    recount(ctx, application, f"{text} {reason}")


def date_versions(ctx: ActContext, application: Application) -> None:
    """Date each plan version by the day on which its papers arrived, whenever that is learned."""
    answered_on = {submittal.version_id: submittal.received_on for submittal in submittals_of(application)}
    first_on = application.plan_received_on or application.form_received_on
    for pk, number, was in application.versions.values_list("pk", "number", "received_on"):
        on = first_on if number == 1 else answered_on.get(pk)
        if on and on != was:
            application.versions.filter(number=number).update(received_on=on)
            ctx.record(f"Plan version {number} now bears the day it arrived, {day(on)}, not {day(was)}.")


def refigure_fee(ctx: ActContext, application: Application) -> None:
    """Move the application to the rate in force on the day that its form really arrived, and tell the parties
    if that changes the fee."""
    if not (application.fee_rate and application.form_received_on):
        return
    old_rate, rate = application.fee_rate, rate_on(application.form_received_on)
    if (rate.per_acre, rate.minimum) == (old_rate.per_acre, old_rate.minimum):
        return
    application.fee_rate = rate
    application.save(update_fields=["fee_rate"])
    if ledger.adjust_fee(application, rate, ctx.today):
        fee = money(ledger.fee(application))
        text = f"The fee is now {fee}, at the rate on the day the form arrived: {rate}."
        ctx.record(text, citation="15-8-12")
        notify_parties(ctx.case, "The fee was corrected", text)


def refigure_after_a_corrected_arrival(ctx: ActContext, application: Application) -> None:
    """Refigure the fee of a stored case whose form's date was corrected. It runs as an upgrade."""
    if ctx.case.events.of("correct_date").filter(data__which="form").exists():
        refigure_fee(ctx, application)
