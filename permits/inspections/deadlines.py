"""The duties around inspections. The Chapter sets no time for most, so those are the Village's targets."""

from collections.abc import Iterator

from casework.accounts.models import Role
from casework.deadlines.duties import duty
from casework.deadlines.reconciling import Due, derives
from ordinance.names import section
from permits.applications.models import Application
from permits.inspections.models import (
    Inspection,
    cached_awaited_inspections,
    cached_open_actions,
    has_open_actions,
)
from permits.inspections.queries import lacking_for_sign_off, last_inspection, passed_final
from permits.maintenance.answering import practice_of
from permits.maintenance.responsibility import authority_over, tell_responsible_party, who_owes

SIGN_OFF_CITES = section("8(d)(5)")
SCHEDULE_INSPECTION = duty(
    "schedule_inspection",
    "Schedule the inspection that was requested",
    section("13(b)"),
    owed_by=Role.INSPECTOR,
    act="schedule_inspection",
    days=3,
    business=True,
    reminders=(),
    target=True,
)
INSPECT = duty(
    "inspection",
    "Inspect the site",
    section("13(b)"),
    owed_by=Role.INSPECTOR,
    act="record_inspection",
    reminders=(1,),
    target=True,
)
WARRANT = duty(
    "warrant",
    "Entry was refused: get permission or a special inspection warrant, and inspect",
    section("13(b)"),
    owed_by=Role.INSPECTOR,
    act="record_inspection",
    days=14,
    target=True,
)
TAKE_CORRECTIVE_ACTION = duty(
    "corrective_action",
    "Take a corrective action",
    section("10(c)(7)"),
    owed_by=Role.APPLICANT,
    act="report_correction",
    tell=tell_responsible_party,
    consequence="After {last_day} the Village may take the corrective action and charge its cost.",
)
FOLLOW_UP_REQUEST = duty(
    "follow_up_request",
    "See whether a corrective action was taken",
    "",
    owed_by=Role.INSPECTOR,
    act="close_correction",
    reminders=(),
    target=True,
)
CHECK_CORRECTIVE_ACTION = duty(
    "verify_correction",
    "Check a corrective action",
    section("10(c)(7)"),
    owed_by=Role.INSPECTOR,
    act="close_correction",
    days=10,
    business=True,
    target=True,
)
AS_BUILT = duty(
    "as_built",
    "Send the certified as-built plans",
    SIGN_OFF_CITES,
    owed_by=Role.APPLICANT,
    act="submit_as_built",
    days=30,
    reminders=(7,),
    target=True,
)
SCHEDULE_FINAL = duty(
    "final_inspection",
    "Schedule the final inspection",
    SIGN_OFF_CITES,
    owed_by=Role.INSPECTOR,
    act="schedule_inspection",
    days=10,
    business=True,
    target=True,
)
FINAL_NOTICE = duty(
    "final_notice",
    "Give notice that the practices passed",
    section("8(f)(1)"),
    owed_by=Role.ENGINEER,
    act="give_final_notice",
    days=5,
    business=True,
    reminders=(),
    target=True,
)


@derives(SCHEDULE_INSPECTION, INSPECT, WARRANT)
def inspection_duties(application: Application) -> Iterator[Due]:
    for inspection in cached_awaited_inspections(application):
        if inspection.scheduled_on:
            why, title = "it was scheduled", inspection.get_kind_display()
            yield Due(
                INSPECT,
                why,
                key=inspection.pk,
                title=title,
                due_on=inspection.scheduled_on,
                owed_by=inspection.owed_by,
            )
        else:
            yield Due(SCHEDULE_INSPECTION, "it was requested", inspection.requested_on, key=inspection.pk)
    may_enter = authority_over(application).binds if application.is_listed else application.permit
    last = last_inspection(application, *Inspection.Result.values) if may_enter else None
    # Before a permit, a refusal bars the permit instead.
    if last and last.result == Inspection.Result.REFUSED and last.kind != Inspection.Kind.BEFORE_PERMIT:
        yield Due(WARRANT, "entry was refused", last.done_on)


@derives(TAKE_CORRECTIVE_ACTION, FOLLOW_UP_REQUEST, CHECK_CORRECTIVE_ACTION)
def corrective_action_duties(application: Application) -> Iterator[Due]:
    """Yield the duty to take, follow up or check each open corrective action. These outlast the application,
    since what is wrong on the land must still be put right."""
    for action in cached_open_actions(application):
        text = action.text.rstrip(".")
        if action.reported_on:
            title = f"Check this corrective action: {text}"
            yield Due(
                CHECK_CORRECTIVE_ACTION,
                "it was reported as done",
                action.reported_on,
                key=action.pk,
                title=title,
            )
        elif not authority_over(application).is_the_chapters:
            title = f"See whether this was done. {text}"
            yield Due(
                FOLLOW_UP_REQUEST,
                "the Village asked for it",
                key=action.pk,
                title=title,
                due_on=action.due_on,
            )
        else:
            why, title = "the Village set its date", f"Correct this: {text}"
            party = who_owes(application, practice_of(application, action))
            yield Due(
                TAKE_CORRECTIVE_ACTION, why, key=action.pk, title=title, due_on=action.due_on, owed_by=party
            )


@derives(AS_BUILT, SCHEDULE_FINAL, FINAL_NOTICE)
def sign_off_duties(application: Application) -> Iterator[Due]:
    permit = application.permit
    if not (permit and permit.is_open):
        return
    if not lacking_for_sign_off(application):
        yield Due(FINAL_NOTICE, "the last thing needed for it was done")
    if not permit.completed_on:
        return
    if not application.has_as_built:
        yield Due(AS_BUILT, "the Village learned that the practices were finished")
    final_awaited = any(
        inspection.kind == Inspection.Kind.FINAL for inspection in cached_awaited_inspections(application)
    )
    if not (final_awaited or passed_final(application) or has_open_actions(application)):
        yield Due(SCHEDULE_FINAL, "the site was ready for it")
