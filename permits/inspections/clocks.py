"""The duties around inspections. The Chapter sets no time for most, so those are the Village's own
targets."""

from permits.applications.models import Application
from permits.inspections.models import Inspection, awaited, has_open_actions
from permits.maintenance.responsibility import tell_responsible_party
from somerset.core.accounts.models import Role
from somerset.core.cases.record import Step
from somerset.core.clocks.duties import duty
from somerset.core.reading import remembered

CITES = "15-8-8(d)(5)"
SCHEDULE = duty(
    "schedule_inspection",
    "Schedule the inspection that was requested",
    "15-8-13(b)",
    owed_by=Role.INSPECTOR,
    act="schedule_inspection",
    days=3,
    business=True,
    reminders=(),
    target=True,
)
VISIT = duty(
    "inspection",
    "Inspect the site",
    "15-8-13(b)",
    owed_by=Role.INSPECTOR,
    act="record_inspection",
    reminders=(1,),
    target=True,
)
WARRANT = duty(
    "warrant",
    "Entry was refused: get permission or a special inspection warrant, and inspect",
    "15-8-13(b)",
    owed_by=Role.INSPECTOR,
    act="record_inspection",
    days=14,
    target=True,
)
CORRECT = duty(
    "corrective_action",
    "Make a correction",
    "15-8-10(c)(7)",
    owed_by=Role.APPLICANT,
    act="report_correction",
    tell=tell_responsible_party,
)
VERIFY = duty(
    "verify_correction",
    "Check a correction",
    "15-8-10(c)(7)",
    owed_by=Role.INSPECTOR,
    act="close_correction",
    days=10,
    business=True,
    target=True,
)
AS_BUILT = duty(
    "as_built",
    "Send the certified as-built plans",
    CITES,
    owed_by=Role.APPLICANT,
    act="submit_as_built",
    days=30,
    reminders=(7,),
    target=True,
)
FINAL = duty(
    "final_inspection",
    "Schedule the final inspection",
    CITES,
    owed_by=Role.INSPECTOR,
    act="schedule_inspection",
    days=10,
    business=True,
    target=True,
)
FINAL_NOTICE = duty(
    "final_notice",
    "Give notice that the practices passed",
    "15-8-8(f)(1)",
    owed_by=Role.ENGINEER,
    act="give_final_notice",
    days=5,
    business=True,
    reminders=(),
    target=True,
)


def passed_final(application: Application) -> Inspection | None:
    last = application.inspections.filter(
        kind=Inspection.Kind.FINAL, done_on__isnull=False, correction=None
    ).last()
    return last if last and last.result == Inspection.Result.PASS else None


@remembered
def lacking_for_sign_off(application: Application) -> list[str]:
    lacks = {
        "certified as-built plans": not application.as_builts.exists(),
        "a passed final inspection": not passed_final(application),
        "every order against it retracted": bool(application.permit and application.permit.restraint),
        "every corrective action closed": has_open_actions(application),
    }
    return [what for what, lacking in lacks.items() if lacking]


def set_sign_off_clocks(step: Step, application: Application) -> None:
    permit = application.permit
    is_open = bool(permit and permit.is_open)
    built = is_open and bool(permit and permit.completed_on)
    final_in_hand = (
        passed_final(application)
        or awaited(application).filter(kind=Inspection.Kind.FINAL).exists()
        or has_open_actions(application)
    )
    for clock, wanted, why in (
        (
            AS_BUILT,
            built and not application.as_builts.exists(),
            "the Village learned that the practices were finished",
        ),
        (FINAL, built and not final_in_hand, "the site was ready for it"),
        (
            FINAL_NOTICE,
            is_open and not lacking_for_sign_off(application),
            "the last thing needed for it was done",
        ),
    ):
        if not wanted:
            clock.close(step.case)
        elif not clock.open_on(step.case):
            clock.start(step.case, step.today, why)
