"""Extending a permit (15-8-8(f)(2)), and renewing one."""

from collections.abc import Iterator
from datetime import date

from permits.applications.models import KIND, Application
from permits.construction.models import Extension, open_permit, permit_of
from permits.construction.notices import EITHER_SIDE
from permits.drafts.acts import copy_of, latest_copy
from permits.maintenance.models import Practice
from permits.maintenance.renewal import carry_over
from somerset.core.accounts.models import Role
from somerset.core.acts.wrapper import Writes, act
from somerset.core.cases.forms import ActForm, ReceivedForm
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import final, struck
from somerset.core.clocks.calendar import DAY
from somerset.core.clocks.duties import duty
from somerset.core.clocks.reconciling import Due, derives
from somerset.core.forms import DayField, ProseField, public, radios
from somerset.core.localtime import today
from somerset.core.notices.letters import write_notice
from somerset.core.notices.outbox import notify_staff
from somerset.core.pages import Refused, not_before
from somerset.core.reading import remembered
from somerset.core.records import duplicate
from somerset.core.words import day

CITES = "15-8-8(f)(2)"
DECISION = duty(
    "extension",
    "Decide the request to extend the permit",
    CITES,
    owed_by=Role.INSPECTOR,
    act="decide_extension",
    target=True,
)
DECIDED_WITHIN = 14 * DAY


@remembered
def pending(application: Application) -> Extension | None:
    permit = open_permit(application)
    return permit.extensions.filter(decided_on=None).first() if permit else None


@derives(KIND, DECISION)
def duty_to_decide(application: Application) -> Iterator[Due]:
    if asked := pending(application):
        due_on = min(asked.requested_on + DECIDED_WITHIN, asked.permit.valid_through)
        yield Due(DECISION, "the request arrived", asked.requested_on, due_on=due_on)


def _later_than_now(application: Application, until: date) -> None:
    if until <= (last := permit_of(application).valid_through):
        raise Refused(f"The permit is already valid through {day(last)}. Enter a later day.", "until")


def _check_in_time(application: Application, received_on: date) -> None:
    if received_on > (last := permit_of(application).valid_through):
        raise Refused(
            f"The permit expired after {day(last)}, so it cannot be extended. It can be renewed from its "
            "approved plan."
        )


class RequestForm(ReceivedForm):
    until = DayField(label="Day through which the permit is needed")
    progress = ProseField(
        "What has been done, and what is left?",
        help_text="The Village must find that progress has been continuous.",
    )

    def prepare(self) -> None:
        if Role.APPLICANT in self.roles:  # staff may be entering one that came in time
            _check_in_time(self.subject, today())


@act(
    "Ask for an extension",
    recorded_as="Record their request for an extension",
    by=EITHER_SIDE,
    cites=CITES,
    form=RequestForm,
    when=lambda application: open_permit(application) and not pending(application),
    place="",
    undo=struck("permits__extensions"),
)
def request_extension(
    step: Step, application: Application, *, until: date, progress: str, received_on: date | None = None
) -> None:
    """Ask before the permit expires. Asking does not extend it: if the last day passes with no answer, stop
    work until you have one."""
    permit, received_on = permit_of(application), step.received(received_on)
    _check_in_time(application, received_on)
    not_before(received_on, permit.issued_on, "The permit was issued", "received_on")
    _later_than_now(application, until)
    permit.extensions.create(requested_on=received_on, asked_until=until, progress=progress)
    text = f"An extension through {day(until)} was requested.\n{progress}"
    step.record(text, on=received_on)
    notify_staff(step.case, [Role.INSPECTOR], "Extension requested", text)


class DecisionForm(ActForm):
    button = "Send the letter"
    progress = radios(
        "Is continuous progress being made on the storm water practices?",
        [("yes", "Yes: extend the permit"), ("no", "No: deny the extension")],
    )
    until = DayField(label="New last day", required=False)
    reasons = public(ProseField("What you found", rows=3))
    needed_sometimes = ("until",)

    def prepare(self) -> None:
        if asked := pending(self.subject):
            self.about = (
                f"The permit's last day is now {day(asked.permit.valid_through)}.\nAsked on "
                f"{day(asked.requested_on)}: {asked.progress}"
            )
            self.initial = {"until": asked.asked_until}


@act(
    "Decide the extension",
    by=(Role.INSPECTOR,),
    cites=CITES,
    form=DecisionForm,
    when=pending,
    undo=struck("permits__extensions"),
    writes=Writes.LETTER,
)
def decide_extension(
    step: Step, application: Application, *, progress: str, reasons: str, until: date | None = None
) -> None:
    """The permittee gets a letter. Because they asked in time, an extension leaves no gap even if the last
    day has passed."""
    permit, asked = permit_of(application), pending(application)
    assert asked is not None
    if progress == "yes":
        if until is None:
            raise Refused("Enter the new last day.", "until")
        _later_than_now(application, until)
        lead = f"Your permit is extended, with no gap, through {day(until)}. Its conditions are unchanged."
        title, done, made = "Permit extension", f"The permit was extended through {day(until)}.", "being made"
        asked.granted_until = permit.valid_through = until
    else:
        lead = f"Your request to extend the permit is denied. Its last day stays {day(permit.valid_through)}."
        title, done, made = "Denial of an extension", "The extension was denied.", "not being made"
    asked.decided_on = step.today
    asked.save()
    step.record(f"{done}\n{reasons}")
    finding = f"Continuous progress is {made} toward completing the storm water practices ({CITES})."
    facts = {"Requested": day(asked.requested_on), "Valid through": day(permit.valid_through)}
    write_notice(step, "extension", title, lead, facts=facts, sections={"Finding": f"{finding}\n\n{reasons}"})


@act(
    "Renew the permit",
    by=(Role.LEAD,),
    cites="15-8-8(f)",
    when=lambda application: (
        (permit := open_permit(application)) and permit.expired and not permit.completed_on
    ),
    then=latest_copy,
    undo=final("It only made a draft, which the applicant can discard."),
)
def renew_permit(step: Step, application: Application) -> Application:
    """You get a new draft that holds the approved plan, ready to check and file. It is a new application,
    with a new fee and review. Any variance, and any condition that was set on appeal, carries over. No land
    may be disturbed until its permit is issued."""
    plan = application.approved_plan
    assert plan is not None
    renewal = copy_of(step, application, plan.data, plan.documents.in_order_of_arrival())
    renewal.renews = application
    renewal.save(update_fields=["renews"])
    copies: dict[int | None, Practice | None] = {None: None}  # a place with no practice is the site's
    for practice in application.current_practices:
        copies[practice.pk] = copy = duplicate(practice, application=renewal)
        copy.drawings.set(duplicate(each, case=renewal.case) for each in practice.drawings.all())
    for place in application.locations.all():
        if place.practice_id in copies:
            duplicate(place, application=renewal, practice=copies[place.practice_id])
    carry_over(application, renewal)
    return renewal
