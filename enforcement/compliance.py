"""Re-inspecting a violation, closing it and reopening it."""

from collections.abc import Sequence
from datetime import date

from django import forms

from enforcement.life import VIOLATION
from enforcement.models import Order, Violation
from enforcement.party import let_party_in
from enforcement.violations import INSPECTOR, add_photographs
from permits.prerequisites import meeting as prerequisites
from permits.prerequisites.models import Prerequisite
from somerset.core.accounts.models import COUNTER, Role
from somerset.core.acts.linked import reaching
from somerset.core.acts.wrapper import Writes, act
from somerset.core.cases.forms import ActForm
from somerset.core.cases.models import Document
from somerset.core.cases.photographs import PhotographsField
from somerset.core.cases.record import Step
from somerset.core.cases.undoing import struck
from somerset.core.forms import PastDayField, ProseField, optional_day, radios
from somerset.core.notices.letters import void_letters, write_notice
from somerset.core.notices.outbox import notify_parties, notify_staff
from somerset.core.pages import Refused, not_before
from somerset.core.words import day, money


class ReportForm(ActForm):
    report = ProseField("What was done?")
    photographs = PhotographsField()

    def prepare(self) -> None:
        self.about = "\n".join(f"{order}: {order.text}" for order in self.subject.in_force)


@act(
    "Report that it is corrected",
    recorded_as="Record their report that it is corrected",
    by=(Role.APPLICANT, *COUNTER),
    cites="15-8-13(d)",
    form=ReportForm,
    when=lambda violation: (
        violation.in_force if violation.state == Violation.State.OPEN else violation.to_repair
    ),
    place="more",
    undo=struck(),
)
def report_compliance(
    step: Step, violation: Violation, *, report: str, photographs: Sequence[Document] = ()
) -> None:
    """The Building Inspector will come and look. Every order stands until it is retracted."""
    add_photographs(step, violation, photographs)
    step.record(text := f"The violation was reported as corrected.\n{report}")
    notify_staff(step.case, INSPECTOR, "Ready for re-inspection", text)


class ReinspectionForm(ActForm):
    button = "Record it"
    on = PastDayField("Day of the re-inspection")
    found = radios(
        "What did you find?",
        [("corrected", "It is corrected"), ("continues", "It continues"), ("refused", "Entry was refused")],
    )
    last_day = optional_day(
        "If it is corrected, the last day on which it existed",
        "Leave it empty for the day of the re-inspection.",
    )
    notes = ProseField("Notes", rows=3)
    photographs = PhotographsField()


def _entry_refused(step: Step, violation: Violation) -> str:
    """Returns what follows, in words."""
    site = violation.application
    if site and (site.permit or site.is_listed):
        return "Entry was refused. Entering now needs a special inspection warrant (Wis. Stat. 66.0119)."
    if site:
        with reaching(step, site.case) as (_, application):
            prerequisites.require(application, Prerequisite.Kind.ENTRY)
    return "Entry was refused, so the work may not go ahead (15-8-13(b))."


@act(
    "Record a re-inspection",
    by=(Role.INSPECTOR, Role.ENGINEER),
    cites="15-8-13(d)",
    form=ReinspectionForm,
    place="more",
    undo=struck("state ended_on"),
    writes=Writes.LETTER,
)
def record_reinspection(
    step: Step,
    violation: Violation,
    *,
    on: date,
    found: str,
    notes: str,
    last_day: date | None = None,
    photographs: Sequence[Document] = (),
) -> None:
    """If it is corrected, its days stop counting and the responsible party gets a letter. An order still
    stands until you retract it."""
    violation.refuse_before_it_began(on, "on")
    add_photographs(step, violation, photographs)
    if found != "corrected":
        said = "A re-inspection found that the violation continues."
        if found == "refused":
            said = _entry_refused(step, violation)
        step.record(f"{said}\n{notes}", on=on)
        return
    violation.refuse_before_it_began(last_day or on, "last_day")
    not_before(on, last_day, "It last existed", "on")
    VIOLATION.move(violation, "find_corrected")
    let_party_in(violation)
    violation.ended_on = last_day or on
    violation.save()
    step.record(f"A re-inspection found the violation corrected.\n{notes}", on=on)
    then = (
        "Any stop work order, suspension or revocation stands until the Village retracts it in writing. "
        "Costs already incurred are still owed."
    )
    if violation.authority:  # under which there are no such orders
        then = "Costs already incurred are still owed."
    write_notice(
        step,
        "corrected",
        "Finding that a violation is corrected",
        f"The Village inspected on {day(on)} and found the violation corrected.",
        sections={"What happens next": then},
        appealable=False,
    )


class RepairForm(ActForm):
    button = "Record it"
    on = PastDayField("Day you found it repaired")

    def prepare(self) -> None:
        order = self.pick(self.subject.to_repair)
        self.about, self.chosen = f"{order}: {order.text}", {"order": order}


@act(
    "Record the repair",
    by=INSPECTOR,
    cites="15-8-8(d)(9), (16)",
    form=RepairForm,
    place="",
    undo=struck("orders"),
)
def record_repair(step: Step, violation: Violation, *, order: Order, on: date) -> None:
    """The directive's deadline is met, and the responsible party is told."""
    not_before(on, order.issued_on, "It was issued", "on")
    violation.orders.filter(pk=order.pk).update(repaired_on=on)
    step.record(text := f"{order}: the damage was found repaired on {day(on)}.", on=on)
    notify_parties(step.case, "The repair is accepted", text)


def _check_closing(violation: Violation) -> None:
    if order := violation.in_force.filter(kind__in=[*Order.STOPPING, Order.Kind.SUSPENSION]).first():
        raise Refused(f"Retract this first: {order}.")
    if violation.owed > 0:
        raise Refused(f"{money(violation.owed)} of the Village's costs is still to be recovered.")


class CloseForm(ActForm):
    reason = ProseField("Why is it closed?", rows=2)

    def prepare(self) -> None:
        _check_closing(self.subject)


@act(
    "Close the violation",
    by=INSPECTOR,
    cites="15-8-13",
    form=CloseForm,
    place=lambda violation: "more" if violation.state == Violation.State.OPEN else "next",
    undo=struck("state ended_on", corrected_by="reopen_violation"),
)
def close_violation(step: Step, violation: Violation, *, reason: str) -> None:
    """It leaves "Your work" and stays on the record. A revocation stays in force."""
    _check_closing(violation)
    for order in violation.to_repair:
        step.effects.append(f"{order} is not recorded as carried out, and will no longer be followed.")
    violation.ended_on = violation.ended_on or step.today
    violation.save(update_fields=["ended_on"])
    step.record(f"The violation was closed.\n{reason}")


class ReopenForm(ActForm):
    continues = forms.BooleanField(
        label="The violation itself continues, so its days count again", required=False
    )
    reason = ProseField("Why is it reopened?", rows=2)


@act(
    "Reopen it",
    by=COUNTER,
    cites="15-8-8(c)(7)",
    form=ReopenForm,
    place="more",
    undo=struck("state ended_on"),
)
def reopen_violation(step: Step, violation: Violation, *, reason: str, continues: bool = False) -> None:
    """Use this to undo a mistaken finding, or to correct the costs of a closed case."""
    if continues:
        violation.ended_on = None
        violation.save(update_fields=["ended_on"])
        void_letters(step, kind="corrected")
    else:
        VIOLATION.move(violation, "find_corrected")
    text = f"The violation was reopened{', and continues' if continues else ''}.\n{reason}"
    step.record(text)
    notify_parties(step.case, "The violation was reopened", text)
