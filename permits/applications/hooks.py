"""What runs on an application after every act, in the order in which it runs."""

from collections.abc import Callable
from dataclasses import dataclass, field

from casework.acts.context import ActContext
from casework.cases.hooks import Hooks
from casework.words import day
from permits.amending.acts import duty_to_settle_edition
from permits.amending.overcharges import duty_to_lower_fee
from permits.applications.completeness import recompute_state
from permits.applications.models import Application
from permits.construction.deadlines.log import log_duties
from permits.construction.deadlines.rulings import (
    duty_to_decide_extension,
    duty_to_rule_on_miss,
    modification_duties,
)
from permits.decisions.deadlines.expiry import permit_clock
from permits.decisions.deadlines.review import review_clocks
from permits.decisions.deemed import deem_approved_again
from permits.decisions.periods import additional_information_of
from permits.decisions.permit import follow_permit
from permits.fees.calculation import refigure_after_a_corrected_arrival
from permits.guarantees.acts.posting import follow_guarantee
from permits.guarantees.deadlines import guarantee_duties, name_releases_under_renewed_permits
from permits.guarantees.ledger import Debt, refuse_if_guarantee_overdrawn
from permits.inspections.acts.scheduling import call_off_when_withdrawn
from permits.inspections.acts.sign_off import refuse_if_final_inspection_needed
from permits.inspections.deadlines import corrective_action_duties, inspection_duties, sign_off_duties
from permits.land.deadlines import duty_to_say_which_parcel, parcel_change_duties
from permits.land.tying import tie_to_land
from permits.maintenance.acts.recording import notify_if_check_was_struck
from permits.maintenance.acts.reminders import duty_to_send_missed_reminder
from permits.maintenance.deadlines.agreement import (
    duties_before_signing,
    list_for_recording,
    recording_duties,
)
from permits.maintenance.deadlines.follow_up import duty_to_inspect_reported_problem, duty_to_settle_takeover
from permits.maintenance.deadlines.upkeep import recurring_duties
from permits.maintenance.inventory.lines import update_inventory_lines
from permits.maintenance.passing_on import follow_who_answers, send_mail_to_who_answers
from permits.off_site.deadlines import duty_to_pay
from permits.owners.deadlines import duties_to_owners
from permits.plans.deadlines import duty_to_check_the_set
from permits.plans.stamping import follow_approval
from permits.plans.upgrades.paper_plans import put_scans_in_their_versions, stamp_what_was_cut_short
from permits.review.rechecking import check_with_the_current_engine


def redate_versions(ctx: ActContext, application: Application) -> None:
    """Date each plan version by the day on which its papers arrived, whenever that is learned."""
    answered_on = {
        submittal.version_id: submittal.received_on for submittal in additional_information_of(application)
    }
    first_on = application.plan_received_on or application.form_received_on
    for pk, number, was in application.versions.values_list("pk", "number", "received_on"):
        on = first_on if number == 1 else answered_on.get(pk)
        if on and on != was:
            application.versions.filter(number=number).update(received_on=on)
            ctx.record(f"Plan version {number} now bears the day it arrived, {day(on)}, not {day(was)}.")


@dataclass
class ApplicationHooks(Hooks[Application]):
    """An application's hooks. A higher app also tells it what the site owes there."""

    debts: list[Callable[[Application], list[Debt]]] = field(default_factory=list)


APPLICATION_HOOKS = ApplicationHooks(
    followers=[
        recompute_state,
        follow_permit,  # whose term is that of the edition
        check_with_the_current_engine,  # as when a decided plan is remanded
        redate_versions,
        call_off_when_withdrawn,
        list_for_recording,
        follow_guarantee,
        follow_approval,
        tie_to_land,
        follow_who_answers,
        update_inventory_lines,
    ],
    deadlines=[
        permit_clock,
        review_clocks,
        log_duties,
        duty_to_rule_on_miss,
        modification_duties,
        duty_to_decide_extension,
        inspection_duties,
        corrective_action_duties,
        duties_to_owners,
        sign_off_duties,
        duties_before_signing,
        recording_duties,
        recurring_duties,
        duty_to_settle_takeover,
        duty_to_send_missed_reminder,
        duty_to_inspect_reported_problem,
        guarantee_duties,
        duty_to_pay,
        duty_to_check_the_set,
        parcel_change_duties,
        duty_to_say_which_parcel,
        duty_to_settle_edition,
        duty_to_lower_fee,
    ],
    after_striking=[
        deem_approved_again,
        refuse_if_final_inspection_needed,
        notify_if_check_was_struck,
        refuse_if_guarantee_overdrawn,
        name_releases_under_renewed_permits,
    ],
    upgrades=[
        send_mail_to_who_answers,
        check_with_the_current_engine,
        refigure_after_a_corrected_arrival,
        put_scans_in_their_versions,
        stamp_what_was_cut_short,
    ],
)
