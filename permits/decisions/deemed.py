"""Deemed approval (15-8-8(c)(6)), and voiding one that rested on a wrong date."""

from datetime import date

from permits.applications.life import LIFE
from permits.applications.models import Application
from permits.decisions.conditions import STANDARD_CONDITIONS
from permits.decisions.models import Decision
from permits.decisions.permit import EXPIRY, begin_permit
from somerset.core.accounts.models import OFFICE
from somerset.core.cases.kinds import subject_of
from somerset.core.cases.record import Step
from somerset.core.clocks.models import Deadline
from somerset.core.notices.letters import issue_letter
from somerset.core.notices.outbox import notify_staff
from somerset.core.pages import Refused
from somerset.core.words import day


def deem_approved(step: Step, deadline: Deadline) -> str:
    application: Application = subject_of(step.case)
    LIFE.move(application, "deem_approved")
    step.case.deadlines.filter(state__in=Deadline.OPEN).exclude(pk=deadline.pk).update(
        state=Deadline.State.STOPPED, next_on=None
    )
    on = deadline.first_day_over
    version = application.versions.latest("number")
    decision = application.decisions.create(
        version=version, outcome=Decision.Outcome.DEEMED_APPROVED, decided_on=on
    )
    permit = begin_permit(step, application, decision, on)
    text = (
        f"The application is deemed approved from {day(on)}, because the Village gave no decision by "
        f"{day(deadline.due_on)}."
    )
    step.record(text, on=on)
    issue_letter(
        step,
        "deemed_approval",
        "Notice of deemed approval",
        announcement=f"{text} The approval serves as a permit, valid through "
        f"{day(permit.valid_through)}, on the "
        "conditions in the notice.",
        context={
            "deadline": deadline,
            "permit": permit,
            "conditions": STANDARD_CONDITIONS,
            "overdue": application.prerequisites.filter(met_on=None),
        },
        signed_as="",
    )
    notify_staff(step.case, OFFICE, "Deemed approved", text)
    return text


def missed_deadline(application: Application) -> Deadline:
    return application.case.deadlines.get(clock="deemed_approval", state=Deadline.State.RAN_OUT)


def void_deemed_approval(step: Step, application: Application, reason: str) -> None:
    missed = missed_deadline(application)
    LIFE.move(application, "void_deemed_approval")
    if application.open_request:
        LIFE.move(application, "request_information")
    application.decisions.filter(voided_on=None).update(voided_on=step.today)
    application.permits.filter(voided_on=None).update(voided_on=step.today)
    step.case.deadlines.filter(clock__in=[missed.clock, EXPIRY.name]).update(
        state=Deadline.State.STOPPED, next_on=None
    )
    text = f"The deemed approval dated {day(missed.first_day_over)} is void."
    step.effects.append(text)
    step.record(f"{text}\n{reason}")
    issue_letter(
        step,
        "correction",
        "Notice of correction",
        announcement=f"{text} Do not rely on it. The reason: {reason}",
        context={"missed": missed, "reason": reason},
        signed_as="For the Village",
        must_inform=True,
    )


def void_if_before(step: Step, application: Application, on: date, what_happened: str, field: str) -> None:
    """Something done on paper by the last day means that there never was a deemed approval."""
    last_day = missed_deadline(application).due_on
    if on > last_day:
        raise Refused(f"That is after the last day, {day(last_day)}, so the deemed approval stands.", field)
    void_deemed_approval(
        step, application, f"{what_happened} on {day(on)}, before the review period ran out."
    )
