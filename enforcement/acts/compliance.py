"""Re-inspecting a violation, closing it and reopening it."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from django.db.models import QuerySet

from casework.accounts.models import COUNTER, Role
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.cases.models import Document
from casework.exceptions import refuse_if_before
from casework.letters.facts import AN_EVENT
from casework.letters.issuing import void_letters
from casework.letters.outbox import notify_parties, notify_staff
from casework.words import day
from enforcement import letters
from enforcement.acts.violations import add_photographs
from enforcement.facts import REOPENED
from enforcement.forms.violations import (
    CloseForm,
    ComplianceReportForm,
    ReinspectionForm,
    ReopenForm,
    RepairForm,
)
from enforcement.models import Order, Violation
from enforcement.party import keep_party_in, let_party_in
from enforcement.queries import check_closing
from enforcement.state_machine import VIOLATION
from ordinance.names import section
from permits.decisions import prerequisites
from permits.decisions.models import Prerequisite


def _photographs(violation: Violation, inputs: Mapping[str, Any]) -> list[QuerySet[Any]]:
    """Return the rows that tie photographs to the violation, so that those of a struck entry leave it."""
    return [Violation.photographs.through.objects.filter(violation=violation)]


@act(
    "Report that it is corrected",
    on=Violation,
    recorded_as="Record their report that it is corrected",
    by=(Role.APPLICANT, *COUNTER),
    cites=section("13(d)"),
    form=ComplianceReportForm,
    when=lambda violation: (
        violation.in_force if violation.state == Violation.State.OPEN else violation.to_repair
    ),
    place="more",
    tab="orders",
    undo=struck(also=_photographs),
)
def report_compliance(
    ctx: ActContext, violation: Violation, *, report: str, photographs: Sequence[Document] = ()
) -> None:
    """The {inspector} will come and look. Every order stands until it is retracted."""
    add_photographs(ctx, violation, photographs)
    ctx.record(text := f"The violation was reported as corrected.\n{report}")
    notify_staff(ctx.case, [Role.INSPECTOR], "Ready for re-inspection", text)


def _entry_refused(ctx: ActContext, violation: Violation) -> str:
    """Bar work on a site that has no permit yet until entry is allowed, and return what follows from the
    refusal, in words."""
    site = violation.application
    if site and (site.permit or site.is_listed):
        return "Entry was refused. Entering now needs a special inspection warrant (Wis. Stat. 66.0119)."
    if site:
        with lock_related_case(ctx, site.case) as (_, application):
            prerequisites.require(application, Prerequisite.Kind.ENTRY)
    return f"Entry was refused, so the work may not go ahead ({section('13(b)')})."


@act(
    "Record a re-inspection",
    on=Violation,
    by=(Role.INSPECTOR, Role.ENGINEER),
    cites=section("13(d)"),
    form=ReinspectionForm,
    place="more",
    tab="orders",
    undo=struck(
        "state ended_on application__prerequisites case__parties", also=_photographs, then=keep_party_in
    ),
    writes=Writes.LETTER,
)
def record_reinspection(
    ctx: ActContext,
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
    add_photographs(ctx, violation, photographs)
    if found != "corrected":
        result = "A re-inspection found that the violation continues."
        if found == "refused":
            result = _entry_refused(ctx, violation)
        ctx.record(f"{result}\n{notes}", on=on)
        return
    violation.refuse_before_it_began(last_day or on, "last_day")
    refuse_if_before(on, last_day, "It last existed", "on")
    VIOLATION.move(violation, "find_corrected")
    let_party_in(violation)
    violation.ended_on = last_day or on
    violation.save()
    ctx.record(f"A re-inspection found the violation corrected.\n{notes}", on=on)
    letters.finding_of_compliance(violation, on).issue(ctx, "corrected", appealable=False)


@act(
    "Record the repair",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("8(d)(9), (16)"),
    form=RepairForm,
    place="",
    tab="orders",
    undo=struck("orders"),
)
def record_repair(ctx: ActContext, violation: Violation, *, order: Order, on: date) -> None:
    """The directive's deadline is met, and the responsible party is told."""
    refuse_if_before(on, order.issued_on, "It was issued", "on")
    violation.orders.filter(pk=order.pk).update(repaired_on=on)
    ctx.record(text := f"{order}: the damage was found repaired on {day(on)}.", on=on)
    notify_parties(ctx.case, "The repair is accepted", text, tells=AN_EVENT)


@act(
    "Close the violation",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("13"),
    form=CloseForm,
    place=lambda violation: "more" if violation.state == Violation.State.OPEN else "next",
    tab="orders",
    undo=struck("state ended_on", corrected_by="reopen_violation"),
)
def close_violation(ctx: ActContext, violation: Violation, *, reason: str) -> None:
    """It leaves "Your work" and stays on the record. A revocation stays in force."""
    check_closing(violation)
    for order in violation.to_repair:
        ctx.effects.append(f"{order} is not recorded as carried out, and will no longer be followed.")
    violation.ended_on = violation.ended_on or ctx.today
    violation.save(update_fields=["ended_on"])
    ctx.record(f"The violation was closed.\n{reason}")


@act(
    "Reopen it",
    on=Violation,
    by=COUNTER,
    cites=section("8(c)(7)"),
    form=ReopenForm,
    place="more",
    tab="orders",
    undo=struck("state ended_on"),
)
def reopen_violation(ctx: ActContext, violation: Violation, *, reason: str, continues: bool = False) -> None:
    """Use this to undo a mistaken finding, or to correct the costs of a closed case."""
    if continues:
        violation.ended_on = None
        violation.save(update_fields=["ended_on"])
        void_letters(ctx, kind="corrected")
    else:
        VIOLATION.move(violation, "find_corrected")
    text = f"The violation was reopened{', and continues' if continues else ''}.\n{reason}"
    ctx.record(text)
    notify_parties(ctx.case, "The violation was reopened", text, tells=REOPENED())
