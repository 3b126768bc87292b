"""An undecided application that was charged too much, because a rate was entered late or wrongly.

One who has paid the lawful fee has a complete application, whose review period is running unseen. One who
went on to pay the rest was complete sooner than the record says."""

from collections.abc import Iterator

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.forms import ActForm
from casework.acts.undo import final
from casework.acts.wrapper import act
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from casework.words import day, money
from ordinance.names import section
from permits.applications.completeness import recompute_state
from permits.applications.models import Application
from permits.applications.state_machine import PENDING
from permits.fees import ledger
from permits.fees.calculation import fee_for_site, paid_in_full_on, refigure_fee_for_arrival
from permits.fees.rates import rate_on

LOWER_FEE = duty(
    "lower_fee",
    "Lower the fee to the rate of the day that the form arrived. The review may count from an earlier day",
    section("12"),
    owed_by=Role.CLERK,
    act="lower_fee",
    days=2,
    business=True,
    reminders=(),
    target=True,
    is_awaited=True,
)


def is_overcharged(application: Application) -> bool:
    charged, arrived_on = application.fee_rate, application.form_received_on
    if application.state not in PENDING or not (charged and arrived_on):
        return False
    right = rate_on(arrived_on)
    if right == charged or (fee := fee_for_site(application, right)) >= ledger.fee(application):
        return False
    if not (complete_on := application.complete_on):
        return True
    papers_on = (arrived_on, application.plan_received_on, application.agreement_received_on)
    return all(on and on < complete_on for on in (*papers_on, paid_in_full_on(application, fee)))


@derives(LOWER_FEE)
def duty_to_lower_fee(application: Application) -> Iterator[Due]:
    if is_overcharged(application):
        yield Due(LOWER_FEE, "the rate was entered")


@act(
    "Lower the fee to the rate of its day",
    on=Application,
    by=COUNTER,
    cites=section("12"),
    form=ActForm,
    when=is_overcharged,
    tab="money",
    undo=final("It follows from the rate. If that was entered wrongly, correct the rate."),
)
def lower_fee(ctx: ActContext, application: Application) -> None:
    """A lower rate for the day that the form arrived was entered afterward. If what was paid covers it, the
    application counts as paid from the day of that payment. The applicant is told."""
    was = ledger.fee(application)
    refigure_fee_for_arrival(ctx, application)
    ctx.effects.append(f"The fee is {money(ledger.fee(application))}, in place of {money(was)}.")
    recompute_state(ctx, application)
    if complete_on := application.complete_on:
        ctx.effects.append(f"The application was complete on {day(complete_on)}.")
