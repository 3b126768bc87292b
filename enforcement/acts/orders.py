"""Issuing and retracting notices and orders, whose wording is in `enforcement/letters.py`."""

from collections.abc import Collection
from datetime import date

from casework.accounts.models import Role
from casework.acts.context import ActContext
from casework.acts.related_cases import lock_related_case
from casework.acts.undo import struck
from casework.acts.wrapper import Writes, act
from casework.editions.history import edition_on, key_on, todays_edition
from casework.exceptions import Refused, refuse_if_before
from casework.words import day
from enforcement import letters
from enforcement.forms.orders import (
    DirectiveForm,
    NoticeForm,
    RetractionForm,
    RevocationForm,
    StopWorkForm,
    SuspensionForm,
)
from enforcement.models import Order, Violation
from enforcement.party import cite_any_successor, keep_party_in, let_party_in, question_a_namesake
from ordinance.names import NAMES, section
from permits.applications.models import Application
from permits.decisions.overruling import set_restraints

WRITTEN_BY_AN_ORDER = "orders case__parties person_id follows_site billed_on"
AN_ORDER = struck(WRITTEN_BY_AN_ORDER, then=keep_party_in, corrected_by="retract_order/{}")


def follow_orders(ctx: ActContext, application: Application) -> None:
    """Bring a permit's restraints into line with the orders in force. An order binds the permit and each
    renewal of it. It stands until it is retracted, and no appeal stays it."""
    kinds_by_field = {
        "stopped_on": Order.STOPPING,
        "suspended_on": [Order.Kind.SUSPENSION],
        "revoked_on": [Order.Kind.REVOCATION],
    }
    orders = list(
        Order.objects.filter(violation__application__in=application.with_those_it_renews, retracted_on=None)
    )
    since = {
        field: min((order.issued_on for order in orders if order.kind in kinds), default=None)
        for field, kinds in kinds_by_field.items()
    }
    if application.restraints != {field: on.isoformat() for field, on in since.items() if on}:
        set_restraints(application, **since)


def record_on_permits(ctx: ActContext, site: Application | None, text: str) -> None:
    """Record an order or its retraction on the site's case and on each filed renewal. Their restraints then
    follow."""
    waiting = [site] if site else []
    while waiting:
        with lock_related_case(ctx, waiting.pop().case) as (site_ctx, application):
            site_ctx.record(f"{text} See {ctx.case.number}.")
            waiting += application.renewals.filter(case__number__isnull=False)


def _issue(
    ctx: ActContext,
    violation: Violation,
    kind: Order.Kind,
    text: str,
    letter_text: letters.LetterText,
    comply_by: date | None = None,
    issued_on: date | None = None,
) -> Order:
    """Issue a notice or an order with its letter. `text` is what staff wrote, which the case page shows."""
    on = issued_on or ctx.today
    violation.refuse_before_it_began(on, "issued_on")
    if comply_by:
        refuse_if_before(comply_by, on, "It is issued", "comply_by")
    if kind in Order.RESTRAINING and (earlier := violation.in_force.filter(kind=kind).first()):
        raise Refused(f"One is already in force: {earlier}.")
    if kind not in Order.AGAINST_PERMIT:
        cite_any_successor(ctx, violation, on)
    twins = violation.in_force.filter(kind=kind, text=text, issued_on=on, addressed_to="")
    ctx.confirm_if_duplicate(twins.exists(), f"That {kind.label.lower()}")
    ctx.record(f"{kind.label} issued.\n{text}", on=on)
    letter_text = letters.with_particulars(letter_text, violation, on, ctx.today)
    letter = letter_text.issue(ctx, kind.value, must_inform=False, dated=on, served=True)
    order = violation.orders.create(
        kind=kind, text=text, letter=letter, issued_on=on, edition_key=key_on(on), comply_by=comply_by
    )
    let_party_in(violation)
    if kind in Order.RESTRAINING:
        record_on_permits(ctx, violation.application, f"{kind.label} issued.")
    return order


@act(
    "Issue a notice of violation",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("13(c)"),
    form=NoticeForm,
    place=lambda violation: "more" if violation.orders.exists() else "next",
    tab="orders",
    undo=struck(
        WRITTEN_BY_AN_ORDER,
        then=keep_party_in,
        needed_by="suspend_permit revoke_permit",
        corrected_by="retract_order/{}",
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
    further: str = "",
    issued_on: date | None = None,
) -> Order:
    """It gives the four things that the Chapter requires: the violation, the remedy, the schedule and what
    may follow. Then print it, and serve it by hand or certified mail."""
    usual = letters.further_action(violation, edition_on(issued_on or ctx.today))
    # The form offers today's words, and a notice that first went out on paper gives those of its own day.
    warning = usual if further in ("", letters.further_action(violation, todays_edition())) else further
    # Whatever staff write, a notice under the Chapter must warn of the charge.
    if not violation.authority and "special charge" not in warning:
        warning = f"{warning}\n\n{usual}"
    notice = letters.notice_of_violation(violation, remedy, schedule, comply_by, warning)
    return _issue(ctx, violation, Order.Kind.NOTICE, remedy, notice, comply_by, issued_on)


@act(
    "Direct the repair of damage",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("8(d)(9), (16)"),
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
    directive = letters.directive_to_repair(damage, comply_by, todays_edition())
    return _issue(ctx, violation, Order.Kind.DIRECTIVE, damage, directive, comply_by)


@act(
    "Order the work stopped",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("13(f)"),
    form=StopWorkForm,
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
    letter_text = letters.stop_work_order(Order.Kind(kind), activity, edition_on(issued_on or ctx.today))
    return _issue(ctx, violation, Order.Kind(kind), activity, letter_text, issued_on=issued_on)


def _has_open_permit(violation: Violation) -> bool:
    permit = violation.its_permit
    return bool(permit and permit.is_open)


def _suspend_or_revoke(
    ctx: ActContext, violation: Violation, kind: Order.Kind, grounds: Collection[str], reasons: str
) -> Order:
    """Suspend or revoke the permit, once its holder has been served with a notice of violation."""
    if violation.application and not violation.cites(holder := violation.application.applicant):
        raise Refused(
            f"The permit is held by {holder}, who must have the written notice ({section('8(d)(1)')}). Open "
            "a violation against them."
        )
    question_a_namesake(ctx, violation, [violation.application.applicant] if violation.application else [])
    if violation.noticed_on is None:
        raise Refused(
            f"The permittee must first have written notice ({section('8(d)(1)')}). Issue a notice of "
            "violation, and record its service."
        )
    letter_text = letters.suspension_or_revocation(kind, grounds, reasons, violation.noticed_on)
    return _issue(ctx, violation, kind, reasons, letter_text)


@act(
    "Suspend the permit",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("8(d)(1)"),
    form=SuspensionForm,
    when=_has_open_permit,
    place="more",
    tab="orders",
    undo=AN_ORDER,
    writes=Writes.INSTRUMENT,
)
def suspend_permit(ctx: ActContext, violation: Violation, *, reasons: str) -> Order:
    """A notice of violation must have been served first. The permit's status and public page change at
    once. To reinstate it, retract the suspension."""
    return _suspend_or_revoke(ctx, violation, Order.Kind.SUSPENSION, ["condition"], reasons)


@act(
    "Revoke the permit",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("13(g)"),
    form=RevocationForm,
    when=_has_open_permit,
    place="more",
    tab="orders",
    undo=AN_ORDER,
    writes=Writes.INSTRUMENT,
)
def revoke_permit(ctx: ActContext, violation: Violation, *, grounds: Collection[str], reasons: str) -> Order:
    """A notice of violation must have been served first. The permit's status and public page change at
    once. The agreement and any guarantee stay in force."""
    return _suspend_or_revoke(ctx, violation, Order.Kind.REVOCATION, grounds, reasons)


def retract(ctx: ActContext, violation: Violation, order: Order, by: str, on: date) -> str:
    """Retract an order, and return the sentence that says so and what becomes of the permit."""
    if not violation.in_force.filter(pk=order.pk).update(retracted_on=on, retracted_by=by):
        raise Refused("That has already been retracted.")
    text = f"{order} was retracted by {by} on {day(on)}."
    if order.kind in Order.RESTRAINING:
        record_on_permits(ctx, violation.application, text)
    permit = violation.its_permit
    if order.kind not in Order.AGAINST_PERMIT or not permit:
        return text
    if permit.restraint:
        return f"{text} Another order still restrains the permit."
    return f"{text} The permit is restored, with its old last day."


@act(
    "Retract it",
    on=Violation,
    by=(Role.INSPECTOR,),
    cites=section("13(h)"),
    form=RetractionForm,
    place="",
    tab="orders",
    undo=struck("orders"),
    writes=Writes.LETTER,
)
def retract_order(ctx: ActContext, violation: Violation, *, order: Order, reasons: str) -> None:
    """The responsible party gets a letter. Retracting a suspension or revocation reinstates the permit,
    with its old last day. A court's retraction is recorded with its outcome."""
    text = retract(ctx, violation, order, f"the {NAMES.inspector}", ctx.today)
    ctx.record(f"{text}\n{reasons}")
    letters.retraction(violation, order, text, reasons).issue(ctx, "retraction")
