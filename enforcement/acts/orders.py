"""Issuing notices and orders, and retracting them. Each stands until it is retracted; an appeal stays
none."""

from collections.abc import Collection, Mapping
from datetime import date

from casework import limits
from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.letters.issuing import write_notice
from casework.pages import Refused, not_before
from casework.words import day
from enforcement.forms.orders import (
    GROUNDS,
    DirectiveForm,
    NoticeForm,
    RetractionForm,
    RevocationForm,
    StopForm,
    SuspensionForm,
)
from enforcement.models import Order, Violation
from enforcement.party import let_party_in
from enforcement.queries import FURTHER_ACTION, further_action
from permits.applications.models import Application
from permits.decisions.overruling import restrain

INSPECTOR, Kind = (Role.INSPECTOR,), Order.Kind
STANDS = (
    "It stays in force until the Village, the Plan Commission or a court retracts it. An appeal does not "
    "put it on hold (15-8-13(h))."
)
AN_ORDER = struck("orders case__parties", corrected_by="retract_order/{}")


def follow_orders(ctx: ActContext, application: Application) -> None:
    """An order binds the permit and each renewal of it."""
    kinds = {"stopped_on": Order.STOPPING, "suspended_on": [Kind.SUSPENSION], "revoked_on": [Kind.REVOCATION]}
    orders = list(
        Order.objects.filter(violation__application__in=application.with_those_it_renews, retracted_on=None)
    )
    since = {
        field: min((order.issued_on for order in orders if order.kind in each), default=None)
        for field, each in kinds.items()
    }
    if application.restraints != {field: on.isoformat() for field, on in since.items() if on}:
        restrain(ctx, application, **since)


def _follow_on_permit(ctx: ActContext, violation: Violation, text: str) -> None:
    waiting = [violation.application] if violation.application else []
    while waiting:
        with lock_related_case(ctx, waiting.pop().case) as (there, application):
            there.record(f"{text} See {ctx.case.number}.")
            waiting += application.renewals.filter(case__number__isnull=False)


def _issue(
    ctx: ActContext,
    violation: Violation,
    kind: Order.Kind,
    lead: str,
    text: str,
    sections: Mapping[str, str | list[str]],
    comply_by: date | None = None,
    issued_on: date | None = None,
) -> Order:
    on = issued_on or ctx.today
    violation.refuse_before_it_began(on, "issued_on")
    if comply_by:
        not_before(comply_by, on, "It is issued", "comply_by")
    if kind in Order.RESTRAINING and (earlier := violation.in_force.filter(kind=kind).first()):
        raise Refused(f"One is already in force: {earlier}.")
    twins = violation.in_force.filter(kind=kind, text=text, issued_on=on, addressed_to="")
    ctx.question_twin(twins.exists(), f"That {kind.label.lower()}")
    site = violation.application
    facts = {"Site's file" if site.is_listed else "Permit case": site.case.number} if site else {}
    if on != ctx.today:
        facts["First issued on paper"] = f"{day(on)}. This copy was made on {day(ctx.today)}."
    ctx.record(f"{kind.label} issued.\n{text}", on=on)
    letter = write_notice(
        ctx,
        kind.value,
        kind.label,
        lead,
        facts=facts,
        sections={"The violation": violation.nature, **sections},
        must_inform=False,
        dated=on,
        served=True,
    )
    order = violation.orders.create(kind=kind, text=text, letter=letter, issued_on=on, comply_by=comply_by)
    let_party_in(violation)
    if kind in Order.RESTRAINING:
        _follow_on_permit(ctx, violation, f"{kind.label} issued.")
    return order


@act(
    "Issue a notice of violation",
    on=Violation,
    by=INSPECTOR,
    cites="15-8-13(c)",
    form=NoticeForm,
    place=lambda violation: "more" if violation.orders.exists() else "next",
    tab="orders",
    undo=struck(
        "orders case__parties", needed_by="suspend_permit revoke_permit", corrected_by="retract_order/{}"
    ),
    writes=Writes.INSTRUMENT,
)
def issue_notice(
    ctx: ActContext,
    violation: Violation,
    *,
    remedy: str,
    comply_by: date,
    schedule: str = "",
    further: str = FURTHER_ACTION,
    issued_on: date | None = None,
) -> Order:
    """It gives the four things that the Chapter requires: the violation, the remedy, the schedule and what
    may follow. Then print it, and serve it by hand or certified mail."""
    # Whatever staff write, a notice under the Chapter must warn of the charge.
    warning = further
    if not violation.authority and "special charge" not in further:
        warning = f"{further}\n\n{FURTHER_ACTION}"
    elif further == FURTHER_ACTION:
        warning = further_action(violation)
    sections = {
        "What you must do": remedy,
        "By when": f"{schedule}\n\nAll of it by {day(comply_by)}.".strip(),
        "What may happen if you do not": warning,
    }
    lead = f"This site is in violation of {violation.rests_on}. You must correct it by {day(comply_by)}."
    return _issue(ctx, violation, Kind.NOTICE, lead, remedy, sections, comply_by, issued_on)


@act(
    "Direct the repair of damage",
    on=Violation,
    by=INSPECTOR,
    cites="15-8-8(d)(9), (16)",
    form=DirectiveForm,
    when=lambda violation: violation.basis not in (Violation.Basis.NO_PERMIT, Violation.Basis.OTHER),
    place="more",
    tab="orders",
    undo=AN_ORDER,
    writes=Writes.INSTRUMENT,
)
def direct_repair(ctx: ActContext, violation: Violation, *, damage: str, comply_by: date) -> Order:
    """For damage to neighbors, roads or drains from runoff, where the approved plan was not followed.
    Serve it by hand or certified mail."""
    lead = (
        f"You are directed to repair this damage at your own expense by {day(comply_by)} (15-8-8(d)(9), "
        "(16))."
    )
    sections = {"The damage and its repair": damage, "What may happen if you do not": FURTHER_ACTION}
    return _issue(ctx, violation, Kind.DIRECTIVE, lead, damage, sections, comply_by)


@act(
    "Order the work stopped",
    on=Violation,
    by=INSPECTOR,
    cites="15-8-13(f)",
    form=StopForm,
    when=lambda violation: not violation.authority,
    place=lambda violation: "more" if violation.orders.exists() else "next",
    tab="orders",
    undo=AN_ORDER,
    writes=Writes.INSTRUMENT,
)
def stop_work(
    ctx: ActContext, violation: Violation, *, kind: str, activity: str, issued_on: date | None = None
) -> Order:
    """Any permit's status and public page change at once. The {to_cease} start only when the order has been
    served, and for a stop work order also posted."""
    start = "posted or mailed, whichever is later" if kind == Kind.STOP_WORK else "served"
    lead = (
        "You are ordered to cease this activity, or bring it into compliance with Chapter 15-8, within "
        f"{limits.IN_WORDS['to_cease_calendar']}. They run from the day this order is {start}. They are not "
        "permission to keep working."
    )
    sections = {
        "The activity": activity,
        f"The {limits.TO_CEASE}": "Each day of violation is a separate offense (15-8-13(j)).",
        "How long this order lasts": STANDS,
        "What may happen if you do not comply": FURTHER_ACTION,
    }
    return _issue(ctx, violation, Kind(kind), lead, activity, sections, issued_on=issued_on)


def _has_permit(violation: Violation) -> bool:
    permit = violation.its_permit
    return bool(permit and permit.is_open)


def _against_permit(
    ctx: ActContext, violation: Violation, kind: Order.Kind, lead: str, grounds: Collection[str], reasons: str
) -> Order:
    if violation.application and not violation.is_against(holder := violation.application.applicant_name):
        raise Refused(
            f"The permit is held by {holder}, who must have the written notice (15-8-8(d)(1)). Open a "
            "violation against them."
        )
    if violation.noticed_on is None:
        raise Refused(
            "The permittee must first have written notice (15-8-8(d)(1)). Issue a notice of violation, "
            "and record its service."
        )
    sections: dict[str, str | list[str]] = {
        "Grounds": [f"{GROUNDS[ground]}." for ground in grounds],
        "Reasons": f"{reasons}\n\nA notice of violation was served on {day(violation.noticed_on)}.",
        "How long this lasts": f"{STANDS} The permit's own term keeps running.",
    }
    lead += " No work may go on, except the corrections that the Village has ordered."
    return _issue(ctx, violation, kind, lead, reasons, sections)


@act(
    "Suspend the permit",
    on=Violation,
    by=INSPECTOR,
    cites="15-8-8(d)(1)",
    form=SuspensionForm,
    when=_has_permit,
    place="more",
    tab="orders",
    undo=AN_ORDER,
    writes=Writes.INSTRUMENT,
)
def suspend_permit(ctx: ActContext, violation: Violation, *, reasons: str) -> Order:
    """A notice of violation must have been served first. The permit's status and public page change at
    once. To reinstate it, retract the suspension."""
    lead = "Your storm water permit is suspended from today."
    return _against_permit(ctx, violation, Kind.SUSPENSION, lead, ["condition"], reasons)


@act(
    "Revoke the permit",
    on=Violation,
    by=INSPECTOR,
    cites="15-8-13(g)",
    form=RevocationForm,
    when=_has_permit,
    place="more",
    tab="orders",
    undo=AN_ORDER,
    writes=Writes.INSTRUMENT,
)
def revoke_permit(ctx: ActContext, violation: Violation, *, grounds: Collection[str], reasons: str) -> Order:
    """A notice of violation must have been served first. The permit's status and public page change at
    once. The agreement and any guarantee stay in force."""
    lead = "Your storm water permit is revoked from today."
    return _against_permit(ctx, violation, Kind.REVOCATION, lead, grounds, reasons)


def retract(ctx: ActContext, violation: Violation, order: Order, by: str, on: date) -> str:
    if not violation.in_force.filter(pk=order.pk).update(retracted_on=on, retracted_by=by):
        raise Refused("That has already been retracted.")
    text = f"{order} was retracted by {by} on {day(on)}."
    if order.kind in Order.RESTRAINING:
        _follow_on_permit(ctx, violation, text)
    permit = violation.its_permit
    if order.kind not in Order.AGAINST_PERMIT or not permit:
        return text
    if permit.restraint:
        return f"{text} Another order still restrains the permit."
    return f"{text} The permit is restored, with its old last day."


@act(
    "Retract it",
    on=Violation,
    by=INSPECTOR,
    cites="15-8-13(h)",
    form=RetractionForm,
    place="",
    tab="orders",
    undo=struck("orders"),
    writes=Writes.LETTER,
)
def retract_order(ctx: ActContext, violation: Violation, *, order: Order, reasons: str) -> None:
    """The responsible party gets a letter. Retracting a suspension or revocation reinstates the permit,
    with its old last day. A court's retraction is recorded with its outcome."""
    text = retract(ctx, violation, order, "the Building Inspector", ctx.today)
    ctx.record(f"{text}\n{reasons}")
    others = [str(each) for each in violation.in_force.filter(kind__in=Order.RESTRAINING)]
    permit = violation.its_permit
    reinstated = order.kind in Order.AGAINST_PERMIT and permit and not permit.restraint
    title = "Reinstatement of the permit" if reinstated else "Retraction"
    write_notice(ctx, "retraction", title, text, sections={"Reasons": reasons, "Still in force": others})
